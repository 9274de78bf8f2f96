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

/// The Dulmage-Mendelsohn decomposition of the matrix that has these columns.
inline std::shared_ptr<cs_did> dulmage_mendelsohn(Pattern columns) {
    // The matching gives each column its first free row, so a diagonal entry in front spares it a search.
    for (Index j = 0; j < std::min(columns.rows, columns.cols); ++j) {
        if (const Index at = columns.find(j, j); at != Pattern::absent) {
            std::swap(columns.columns[at], columns.columns[columns.row_start[j]]);
        }
    }
    const cs_di a = as_columns(columns);
    constexpr int shuffled = 1; // In their own order, some matrices take quadratic time.
    return own(cs_di_dmperm(&a, shuffled), cs_di_dfree);
}

inline Buffer<Index> take_indices(Index* result, Index count) {
    const std::shared_ptr<Index> owner = own(result, cs_di_free);
    return {result, result + count};
}

} // namespace sparsescope
