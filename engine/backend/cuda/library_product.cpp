#include "engine/backend/cuda/library_product.hpp"

namespace sparsescope::gpu {
namespace {

template <class T>
constexpr T one{1};
template <class T>
constexpr T zero{0};

/// For CSR and COO, the algorithms whose results repeat bit for bit. CSC has none.
cusparseSpMVAlg_t algorithm_for(Format format) {
    if (format == Format::csc) {
        return CUSPARSE_SPMV_ALG_DEFAULT;
    }
    return format == Format::csr ? CUSPARSE_SPMV_CSR_ALG2 : CUSPARSE_SPMV_COO_ALG2;
}

SparseDescriptor describe(Format format, const SparseArrays& arrays) {
    if (format == Format::csc) {
        return describe_csc(arrays);
    }
    return format == Format::csr ? describe_csr(arrays) : describe_coo(arrays);
}

} // namespace

template <class T>
LibraryProduct<T>::LibraryProduct(Context& context, Format format, const SparseArrays& arrays)
    : context_(context), rows_(arrays.rows), algorithm_(algorithm_for(format)) {
    if (arrays.nnz == 0) {
        return;
    }
    matrix_ = describe(format, arrays);
    // Sizing reads no vector, and `multiply` points these at the real ones.
    x_ = describe_vector(arrays.cols, arrays.values, arrays.type);
    y_ = describe_vector(arrays.rows, arrays.values, arrays.type);
    std::size_t bytes = 0;
    check(cusparseSpMV_bufferSize(context.sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one<T>, matrix_.get(),
                                  x_.get(), &zero<T>, y_.get(), arrays.type, algorithm_, &bytes),
          "preparing a product");
    buffer_ = allocate_on_device(static_cast<Count>(bytes));
}

template <class T>
void LibraryProduct<T>::multiply(const T* x, T* y) const {
    if (!matrix_) {
        check(cudaMemsetAsync(y, 0, rows_ * sizeof(T), context_.stream()), "multiplying");
        return;
    }
    point_at(x_, x);
    point_at(y_, y);
    check(cusparseSpMV(context_.sparse(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one<T>, matrix_.get(), x_.get(),
                       &zero<T>, y_.get(), data_type<T>(), algorithm_, buffer_.get()),
          "multiplying");
}

SPARSESCOPE_INSTANTIATE(LibraryProduct)

} // namespace sparsescope::gpu
