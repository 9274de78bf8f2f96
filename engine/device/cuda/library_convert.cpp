#include "engine/device/cuda/library_convert.hpp"

#include "engine/device/cuda/sparse_api.hpp"

namespace sparsescope::gpu {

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
