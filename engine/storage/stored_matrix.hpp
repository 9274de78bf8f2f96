#pragma once

#include "engine/core/triplets.hpp"
#include "engine/storage/bsr.hpp"
#include "engine/storage/dense.hpp"
#include "engine/storage/dia.hpp"
#include "engine/storage/hyb.hpp"
#include "engine/storage/packed.hpp"
#include "engine/storage/product.hpp"
#include "engine/storage/sell.hpp"

namespace sparsescope {

template <class T>
using AnyView = std::variant<CooView<T>, CsrView<T>, CscView<T>, DiaView<T>, EllView<T>, SellView<T>,
                             HybView<T>, BsrView<T>, PackedView<T>, DenseView<T>>;

/// A matrix built in one of the storage formats, on the host or on the device.
template <class T>
struct StoredMatrix {
    Storage storage;
    AnyView<T> view;
    ArraySet set;       ///< Its bytes equal the forecast.
    double seconds = 0; ///< What it took to convert from CSR.
    Count shared_bytes =
        0; ///< The bytes of the arrays that it shares with CSR, which a cache counts only once.

    [[nodiscard]] Count bytes() const { return set.bytes() - shared_bytes; }
};

/// Whether the product comes to y = A x with one vector, as the transposed one does for a symmetric format.
template <class T>
bool is_simple(const StoredMatrix<T>& form, const Product<T>& product) {
    const bool same =
        form.storage.format == Format::sdia && (product.operation == Operation::transpose || !is_complex<T>);
    return (same || product.operation == Operation::plain) && product.vectors == 1 &&
           product.selected == nullptr;
}

/// Makes CSR's arrays part of a stored matrix, under the names that its format gives them. `owner` keeps them
/// alive.
template <class T>
void share_compressed(Space& space, const CsrView<T>& a, Format format,
                      const std::shared_ptr<const void>& owner) {
    const bool by_columns = format == Format::csc;
    if (format != Format::coo) {
        space.share<Index>(by_columns ? "column_start" : "row_start", {owner, a.row_start},
                           Count{a.rows} + 1);
    }
    space.share<Index>(by_columns ? "row_indices" : "columns", {owner, a.columns}, a.nnz);
    space.share<T>("values", {owner, a.values}, a.nnz);
}

/// Operations on matrices that are stored on the host.
template <class T>
struct HostStorage {
    /// Throws MemoryError once the arrays pass `budget` bytes.
    static StoredMatrix<T> build(const Csr<T>& a, const Storage& storage,
                                 Count budget = std::numeric_limits<Count>::max());

    /// The matrix's entries, read back from the arrays in the order that they are stored, without padding.
    static Triplets<T> entries(const StoredMatrix<T>& form, const Csr<T>& source);

    /// The way back to CSR.
    static Matrix restore(const StoredMatrix<T>& form, const Csr<T>& source);

    static void multiply(const StoredMatrix<T>& form, const Product<T>& product);
};

} // namespace sparsescope
