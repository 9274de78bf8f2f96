#pragma once

#include "engine/core/error.hpp"
#include "engine/core/pattern.hpp"

#include <cs.h>

// Owners and views for CXSparse.
namespace sparsescope {

/// Compressed rows, read as compressed columns: the library sees the transpose.
inline cs_di as_columns(const Pattern& pattern) {
    static Index none = 0; // It refuses a null array even if it is empty.
    return {std::max(pattern.nnz(), 1),
            pattern.cols,
            pattern.rows,
            const_cast<Index*>(pattern.row_start.data()),
            pattern.columns.empty() ? &none : const_cast<Index*>(pattern.columns.data()),
            nullptr,
            -1};
}

/// Takes over a result. The library returns null when memory runs out.
template <class T, class Release>
std::shared_ptr<T> own(T* result, Release release) {
    if (result == nullptr) {
        throw MemoryError("There is not enough memory to analyse the matrix's pattern.");
    }
    return {result, release};
}

inline Buffer<Index> take_indices(Index* result, Index count) {
    const std::shared_ptr<Index> owner = own(result, cs_di_free);
    return {result, result + count};
}

} // namespace sparsescope
