#include "engine/device/cuda/incomplete_factor.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/device/cuda/kernels.hpp"
#include "engine/device/cuda/library.hpp"

namespace sparsescope::gpu {

template <class T>
IncompleteFactor<T>::IncompleteFactor(Context& context, SharedCsr<T> a, Index size, Elimination elimination,
                                      Index block)
    : context_(context), a_(std::move(a)), size_(size), elimination_(elimination), block_(block) {}

template <class T>
std::optional<Index> IncompleteFactor<T>::compute(double shift, Timings& timings,
                                                  const Monitor& /*monitor*/) {
    blocks_ = {};
    values_ = {};
    values_ = DeviceArray<T>(a_->nnz);
    Kernels<T>::copy_shifted(context_, a_->view(), shift, values_.data());
    CsrView<T> shifted = a_->view();
    shifted.values = values_.data();
    factor_ = shifted;
    if (block_ > 0) {
        timings.measure(Phase::convert, [&] {
            DeviceSpace space(context_);
            factor_ = LibraryBlocks<T>::from_csr(space, shifted, {Format::bsr, block_, block_});
            blocks_ = std::move(space.built);
            context_.synchronize();
            values_ = {};
        });
    }
    const auto factor_view = [&](const auto& view) {
        // Analysed anew each time: cuSPARSE does not promise that an analysis forgets a zero pivot.
        const FactorInPlace factor_in_place =
            elimination_ == Elimination::none ? FactorInPlace() : timings.measure(Phase::analysis, [&] {
                return analyse_for_factoring(context_, view, cholesky_);
            });
        return timings.measure(Phase::factor, [&] {
            // cuSPARSE promises to report only a pivot that is zero, not one that is negative or has
            // overflowed.
            const DeviceArray<Index> first_row = context_.upload(
                Buffer<Index>{factor_in_place ? factor_in_place().value_or(max_index) : max_index});
            Kernels<T>::find_bad_pivot(context_, view, cholesky_, first_row.data());
            return context_.download(first_row).front();
        });
    };
    const Index row = std::visit(factor_view, factor_);
    return row < max_index ? std::optional(std::min(row, size_ - 1)) : std::nullopt;
}

template <class T>
void IncompleteFactor<T>::prepare_sweeps() {
    constexpr Triangle lower{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT};
    constexpr Triangle lower_adjoint{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_NON_UNIT, true};
    constexpr Triangle unit_lower{CUSPARSE_FILL_MODE_LOWER, CUSPARSE_DIAG_TYPE_UNIT};
    constexpr Triangle upper{CUSPARSE_FILL_MODE_UPPER, CUSPARSE_DIAG_TYPE_NON_UNIT};
    between_sweeps_ = context_.zeros<T>(a_->rows);
    padded_ = context_.zeros<T>(a_->rows > size_ ? a_->rows : 0);
    T* const scratch = between_sweeps_.data();
    const auto sweep = [&](Triangle triangle) {
        return std::visit(
            [&](const auto& view) { return prepare_sweep(context_, view, triangle, 1, scratch, scratch); },
            factor_);
    };
    forward_ = sweep(cholesky_ ? lower : unit_lower);
    backward_ = sweep(cholesky_ ? lower_adjoint : upper);
}

template <class T>
void IncompleteFactor<T>::apply(const T* in, T* out) const {
    if (padded_.size() == 0) {
        forward_.enqueue(in, between_sweeps_.data());
        backward_.enqueue(between_sweeps_.data(), out);
        return;
    }
    context_.copy_within(padded_.data(), in, size_);
    forward_.enqueue(padded_.data(), between_sweeps_.data());
    backward_.enqueue(between_sweeps_.data(), padded_.data());
    context_.copy_within(out, padded_.data(), size_);
}

template <class T>
Matrix IncompleteFactor<T>::combined(const Matrix& a) const {
    if (block_ == 0) {
        return {a.shared_pattern(), Vector(context_.download(values_))};
    }
    BsrView<T> view = std::get<BsrView<T>>(factor_);
    const Buffer<Index> starts = context_.download(view.block_start, view.rows / view.height + 1);
    const Buffer<Index> columns = context_.download(view.block_column, view.block_count);
    const Buffer<T> values =
        context_.download(view.values, Count{view.block_count} * view.height * view.width);
    view.cols = size_;
    view.block_start = starts.data();
    view.block_column = columns.data();
    view.values = values.data();
    return build_rows<Wide<T>>(size_, size_, [&](Index row, const auto& emit) {
        view.walk(row, [&](Index /*i*/, Index j, T value, Count /*slot*/) { emit(j, Wide<T>(value)); });
    });
}

template <class T>
Count IncompleteFactor<T>::bytes() const {
    return bytes_of(values_, padded_, between_sweeps_) + blocks_.bytes() + forward_.bytes + backward_.bytes;
}

SPARSESCOPE_INSTANTIATE(IncompleteFactor)

} // namespace sparsescope::gpu
