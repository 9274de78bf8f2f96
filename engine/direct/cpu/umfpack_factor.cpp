#include "engine/core/memory.hpp"
#include "engine/core/text.hpp"
#include "engine/direct/cpu/blas.hpp"
#include "engine/direct/cpu/host_direct.hpp"
#include "engine/direct/cpu/suitesparse.hpp"
#include "engine/ordering/graph.hpp"

#include <umfpack.h>

namespace sparsescope {
namespace {

/// UMFPACK's complex routines take a second array after each array of values. Null means interleaved parts.
template <class T, class Argument>
auto spread(Argument argument) {
    if constexpr (is_complex<T> && std::is_convertible_v<Argument, const T*>) {
        return std::tuple(reinterpret_cast<double*>(const_cast<T*>(static_cast<const T*>(argument))),
                          nullptr);
    } else {
        return std::tuple(argument);
    }
}

#define UMFPACK(routine)                                                                                     \
    std::get<is_complex<T> ? 1 : 0>(std::pair(&umfpack_dl_##routine, &umfpack_zl_##routine))

template <class T>
class UmfpackFactor final : public Decomposition {
public:
    UmfpackFactor(const Matrix& given, const DirectSettings& settings, const Monitor& monitor)
        : Decomposition(given, settings, "UMFPACK"), given_size_(given.rows()) {
        watch_suitesparse_memory();
        const Matrix a = settings.stretches
                             ? timings_.measure(Phase::analysis, [&] { return stretch_dense_rows(given); })
                             : given;
        size_ = a.rows();
        const LongColumns<T> columns =
            timings_.measure(Phase::convert, [&] { return LongColumns<T>::adjoint_of(adjoint(a)); });
        UMFPACK(defaults)(control_.data());
        control_[UMFPACK_IRSTEP] = 0; // The caller refines, against the matrix as it was loaded.
        control_[UMFPACK_ORDERING] = settings.keep_order ? UMFPACK_ORDERING_NONE : UMFPACK_ORDERING_AMD;
        if (settings.keep_order) {
            control_[UMFPACK_FIXQ] = 1;
            control_[UMFPACK_SINGLETONS] = 0;
        }
        monitor.report("Ordering");
        const Object symbolic = timings_.measure(Phase::analysis, [&] { return analyse(columns, a); });
        examine_analysis();
        monitor.report("Factoring");
        numeric_ = timings_.measure(Phase::factor, [&] {
            const BlasThreads threads(threads_for_sparse(likely_flops()));
            return make(UMFPACK(numeric), UMFPACK(free_numeric), columns.starts.data(),
                        columns.indices.data(), columns.values.data(), symbolic.get());
        });
        if (info_[UMFPACK_STATUS] == UMFPACK_WARNING_singular_matrix) {
            report_.fault = Fault::singular;
            numeric_.reset();
            return;
        }
        report_.bytes = static_cast<Count>(info_[UMFPACK_NUMERIC_SIZE] * info_[UMFPACK_SIZE_OF_UNIT]);
        read_pivots();
    }

    [[nodiscard]] bool solves_adjoint() const override { return true; }

private:
    using Object = std::shared_ptr<void>;
    static constexpr Long* no_indices = nullptr;
    static constexpr T* no_values = nullptr;

    static void call(auto routine, auto... arguments) {
        const auto status = std::apply(routine, std::tuple_cat(spread<T>(arguments)...));
        if (status == UMFPACK_ERROR_out_of_memory) {
            throw MemoryError(
                fmt::format("LU needs more than the {} of memory that is free. Use an iterative "
                            "method such as GMRES.",
                            format_bytes(available_memory())));
        }
        if (status < UMFPACK_OK) {
            throw std::runtime_error(fmt::format("UMFPACK failed with status {}.", status));
        }
    }

    Object make(auto routine, void (*release)(void**), auto... arguments) {
        void* made = nullptr;
        call(routine, arguments..., &made, control_.data(), info_.data());
        return {made, [release](void* object) { release(&object); }};
    }

    [[nodiscard]] bool pivots_on_the_diagonal() const {
        return info_[UMFPACK_STRATEGY_USED] == UMFPACK_STRATEGY_SYMMETRIC;
    }

    /// Without pivots from the diagonal there is only a bound, which is about ten times too high.
    [[nodiscard]] double likely_flops() const {
        const bool counted = pivots_on_the_diagonal() && info_[UMFPACK_SYMMETRIC_FLOPS] > 0;
        return (counted ? info_[UMFPACK_SYMMETRIC_FLOPS] : info_[UMFPACK_FLOPS_ESTIMATE] / 10) /
               (is_complex<T> ? 4 : 1);
    }

    Object analyse(const LongColumns<T>& columns, const Matrix& a) {
        const auto run = [&] {
            return make(UMFPACK(symbolic), UMFPACK(free_symbolic), size_, size_, columns.starts.data(),
                        columns.indices.data(), columns.values.data());
        };
        Object first = run();
        const double flops = likely_flops();
        // Its narrow updates reach about half of Cholesky's speed.
        if (settings_.keep_order || !does_dissection_pay(a, 2 * seconds_in_large_fronts(flops))) {
            return first;
        }
        const auto first_info = info_;
        control_[UMFPACK_ORDERING] = UMFPACK_ORDERING_METIS;
        Object second = run();
        if (likely_flops() < flops) {
            return second;
        }
        info_ = first_info;
        return first;
    }

    /// With pivots from the diagonal the count is near the truth. Otherwise there is only a bound, often ten
    /// times too high, and the allocator has the last word.
    void examine_analysis() {
        const bool symmetric = pivots_on_the_diagonal();
        if (!settings_.keep_order) {
            report_.ordering = info_[UMFPACK_ORDERING_USED] == UMFPACK_ORDERING_METIS ? "Nested dissection"
                               : symmetric                                            ? "AMD"
                                                                                      : "COLAMD";
        }
        const bool counted = symmetric && info_[UMFPACK_SYMMETRIC_LUNZ] > 0;
        const auto nnz =
            static_cast<Count>(counted ? info_[UMFPACK_SYMMETRIC_LUNZ]
                                       : info_[UMFPACK_LNZ_ESTIMATE] + info_[UMFPACK_UNZ_ESTIMATE]);
        const Count bytes = saturating_product(nnz, sizeof(T));
        if (counted || bytes / 20 > available_memory()) {
            require_room_for_factor(settings_, nnz, bytes, available_memory(), false);
        }
    }

    // UMFPACK factors P S A Q = L U, with S diagonal. With W = P S⁻¹ P', P A Q = (W L W⁻¹) (W U).
    void read_pivots() {
        Buffer<Long> rows(size_);
        Buffer<Long> cols(size_);
        Buffer<T> pivots(size_);
        Buffer<double> scales(size_);
        Long multiplies = 0;
        call(UMFPACK(get_numeric), no_indices, no_indices, no_values, no_indices, no_indices, no_values,
             rows.data(), cols.data(), pivots.data(), &multiplies, scales.data(), numeric_.get());
        order_ = {{rows.begin(), rows.end()}, {cols.begin(), cols.end()}};
        weights_.resize(size_);
        for (Index i = 0; i < size_; ++i) {
            weights_[i] = multiplies != 0 ? 1 / scales[rows[i]] : scales[rows[i]];
            pivots[i] *= weights_[i];
        }
        report_.pivots = Vector(std::move(pivots));
    }

    Vector solve_joined(const Vector& b, Index count, bool adjoint) override {
        const SharedBuffer<T> values = b.as<T>();
        Buffer<T> x(values->size());
        parallel_tasks(count, [&](int k) {
            Buffer<T> right(size_, T{});
            Buffer<T> solution(size_);
            std::copy_n(values->data() + Count{k} * given_size_, given_size_, right.data());
            call(UMFPACK(solve), adjoint ? UMFPACK_At : UMFPACK_A, no_indices, no_indices, no_values,
                 solution.data(), right.data(), numeric_.get(), control_.data(),
                 static_cast<double*>(nullptr));
            std::copy_n(solution.data(), given_size_, x.data() + Count{k} * given_size_);
        });
        return Vector(std::move(x));
    }

    FactorSet extract(const Matrix& /*a*/, Count most_entries) override {
        std::array<Long, 5> counts{};
        call(UMFPACK(get_lunz), counts.data(), &counts[1], &counts[2], &counts[3], &counts[4],
             numeric_.get());
        FactorSet set{.order = order_,
                      .nnz = counts[0] + counts[1] - size_,
                      .flops = info_[UMFPACK_FLOPS] / (is_complex<T> ? 4 : 1)};
        if (set.nnz > most_entries) {
            return set;
        }
        const auto room = [&](Long nnz) {
            return LongColumns<T>{size_, size_, Buffer<Long>(size_ + Count{1}), Buffer<Long>(nnz),
                                  Buffer<T>(nnz)};
        };
        LongColumns<T> l = room(counts[0]); // By rows.
        LongColumns<T> u = room(counts[1]);
        call(UMFPACK(get_numeric), l.starts.data(), l.indices.data(), l.values.data(), u.starts.data(),
             u.indices.data(), u.values.data(), no_indices, no_indices, no_values, no_indices,
             static_cast<double*>(nullptr), numeric_.get());
        const auto weigh_l = [&](Index j, Index i, T& value) { value *= weights_[i] / weights_[j]; };
        const auto weigh_u = [&](Index i, Index /*j*/, T& value) { value *= weights_[i]; };
        set.parts = {{"L", transpose(from_columns<T>(l.view(), weigh_l))},
                     {"U", from_columns<T>(u.view(), weigh_u)}};
        return set;
    }

    Index given_size_;
    Index size_ = 0; ///< With the partial sums.
    std::array<double, UMFPACK_CONTROL> control_{};
    std::array<double, UMFPACK_INFO> info_{};
    Object numeric_;
    Renumbering order_;
    Buffer<double> weights_;
};

} // namespace

std::shared_ptr<Decomposition> factor_by_umfpack(const Matrix& a, const DirectSettings& settings,
                                                 const Monitor& monitor) {
    return make_in<UmfpackFactor, double>(a, settings, monitor);
}

} // namespace sparsescope
