#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/storage/csr.hpp"

namespace sparsescope::gpu {

/// A matrix's resident copy, from which other formats and the factors are made.
template <class T>
struct DeviceCsr {
    Index rows;
    Index cols;
    Index nnz;
    DeviceArray<Index> row_start;
    DeviceArray<Index> columns;
    DeviceArray<T> values;

    DeviceCsr(Context& context, const Csr<T>& host)
        : rows(host.pattern->rows),
          cols(host.pattern->cols),
          nnz(host.pattern->nnz()),
          row_start(context.upload(host.pattern->row_start)),
          columns(context.upload(host.pattern->columns)),
          values(context.upload(*host.values)) {}

    [[nodiscard]] Count bytes() const { return bytes_of(row_start, columns, values); }
    [[nodiscard]] CsrView<T> view() const {
        return {rows, cols, nnz, row_start.data(), columns.data(), values.data()};
    }
};

template <class T>
using SharedCsr = std::shared_ptr<const DeviceCsr<T>>;

} // namespace sparsescope::gpu
