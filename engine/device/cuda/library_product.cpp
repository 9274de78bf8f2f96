#include "engine/device/cuda/library.hpp"
#include "engine/device/cuda/sparse_api.hpp"

#include <utility>

namespace sparsescope::gpu {
namespace {

constexpr const char* preparing = "preparing a product";

cusparseSpMVAlg_t algorithm_for(Format format, std::string_view name) {
    if (name == default_algorithm) {
        return CUSPARSE_SPMV_ALG_DEFAULT;
    }
    if (format == Format::csr) {
        return name == first_algorithm ? CUSPARSE_SPMV_CSR_ALG1 : CUSPARSE_SPMV_CSR_ALG2;
    }
    return name == first_algorithm ? CUSPARSE_SPMV_COO_ALG1 : CUSPARSE_SPMV_COO_ALG2;
}

template <class T>
cusparseOperation_t sparse_operation(Operation operation) {
    if (operation == Operation::plain) {
        return CUSPARSE_OPERATION_NON_TRANSPOSE;
    }
    return operation == Operation::adjoint && is_complex<T> ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                                                            : CUSPARSE_OPERATION_TRANSPOSE;
}

template <class T>
SparseDescriptor describe(const StoredMatrix<T>& form) {
    constexpr cudaDataType type = data_type<T>();
    constexpr cusparseIndexType_t index = CUSPARSE_INDEX_32I;
    if (const auto* a = std::get_if<CooView<T>>(&form.view)) {
        return describe_coo({a->rows, a->cols, a->nnz, a->row_of, a->columns, a->values, type});
    }
    if (const auto* a = std::get_if<CsrView<T>>(&form.view)) {
        return describe_csr({a->rows, a->cols, a->nnz, a->row_start, a->columns, a->values, type});
    }
    if (const auto* csc = std::get_if<CscView<T>>(&form.view)) {
        const CsrView<T>& a = csc->transposed;
        return describe_csc({a.cols, a.rows, a.nnz, a.row_start, a.columns, a.values, type});
    }
    return acquire<SparseDescriptor>([&](cusparseSpMatDescr_t* made) {
        if (const auto* a = std::get_if<SellView<T>>(&form.view)) {
            check(cusparseCreateSlicedEll(made, a->rows, a->cols, a->nnz, a->slot_count, a->height,
                                          const_cast<Index*>(a->slice_start), const_cast<Index*>(a->columns),
                                          vendor(a->values), index, index, CUSPARSE_INDEX_BASE_ZERO, type),
                  preparing);
            return;
        }
        const auto& a = std::get<BsrView<T>>(form.view);
        check(cusparseCreateBsr(made, divide_up(a.rows, a.height), divide_up(a.cols, a.width), a.block_count,
                                a.height, a.width, const_cast<Index*>(a.block_start),
                                const_cast<Index*>(a.block_column), vendor(a.values), index, index,
                                CUSPARSE_INDEX_BASE_ZERO, type,
                                a.column_major ? CUSPARSE_ORDER_COL : CUSPARSE_ORDER_ROW),
              preparing);
    });
}

template <class T>
class WithOneVector {
public:
    WithOneVector(Context& context, const StoredMatrix<T>& form, const Product<T>& model,
                  std::string_view algorithm)
        : context_(context),
          operation_(sparse_operation<T>(model.operation)),
          algorithm_(algorithm_for(form.storage.format, algorithm)),
          preprocess_(form.storage.format == Format::csr && model.operation == Operation::plain),
          matrix_(describe(form)),
          // Sizing reads no vector, and `run` points these at the real ones.
          x_(describe_vector(static_cast<Index>(model.x_stride), form.set.arrays.back().data.get(),
                             data_type<T>())),
          y_(describe_vector(static_cast<Index>(model.y_stride), form.set.arrays.back().data.get(),
                             data_type<T>())) {
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, &bytes);
        buffer_ = allocate_on_device(static_cast<Count>(bytes));
    }

    void run(const Product<T>& product) {
        point_at(x_, product.x);
        point_at(y_, product.y);
        if (std::exchange(preprocess_, false)) {
            call(cusparseSpMV_preprocess, buffer_.get());
        }
        call(cusparseSpMV, buffer_.get());
    }

private:
    void call(auto routine, auto last) {
        check(routine(context_.sparse(), operation_, &one<T>, matrix_.get(), x_.get(), &zero<T>, y_.get(),
                      data_type<T>(), algorithm_, last),
              "multiplying");
    }

