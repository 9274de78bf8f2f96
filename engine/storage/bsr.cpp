#include "engine/storage/bsr.hpp"

#include "engine/core/parallel.hpp"

#include <iterator>

namespace sparsescope {
namespace {

/// Lists the blocks that one block row touches. It holds scratch space, so each thread needs its own.
class BlockFinder {
public:
    BlockFinder(const Pattern& pattern, Index block_rows, Index block_cols)
        : pattern_(pattern), block_rows_(block_rows), block_cols_(block_cols) {}

    const std::vector<Index>& block_columns(Index block_row) {
        found_.clear();
        const Index first = block_row * block_rows_;
        for (Index i = first; i - first < block_rows_ && i < pattern_.rows; ++i) {
            in_row_.clear();
            Count covered = 0;
            for (const Index column : pattern_.row(i)) {
                if (column >= covered) {
                    in_row_.push_back(column / block_cols_);
                    covered = (Count{in_row_.back()} + 1) * block_cols_;
                }
            }
            if (in_row_ != found_) {
                merged_.clear();
                std::ranges::set_union(found_, in_row_, std::back_inserter(merged_));
                found_.swap(merged_);
            }
        }
        return found_;
    }

private:
    const Pattern& pattern_;
    Index block_rows_;
    Index block_cols_;
    std::vector<Index> found_;
    std::vector<Index> in_row_;
    std::vector<Index> merged_;
};

/// Calls `work(block_row, block_columns)` for each block row, in parallel.
template <class Work>
void for_each_block_row(const Pattern& pattern, const Storage& storage, const Work& work) {
    const Ranges ranges(divide_up(pattern.rows, storage.block_rows), Ranges::default_grain / 8);
    parallel_ranges(ranges, [&](Index begin, Index end) {
        BlockFinder finder(pattern, storage.block_rows, storage.block_cols);
        for (Index block_row = begin; block_row < end; ++block_row) {
            work(block_row, finder.block_columns(block_row));
        }
    });
}

Buffer<Index> block_starts(const Pattern& pattern, const Storage& storage) {
    Buffer<Index> starts(Count{divide_up(pattern.rows, storage.block_rows)} + 1);
    for_each_block_row(pattern, storage, [&](Index block_row, const std::vector<Index>& columns) {
        starts[block_row + 1] = static_cast<Index>(columns.size());
    });
    lengths_to_starts(starts);
    return starts;
}

Pattern block_pattern(const Pattern& pattern, const Storage& storage) {
    Pattern blocks{divide_up(pattern.rows, storage.block_rows), divide_up(pattern.cols, storage.block_cols),
                   block_starts(pattern, storage)};
    blocks.columns.resize(blocks.nnz());
    for_each_block_row(pattern, storage, [&](Index block_row, const std::vector<Index>& columns) {
        std::ranges::copy(columns, blocks.columns.begin() + blocks.row_start[block_row]);
    });
    return blocks;
}

/// The bytes of BSR over those of CSR, in double precision, on evenly spaced block rows.
double sampled_byte_ratio(const Pattern& pattern, Index size) {
    constexpr Index samples = 4000;
    const Index block_rows = divide_up(pattern.rows, size);
    BlockFinder finder(pattern, size, size);
    Count block_bytes = 0;
    Count csr_bytes = 0;
    // An odd step does not fall in with a grid whose side is a power of two.
    for (Count block_row = 0; block_row < block_rows; block_row += (block_rows / samples) | 1) {
        const auto first = static_cast<Index>(block_row * size);
        const Index height = std::min(size, pattern.rows - first);
        block_bytes +=
            std::ssize(finder.block_columns(static_cast<Index>(block_row))) * (8 * size * size + 4) + 4;
        csr_bytes +=
            Count{pattern.row_start[first + height] - pattern.row_start[first]} * 12 + Count{4} * height;
    }
    return static_cast<double>(block_bytes) / static_cast<double>(csr_bytes);
}

} // namespace

Footprint forecast_bsr(const Pattern& pattern, const Storage& storage) {
    const Buffer<Index> starts = block_starts(pattern, storage);
    const Count blocks = starts.back();
    return {.slot_count = blocks * storage.block_rows * storage.block_cols,
            .indices = blocks + std::ssize(starts)};
}

Index natural_block_size(const Pattern& pattern) {
    Index best = 1;
    double least_ratio = 1;
    for (Index size = 2; size <= 8 && pattern.nnz() > 0; ++size) {
        if (const double ratio = sampled_byte_ratio(pattern, size); ratio < least_ratio) {
            best = size;
            least_ratio = ratio;
        }
    }
    return best;
}

template <class T>
BsrForm<T>::BsrForm(const Csr<T>& matrix, const Storage& storage)
    : source(matrix.pattern),
      block_rows(storage.block_rows),
      block_cols(storage.block_cols),
      blocks(block_pattern(*source, storage)),
      values(Count{blocks.nnz()} * block_rows * block_cols, T{}) {
    parallel_for(source->rows, [&](Index i) {
        Index block = blocks.row_start[i / block_rows];
        for (Index k = source->row_start[i]; k < source->row_start[i + 1]; ++k) {
            const Index j = source->columns[k];
            while (blocks.columns[block] != j / block_cols) {
                ++block;
            }
            values[(block * block_rows + i % block_rows) * block_cols + j % block_cols] = (*matrix.values)[k];
        }
    });
}

template <class T>
Triplets<T> BsrForm<T>::entries() const {
    Triplets<T> found{source->rows, source->cols};
    found.reserve(source->nnz());
    const T* value = values.data();
    for (Index block_row = 0; block_row < blocks.rows; ++block_row) {
        for (const Index block_column : blocks.row(block_row)) {
            for (Index slot = 0; slot < block_rows * block_cols; ++slot, ++value) {
                const Count i = Count{block_row} * block_rows + slot / block_cols;
                const Count j = Count{block_column} * block_cols + slot % block_cols;
                if (i < found.rows && j < found.cols &&
                    source->find(static_cast<Index>(i), static_cast<Index>(j)) != Pattern::absent) {
                    found.add(static_cast<Index>(i), static_cast<Index>(j), *value);
                }
            }
        }
    }
    return found;
}

template <class T>
void BsrForm<T>::multiply(const T* x, T* y) const {
    const BsrView<T> view{block_rows, block_cols, blocks.row_start.data(), blocks.columns.data(),
                          values.data()};
    parallel_for(source->rows, [&](Index i) { y[i] = view.row_times(i, x); });
}

SPARSESCOPE_INSTANTIATE(BsrForm)

} // namespace sparsescope
