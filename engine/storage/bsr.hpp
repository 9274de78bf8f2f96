#pragma once

#include "engine/core/triplets.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

Footprint forecast_bsr(const Pattern& pattern, const Storage& storage);

/// The square block of up to 8 x 8 that takes the fewest bytes, or 1 if none takes fewer than CSR.
/// A large matrix is judged by a sample of its block rows.
Index natural_block_size(const Pattern& pattern);

/// Block sparse rows: compressed rows of dense blocks, each row-major. Blocks may overhang the matrix.
/// A zero inside a block never multiplies, so padding cannot spread a NaN or an infinity from x.
template <class T>
struct BsrForm {
    std::shared_ptr<const Pattern> source; ///< Tells a stored zero from padding on the way back.
    Index block_rows;
    Index block_cols;
    Pattern blocks;
    Buffer<T> values;

    BsrForm(const Csr<T>& matrix, const Storage& storage);
    [[nodiscard]] Count bytes() const { return bytes_of(blocks.row_start, blocks.columns, values); }
    [[nodiscard]] Triplets<T> entries() const;
    void multiply(const T* x, T* y) const;
};

/// BSR's arrays, on the host or on the device.
template <class T>
struct BsrView {
    Index block_rows;
    Index block_cols;
    const Index* block_start;
    const Index* block_column;
    const T* values;

    SPARSESCOPE_PORTABLE T row_times(Index i, const T* x) const {
        T sum{};
        for (Index block = block_start[i / block_rows]; block < block_start[i / block_rows + 1]; ++block) {
            const T* const row = values + (Count{block} * block_rows + i % block_rows) * block_cols;
            for (Index c = 0; c < block_cols; ++c) {
                // The part of a block that overhangs x is all zeros too.
                if (row[c] != T{}) {
                    sum += row[c] * x[block_column[block] * block_cols + c];
                }
            }
        }
        return sum;
    }
};

} // namespace sparsescope