    Context& context_;
    cusparseOperation_t operation_;
    cusparseSpMVAlg_t algorithm_;
    bool preprocess_;
    SparseDescriptor matrix_;
    VectorDescriptor x_;
    VectorDescriptor y_;
    DeviceMemory buffer_;
};

template <class T>
class WithManyVectors {
public:
    WithManyVectors(Context& context, const StoredMatrix<T>& form)
        : context_(context), matrix_(describe(form)) {}

    void run(const Product<T>& product) {
        const BlockDescriptor x = describe_block(product.x, product.x_stride, product.vectors);
        const BlockDescriptor y = describe_block(product.y, product.y_stride, product.vectors);
        const auto call = [&](auto routine, auto last) {
            check(routine(context_.sparse(), sparse_operation<T>(product.operation),
                          CUSPARSE_OPERATION_NON_TRANSPOSE, &one<T>, matrix_.get(), x.get(), &zero<T>,
                          y.get(), data_type<T>(), CUSPARSE_SPMM_ALG_DEFAULT, last),
                  "multiplying");
        };
        if (std::size_t bytes = 0; !buffer_) {
            call(cusparseSpMM_bufferSize, &bytes);
            buffer_ = allocate_on_device(static_cast<Count>(bytes));
        }
        call(cusparseSpMM, buffer_.get());
    }

private:
    static BlockDescriptor describe_block(const T* values, Count rows, Index vectors) {
        return acquire<BlockDescriptor>([&](cusparseDnMatDescr_t* made) {
            check(cusparseCreateDnMat(made, rows, vectors, rows, vendor(values), data_type<T>(),
                                      CUSPARSE_ORDER_COL),
                  preparing);
        });
    }

    Context& context_;
    SparseDescriptor matrix_;
    DeviceMemory buffer_;
};

} // namespace

template <class T>
std::function<void(const Product<T>&)>
LibraryProduct<T>::prepare(Context& context, const StoredMatrix<T>& form, const Product<T>& model,
                           std::string_view algorithm) {
    if (model.vectors > 1) {
        return std::bind_front(&WithManyVectors<T>::run, std::make_shared<WithManyVectors<T>>(context, form));
    }
    return std::bind_front(&WithOneVector<T>::run,
                           std::make_shared<WithOneVector<T>>(context, form, model, algorithm));
}

SPARSESCOPE_INSTANTIATE(LibraryProduct)

template <class T>
CooView<T> LibraryConvert<T>::to_coo(DeviceSpace& space, const CsrView<T>& a) {
    auto* const rows = space.array<Index>("row_indices", a.nnz);
    check(cusparseXcsr2coo(space.context().sparse(), a.row_start, a.nnz, a.rows, rows,
                           CUSPARSE_INDEX_BASE_ZERO),
          "converting to COO");
    return {a.rows, a.cols, a.nnz, rows, a.columns, a.values};
}

template <class T>
CscView<T> LibraryConvert<T>::to_csc(DeviceSpace& space, const CsrView<T>& a) {
    auto* const start = space.zeros<Index>("column_start", Count{a.cols} + 1);
    auto* const rows = space.array<Index>("row_indices", a.nnz);
    T* const values = space.array<T>("values", a.nnz);
    const auto call = [&](auto routine, auto last) {
        check(routine(space.context().sparse(), a.rows, a.cols, a.nnz, a.values, a.row_start, a.columns,
                      values, start, rows, data_type<T>(), CUSPARSE_ACTION_NUMERIC, CUSPARSE_INDEX_BASE_ZERO,
                      CUSPARSE_CSR2CSC_ALG1, last),
              "converting to CSC");
    };
    if (a.nnz > 0) {
        std::size_t bytes = 0;
        call(cusparseCsr2cscEx2_bufferSize, &bytes);
        call(cusparseCsr2cscEx2, space.scratch<char>(static_cast<Count>(bytes)).get());
    }
    return {{a.cols, a.rows, a.nnz, start, rows, values}};
}

template <class T>
NonzeroCounts LibraryConvert<T>::count_nonzeros(Context& context, const DenseView<T>& a) {
    const GeneralDescriptor general = describe_general();
    const auto count = [&](cusparseDirection_t direction, Index lines) {
        const DeviceArray<Index> counts = context.zeros<Index>(lines);
        if (Index total = 0; a.rows > 0 && a.cols > 0) {
            check(TYPED(nnz)(context.sparse(), direction, a.rows, a.cols, general.get(), vendor(a.values),
                             a.rows, counts.data(), &total),
                  "counting entries");
        }
        return context.download(counts);
    };
    return {count(CUSPARSE_DIRECTION_ROW, a.rows), count(CUSPARSE_DIRECTION_COLUMN, a.cols)};
}

SPARSESCOPE_INSTANTIATE(LibraryConvert)

} // namespace sparsescope::gpu
