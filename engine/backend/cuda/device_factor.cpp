#include "engine/backend/cuda/device_factor.hpp"

#include "engine/backend/cuda/dense_api.hpp"
#include "engine/backend/cuda/incomplete_factor.hpp"
#include "engine/backend/cuda/kernels.hpp"
#include "engine/core/parallel.hpp"

namespace sparsescope::gpu {

template <class T>
DeviceFactor<T>::DeviceFactor(Context& context, const Matrix& a, const FactorSettings& settings,
                              const std::function<SharedCsr<T>()>& resident, Timings& timings,
                              const Monitor& monitor)
    : context_(context) {
    const auto factor_by = [&](const FactorAttempt& attempt) {
        report_ = factor_with_shifts(a, settings, attempt, monitor);
    };
    if (settings.kind == Preconditioner::none || a.rows() == 0) {
        return;
    }
    if (settings.is_diagonal()) {
        const SharedCsr<T> csr = resident();
        timings.measure(Phase::factor, [&] {
            factor_by([&](double /*shift*/) {
                return invert_diagonal(csr->view(), settings.needs_positive_diagonal());
            });
            polynomial_ = fit_polynomial(a, settings);
        });
        return;
    }
    if (settings.kind == Preconditioner::block_jacobi) {
        timings.measure(Phase::factor, [&] {
            factor_by([&](double shift) { return invert_blocks(a, settings.block, shift); });
        });
        return;
    }
    const Matrix padded = settings.has_blocks() ? pad_to_whole_blocks(a, settings.block) : a;
    const auto upload = [&] { return std::make_shared<const DeviceCsr<T>>(context, padded.as<T>()); };
    incomplete_ = std::make_shared<IncompleteFactor<T>>(
        context, padded.nnz() == a.nnz() ? resident() : timings.measure(Phase::upload, upload), a.rows(),
        settings);
    factor_by([&](double shift) { return incomplete_->factor(shift, timings); });
    if (report_.succeeded) {
        monitor.report("Analysing the factor");
        timings.measure(Phase::analysis, [&] { incomplete_->analyse_sweeps(); });
    } else {
        incomplete_.reset();
    }
}

template <class T>
std::optional<Index> DeviceFactor<T>::invert_diagonal(const CsrView<T>& a, bool must_be_positive) {
    inverse_ = DeviceArray<T>(a.rows);
    const DeviceArray<Index> first_row = context_.upload(Buffer<Index>{a.rows});
    Kernels<T>::invert_diagonal(context_, a, must_be_positive, inverse_.data(), first_row.data());
    const Index row = context_.download(first_row).front();
    return row < a.rows ? std::optional(row) : std::nullopt;
}

// With the inverses at hand, applying the preconditioner is one kernel and needs no solves.
template <class T>
std::optional<Index> DeviceFactor<T>::invert_blocks(const Matrix& a, Index block, double shift) {
    constexpr const char* doing = "inverting the diagonal blocks";
    Buffer<T>& host = blocks_.emplace(a, block, shift).values;
    const Index count = blocks_->count();
    const DeviceArray<T> factors = context_.upload(host);
    parallel_for(count * block, [&](Index j) {
        std::fill_n(host.begin() + Count{j} * block, block, T{});
        host[Count{j} * block + j % block] = 1;
    });
    inverse_ = context_.upload(host);
    struct Start {
        VendorScalar<T>* of_block;
    };
    const auto list_blocks = [&](const DeviceArray<T>& all) {
        Buffer<Start> starts(count);
        parallel_for(count, [&](Index k) { starts[k] = {vendor(all.data() + Count{k} * block * block)}; });
        return context_.upload(starts);
    };
    const auto factor_list = list_blocks(factors);
    const auto inverse_list = list_blocks(inverse_);
    const DeviceArray<int> statuses(count); // The pivots themselves are examined below.
    check(BLAS(getrfBatched)(context_.blas(), block, &factor_list.data()->of_block, block, nullptr,
                             statuses.data(), count),
          doing);
    for (const DenseTriangle triangle :
         {DenseTriangle{CUBLAS_FILL_MODE_LOWER, CUBLAS_DIAG_UNIT}, {CUBLAS_FILL_MODE_UPPER}}) {
        check(BLAS(trsmBatched)(context_.blas(), CUBLAS_SIDE_LEFT, triangle.part, CUBLAS_OP_N,
                                triangle.diagonal, block, block, vendor(&one<T>),
                                &factor_list.data()->of_block, block, &inverse_list.data()->of_block, block,
                                count),
              doing);
    }
    host = context_.download(factors);
    return blocks_->first_bad_pivot();
}

template <class T>
Count DeviceFactor<T>::bytes() const {
    return inverse_.bytes() + (incomplete_ ? incomplete_->bytes() : 0);
}

template <class T>
Preconditioning<T> DeviceFactor<T>::preconditioning() const {
    if (blocks_) {
        return {.inverse_blocks = inverse_.data(), .block = blocks_->block};
    }
    return {.inverse_diagonal = inverse_.data(),
            .polynomial = polynomial_,
            .has_factors = incomplete_ != nullptr};
}

template <class T>
Matrix DeviceFactor<T>::combined(const Matrix& a) const {
    return blocks_ ? blocks_->as_matrix() : incomplete_ ? incomplete_->combined(a) : a;
}

template <class T>
void DeviceFactor<T>::apply(const T* in, T* out) const {
    incomplete_->apply(in, out);
}

SPARSESCOPE_INSTANTIATE(DeviceFactor)

} // namespace sparsescope::gpu
