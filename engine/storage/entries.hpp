#pragma once

#include "engine/core/memory.hpp"
#include "engine/core/triplets.hpp"
#include "engine/storage/csr.hpp"

// The way back from any format.
namespace sparsescope {

template <class T>
struct StoredEntries {
    Triplets<T> triplets;
    Buffer<Count> slot; ///< Gives the order of storage.
};

/// Reads a stored matrix's entries from its arrays, row by row. Of `source`, the matrix in CSR, only the
/// pattern is used: it tells a stored zero from padding.
template <class Host, class Where, class View, class T>
StoredEntries<Host> read_entries(Where& space, View a, CsrView<T> source,
                                 bool zero_padded = View::zero_padded) {
    const auto is_entry = [=] SPARSESCOPE_PORTABLE(Index i, Index j, T value) {
        return !zero_padded || value != T{} || (i < source.rows && source.find(i, j) != Pattern::absent);
    };
    const std::shared_ptr<Index> starts = space.template scratch<Index>(Count{a.rows} + 1);
    Index* const start = starts.get();
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index line) {
        Index length = 0;
        a.walk(line,
               [&](Index i, Index j, T value, Count /*slot*/) { length += is_entry(i, j, value) ? 1 : 0; });
        start[line] = length;
    });
    const Count count = space.scan(start, a.rows);
    const auto owners = std::tuple(space.template scratch<Index>(count), space.template scratch<Index>(count),
                                   space.template scratch<T>(count), space.template scratch<Count>(count));
    Index* const rows = std::get<0>(owners).get();
    Index* const columns = std::get<1>(owners).get();
    T* const values = std::get<2>(owners).get();
    Count* const places = std::get<3>(owners).get();
    space.for_each(a.rows, [=] SPARSESCOPE_PORTABLE(Index line) {
        Index k = start[line];
        a.walk(line, [&](Index i, Index j, T value, Count slot) {
            if (is_entry(i, j, value)) {
                rows[k] = i;
                columns[k] = j;
                values[k] = value;
                places[k++] = slot;
            }
        });
    });
    require_memory(count * Count{2 * sizeof(Index) + sizeof(T) + sizeof(Count)}, "The list of entries");
    StoredEntries<Host> found{
        {source.rows, source.cols, Buffer<Index>(count), Buffer<Index>(count), Buffer<Host>(count)},
        Buffer<Count>(count)};
    space.copy_out(found.triplets.row.data(), rows, bytes_of(found.triplets.row));
    space.copy_out(found.triplets.column.data(), columns, bytes_of(found.triplets.column));
    space.copy_out(found.triplets.value.data(), values, bytes_of(found.triplets.value));
    space.copy_out(found.slot.data(), places, bytes_of(found.slot));
    return found;
}

template <class Host, class Where, class T>
StoredEntries<Host> read_entries(Where& space, CscView<T> a, CsrView<T> source) {
    StoredEntries<Host> found = read_entries<Host>(space, a.transposed, source);
    found.triplets.row.swap(found.triplets.column);
    return found;
}

} // namespace sparsescope
