#pragma once

#include "engine/core/matrix.hpp"
#include "engine/core/monitor.hpp"

namespace sparsescope {

/// Entries in any order, perhaps repeated. Whoever fills it keeps the indices in range.
template <class T>
struct Triplets {
    Index rows = 0;
    Index cols = 0;
    Buffer<Index> row{};
    Buffer<Index> column{};
    Buffer<T> value{};

    [[nodiscard]] Index size() const { return static_cast<Index>(value.size()); }

    void add(Index i, Index j, T entry) {
        row.push_back(i);
        column.push_back(j);
        value.push_back(entry);
    }

    void reserve(Count count) {
        row.reserve(count);
        column.reserve(count);
        value.reserve(count);
    }
};

/// Sorts the entries into rows. Repeats are summed in the order given, and zeros stay stored.
template <class T>
Matrix assemble(Triplets<T> triplets, const Monitor& monitor = {});

/// The row of every entry, in order.
Buffer<Index> expand_rows(const Pattern& pattern);

/// Not conjugated.
Matrix transpose(const Matrix& matrix);
/// The conjugate transpose.
Matrix adjoint(const Matrix& matrix);

} // namespace sparsescope
