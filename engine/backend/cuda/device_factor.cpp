#include "engine/backend/cuda/device_factor.hpp"

#include "engine/backend/cuda/kernels.hpp"
#include "engine/backend/cuda/library_factor.hpp"
#include "engine/backend/cuda/triangular_solve.hpp"

namespace sparsescope::gpu {

template <class T>
DeviceFactor<T>::DeviceFactor(Context& context, const Matrix& a, const FactorSettings& settings,
                              const std::function<SharedCsr<T>()>& resident, Timings& timings,
                              const Monitor& monitor)
    : context_(context) {
    if (settings.kind == Preconditioner::jacobi) {
        invert(a, settings, timings, monitor);
    } else if (settings.is_incomplete() && a.rows() > 0) {
        pattern_ = resident();
        factor(a, settings, timings, monitor);
    }
}

template <class T>
void DeviceFactor<T>::invert(const Matrix& a, const FactorSettings& settings, Timings& timings,
                             const Monitor& monitor) {
    Buffer<T> inverse;
    const auto attempt = [&](double /*shift*/) { return invert_diagonal(a, inverse); };
    report_ =
        timings.measure(Phase::factor, [&] { return factor_with_shifts(a, settings, attempt, monitor); });
    inverse_diagonal_ = timings.measure(Phase::upload, [&] { return context_.upload(inverse); });
}

template <class T>
void DeviceFactor<T>::factor(const Matrix& a, const FactorSettings& settings, Timings& timings,
                             const Monitor& monitor) {
    values_ = DeviceArray<T>(pattern_->nnz);
    const auto attempt = [&](double shift) {
        Kernels<T>::copy_shifted(context_, pattern_->view(), shift, values_.data());
        // Analysed anew each time: cuSPARSE does not promise that an analysis forgets a zero pivot.
        const FactorInPlace factor_in_place = timings.measure(Phase::analysis, [&] {
            return analyse_for_factoring(context_, *pattern_, values_.data(), settings.kind);
        });
        return timings.measure(Phase::factor,
                               [&] { return first_bad_pivot(settings.kind, factor_in_place()); });
    };
    report_ = factor_with_shifts(a, settings, attempt, monitor);
    if (report_.succeeded) {
        monitor.report("Analysing the factor");
        timings.measure(Phase::analysis, [&] { analyse_sweeps(settings.kind); });
    } else {
        values_ = {};
    }
}

// cuSPARSE promises to report only a pivot that is zero, not one that is negative or has overflowed.
template <class T>
std::optional<Index> DeviceFactor<T>::first_bad_pivot(Preconditioner kind, std::optional<Index> reported) {
    const DeviceArray<Index> first_row = context_.upload(Buffer<Index>{reported.value_or(pattern_->rows)});
    CsrView<T> factor = pattern_->view();
    factor.values = values_.data();
    Kernels<T>::find_bad_pivot(context_, factor, kind, first_row.data());
    const Index row = context_.download(first_row).front();
    return row < pattern_->rows ? std::optional(row) : std::nullopt;
}

template <class T>
void DeviceFactor<T>::analyse_sweeps(Preconditioner kind) {
    constexpr Triangle lower{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT};
    constexpr Triangle lower_adjoint{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT, true};
    constexpr Triangle unit_lower{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT};
    constexpr Triangle upper{CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT};
    const SparseArrays arrays{
        pattern_->rows,           pattern_->cols, pattern_->nnz, pattern_->row_start.data(),
        pattern_->columns.data(), values_.data(), data_type<T>()};
    between_sweeps_ = context_.zeros<T>(pattern_->rows);
    const auto sweep = [&](Triangle triangle) {
        return std::make_shared<TriangularSolve<T>>(context_, arrays, triangle, between_sweeps_.data());
    };
    forward_ = sweep(kind == Preconditioner::ic0 ? lower : unit_lower);
    backward_ = sweep(kind == Preconditioner::ic0 ? lower_adjoint : upper);
}

template <class T>
Count DeviceFactor<T>::bytes() const {
    return bytes_of(inverse_diagonal_, values_, between_sweeps_) +
           (backward_ ? forward_->bytes() + backward_->bytes() : 0);
}

template <class T>
void DeviceFactor<T>::apply(const T* in, T* out) const {
    forward_->solve(in, between_sweeps_.data());
    backward_->solve(between_sweeps_.data(), out);
}

SPARSESCOPE_INSTANTIATE(DeviceFactor)

} // namespace sparsescope::gpu
