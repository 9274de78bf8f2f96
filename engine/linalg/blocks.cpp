#include "engine/linalg/blocks.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/linalg/factors.hpp"
#include "engine/storage/bsr.hpp"

namespace sparsescope {
namespace {

/// Factors one block in place, without pivoting, and inverts it. Both are held column by column.
template <class T>
void invert_block(T* lu, T* inverse, Index size) {
    const auto eliminate = [&](T* column, Index steps) {
        for (Index k = 0; k < steps; ++k) {
            for (Index i = k + 1; i < size; ++i) {
                column[i] -= lu[k * size + i] * column[k];
            }
        }
    };
    for (Index j = 0; j < size; ++j) {
        eliminate(lu + j * size, j);
        for (Index i = j + 1; i < size; ++i) {
            lu[j * size + i] /= lu[j * size + j];
        }
    }
    for (Index j = 0; j < size; ++j) {
        T* const column = inverse + j * size;
        std::fill_n(column, size, T{});
        column[j] = 1;
        eliminate(column, size);
        for (Index k = size - 1; k >= 0; --k) {
            column[k] /= lu[k * size + k];
            for (Index i = 0; i < k; ++i) {
                column[i] -= lu[k * size + i] * column[k];
            }
        }
    }
}

} // namespace

Matrix pad_to_whole_blocks(const Matrix& a, Index block) {
    const Pattern& pattern = a.pattern();
    const Index size = require_index(Count{divide_up(pattern.rows, block)} * block, "rows");
    const auto lacks_diagonal = [&](Index i) { return pattern.find(i, i) == Pattern::absent; };
    if (parallel_find(pattern.rows, lacks_diagonal) == size) {
        return a;
    }
    return a.visit([&]<class T>(const Csr<T>& csr) {
        return build_rows<T>(size, size, [&](Index i, const auto& emit) {
            if (i >= pattern.rows) {
                emit(i, T(1));
                return;
            }
            const auto copy = [&](Index first, Index last) {
                for (Index k = first; k < last; ++k) {
                    emit(pattern.columns[k], (*csr.values)[k]);
                }
            };
            copy(pattern.row_start[i], pattern.lower_bound(i, i));
            emit(i, csr.at(i, i));
            copy(pattern.lower_bound(i, i + 1), pattern.row_start[i + 1]);
        });
    });
}

Matrix fill_blocks(const Matrix& a, Index block) {
    const Pattern blocks = block_pattern(pad_to_whole_blocks(a, 1).pattern(), {Format::bsr, block, block});
    const Pattern& pattern = a.pattern();
    return a.values().visit([&]<class T>(const Buffer<T>& values) {
        return build_rows<T>(a.rows(), a.cols(), [&](Index i, const auto& emit) {
            Index k = pattern.row_start[i];
            for (const Index block_column : blocks.row(i / block)) {
                for (Index j = block_column * block; j < a.cols() && j / block == block_column; ++j) {
                    emit(j, k < pattern.row_start[i + 1] && pattern.columns[k] == j ? values[k++] : T{});
                }
            }
        });
    });
}

template <class T>
DiagonalBlocks<T>::DiagonalBlocks(const Matrix& a, Index rows_in_block, double shift)
    : size(a.rows()), block(rows_in_block) {
    const Index padded = require_index(Count{count()} * block, "rows");
    require_memory(2 * Count{padded} * block * Count{sizeof(T)}, "The diagonal blocks");
    values.resize(Count{padded} * block);
    a.visit([&](const auto& csr) {
        parallel_for(padded, [&](Index i) {
            const Index first = i - i % block;
            for (Index j = first; j < first + block; ++j) {
                T& value = values[Count{j} * block + i % block];
                value = std::max(i, j) < size ? scalar_cast<T>(csr.at(i, j) * (i == j ? 1 + shift : 1))
                                              : T(i == j ? 1 : 0);
            }
        });
    });
}

template <class T>
Index DiagonalBlocks<T>::count() const {
    return divide_up(size, block);
}

template <class T>
Buffer<T> DiagonalBlocks<T>::invert() {
    Buffer<T> inverses(values.size());
    parallel_for(count(), [&](Index k) {
        const Count first = Count{k} * block * block;
        invert_block(values.data() + first, inverses.data() + first, block);
    });
    return inverses;
}

template <class T>
std::optional<Index> DiagonalBlocks<T>::first_bad_pivot() const {
    const Index row = parallel_find(
        size, [&](Index i) { return !is_good_pivot(values[Count{i} * block + i % block], false); });
    return row < size ? std::optional(row) : std::nullopt;
}

template <class T>
Matrix DiagonalBlocks<T>::as_matrix() const {
    return build_rows<Wide<T>>(size, size, [&](Index i, const auto& emit) {
        for (Index j = i - i % block; j < size && j / block == i / block; ++j) {
            emit(j, Wide<T>(values[Count{j} * block + i % block]));
        }
    });
}

SPARSESCOPE_INSTANTIATE(DiagonalBlocks)

} // namespace sparsescope
