#pragma once

#include "engine/precond/set_up.hpp"

namespace sparsescope::precond {

/// out = diag(d) in
template <class T>
struct Scale {
    static constexpr int sum_count = 0;
    const T* d;
    const T* in;
    T* out;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* /*sums*/) const {
        out[i] = d[i] * in[i];
    }
};

/// inverse = 1 / diag(A), with a count of the entries that cannot be divided by.
template <class T>
struct InvertDiagonal {
    static constexpr int sum_count = 1;
    CsrView<T> a;
    bool must_be_positive;
    T* inverse;
    double* faults;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& /*state*/, Index i, double* sums) const {
        const Index at = a.find(i, i);
        inverse[i] = at == Pattern::absent ? T{} : scalar_cast<T>(1.0 / scalar_cast<Wide<T>>(a.values[at]));
        sums[0] += is_good_pivot(inverse[i], must_be_positive) ? 0 : 1;
    }
    SPARSESCOPE_PORTABLE void finish(State<T>& /*state*/, const double* sums) const { *faults = sums[0]; }
};

template <class Executor>
class Diagonal final : public Operator<Executor> {
    using T = typename Executor::Scalar;

public:
    Diagonal(Index size, Array<T> entries) : Operator<Executor>(size, size), entries_(std::move(entries)) {}

    void apply(Executor& executor, const T* x, T* y) const override {
        executor.run(Scale<T>{entries_.data(), x, y}, this->rows());
    }
    [[nodiscard]] const T* diagonal() const override { return entries_.data(); }

private:
    Array<T> entries_;
};

template <class Executor>
Built<Executor> invert_diagonal(const SetUp<Executor>& set_up, bool must_be_positive) {
    using T = typename Executor::Scalar;
    Executor& executor = set_up.executor;
    const Index size = set_up.a.rows();
    const auto csr = executor.csr(set_up.a);
    return executor.timings.measure(Phase::factor, [&]() -> Built<Executor> {
        const Array<T> inverse = executor.template zeros<T>(size);
        const Array<double> faults = executor.template zeros<double>(1);
        executor.run(InvertDiagonal<T>{*csr, must_be_positive, inverse.data(), faults.data()}, size);
        if (executor.download(faults).front() == 0) {
            return {FactorReport(), std::make_shared<Diagonal<Executor>>(size, inverse), inverse.bytes()};
        }
        if (const auto fault = check_diagonal(set_up.a, set_up.kind, must_be_positive)) {
            return {*fault};
        }
        const Buffer<T> values = executor.download(inverse);
        const auto bad =
            std::ranges::find_if_not(values, [](T value) { return is_good_pivot(value, false); });
        return {{false, 0, static_cast<Index>(bad - values.begin()),
                 std::string(set_up.kind->title) + " met a zero or overflowing pivot in row {}."}};
    });
}

struct Identity {
    static constexpr PreconditionerDescriptor descriptor{.name = "none",
                                                         .title = "None",
                                                         .help = "Iterates on the matrix as it is.",
                                                         .needs = Needs::nothing,
                                                         .raced_on = {true, true},
                                                         .petsc = {"-pc_type none"},
                                                         .scipy = {"M = None"}};

    template <class Executor>
    static Built<Executor> build(const SetUp<Executor>& /*set_up*/) {
        return {};
    }
};

struct Jacobi {
    static constexpr PreconditionerDescriptor descriptor{.name = "jacobi",
                                                         .title = "Jacobi",
                                                         .help = "Divides by the diagonal.",
                                                         .raced_on = {true, true},
                                                         .petsc = {"-pc_type jacobi"},
                                                         .scipy = {"M = sp.diags(1 / A.diagonal())"}};

    template <class Executor>
    static Built<Executor> build(const SetUp<Executor>& set_up) {
        return set_up.keep([&] { return invert_diagonal(set_up, false); });
    }
};

} // namespace sparsescope::precond
