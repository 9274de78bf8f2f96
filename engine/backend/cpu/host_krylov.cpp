#include "engine/backend/cpu/host_krylov.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/solve/krylov/drive.hpp"
#include "engine/storage/host_product.hpp"

#include <array>

namespace sparsescope {
namespace {

/// Runs each pass as one parallel loop.
template <class T>
class HostExecutor {
public:
    using Scalar = T;
    using State = krylov::State<T>;

    HostExecutor(const StoredMatrix<T>& matrix, const StoredMatrix<T>* adjoint, const HostFactor<T>& factor,
                 Index size, Index columns)
        : matrix_(matrix),
          adjoint_(adjoint),
          factor_(factor),
          size_(size),
          columns_(columns),
          row_ranges_(size, size > worth_a_thread / 2 ? Ranges::default_grain : worth_a_thread) {}

    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] Index columns() const { return columns_; }

    template <class U>
    U* allocate(Count count) {
        require_memory(count * Count{sizeof(U)}, "The solver's vectors");
        const auto memory = std::make_shared<Buffer<U>>(count, U{});
        workspace_.push_back(memory);
        return memory->data();
    }

    static const double* place(const Buffer<double>& values) { return values.data(); }

    template <class Pass>
    void run(const Pass& pass, std::optional<Index> length = {}) {
        over_ranges(pass, run_range<Pass>, Ranges(length.value_or(size_), worth_a_thread));
    }

    void multiply(const T* x, T* y) const { HostStorage<T>::multiply(matrix_, {x, y}); }
    void multiply_adjoint(const T* x, T* y) const { HostStorage<T>::multiply(*adjoint_, {x, y}); }

    template <class Pass>
    void multiply(const T* x, T* y, const Pass& pass) {
        if (const auto* const csr = std::get_if<CsrView<T>>(&matrix_.view)) {
            over_ranges(
                pass,
                [&](const Pass own, const State state, Index begin, Index end, double* sums) {
                    multiply_rows(*csr, x, begin, end, [&](Index i, T product) {
                        y[i] = product;
                        own(state, i, product, sums);
                    });
                },
                row_ranges_);
        } else if (const auto* const dia = std::get_if<DiaView<T>>(&matrix_.view)) {
            const auto in_cache = [&](const auto own, const State state, Index begin, Index end,
                                      double* sums) {
                HostProduct<T>::run_rows(*dia, x, y, begin, end);
                run_range(own, state, begin, end, sums);
            };
            over_ranges(krylov::AfterProduct<T, Pass>{pass, y}, in_cache, row_ranges_);
        } else {
            multiply(x, y);
            run(krylov::AfterProduct<T, Pass>{pass, y});
        }
    }

    [[nodiscard]] Preconditioning<T> preconditioning() const { return factor_.preconditioning(); }

    void apply_factors(const T* in, T* out) const {
        if (state_.running()) {
            factor_.apply(in, out);
        }
    }

    void write_state(const State& state) { state_ = state; }

    template <class Solver>
    void advance(Solver& solver, int most) {
        const Stopwatch watch;
        for (int step = 0;
             step < most && state_.running() && watch.seconds() < krylov::seconds_between_reports; ++step) {
            solver.step(state_.iteration % solver.period());
        }
    }

    Vector fetch(const T* x) const { return Vector(Buffer<T>(x, x + columns_)); }

    State read_state(std::vector<double>& norms) {
        norms.assign(state_.history + reported_, state_.history + state_.iteration);
        reported_ = state_.iteration;
        return state_;
    }

private:
    /// Fewer elements than this are done sooner than another thread can be called in.
    static constexpr Index worth_a_thread = 16384;

    template <class Pass>
    using Sums = std::array<double, Pass::sum_count>;

    template <class Pass>
    static void run_range(const Pass own, const State state, Index begin, Index end, double* sums) {
        // Separate sums let one addition start before the last has ended.
        constexpr Index lanes = 4;
        std::array<Sums<Pass>, lanes> lane_sums{};
        Index i = begin;
        for (; end - i >= lanes; i += lanes) {
            for (Index lane = 0; lane < lanes; ++lane) {
                own(state, i + lane, lane_sums[lane].data());
            }
        }
        for (; i < end; ++i) {
            own(state, i, sums);
        }
        for (const Sums<Pass>& lane : lane_sums) {
            std::transform(lane.begin(), lane.end(), sums, sums, std::plus{});
        }
    }

    /// `work` takes the pass and the state by value, so that no store to a vector can be thought to change
    /// them.
    template <class Pass, class Work>
    void over_ranges(const Pass& pass, const Work& work, Ranges ranges) {
        if (!state_.running()) {
            return;
        }
        const auto sum_range = [&](Index begin, Index end) {
            Sums<Pass> sums{};
            work(pass, state_, begin, end, sums.data());
            return sums;
        };
        const auto add = [](Sums<Pass> total, const Sums<Pass>& part) {
            std::ranges::transform(total, part, total.begin(), std::plus{});
            return total;
        };
        [[maybe_unused]] const Sums<Pass> sums = parallel_reduce(ranges, Sums<Pass>{}, sum_range, add);
        if constexpr (Pass::sum_count > 0) {
            pass.finish(state_, sums.data());
        }
    }

    const StoredMatrix<T>& matrix_;
    const StoredMatrix<T>* adjoint_;
    const HostFactor<T>& factor_;
    Index size_;
    Index columns_;
    Ranges row_ranges_;
    State state_;
    int reported_ = 0;
    std::vector<std::shared_ptr<void>> workspace_;
};

} // namespace

template <class T>
IterationEnd iterate_on_host(const StoredMatrix<T>& a, const StoredMatrix<T>* adjoint,
                             const HostFactor<T>& preconditioner, Buffer<T> b, Buffer<T>& x,
                             const Iteration& iteration, const std::stop_token& stop) {
    HostExecutor<T> executor(a, adjoint, preconditioner, static_cast<Index>(b.size()),
                             static_cast<Index>(x.size()));
    return krylov::drive(executor, b.data(), x.data(), iteration, stop);
}

#define INSTANTIATE(T)                                                                                       \
    template IterationEnd iterate_on_host(const StoredMatrix<T>&, const StoredMatrix<T>*,                    \
                                          const HostFactor<T>&, Buffer<T>, Buffer<T>&, const Iteration&,     \
                                          const std::stop_token&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)

} // namespace sparsescope
