#pragma once

#include "engine/storage/bsr.hpp"
#include "engine/storage/coo.hpp"
#include "engine/storage/csc.hpp"
#include "engine/storage/csr.hpp"
#include "engine/storage/ell.hpp"
#include "engine/storage/sell.hpp"

#include <variant>

namespace sparsescope {

/// A matrix built in one of the storage formats, on the host.
template <class T>
struct Form {
    /// In the order of `Format`.
    std::variant<CooForm<T>, CsrForm<T>, CscForm<T>, EllForm<T>, SellForm<T>, BsrForm<T>> arrays;

    /// Throws MemoryError, before allocating, if the form would not fit.
    Form(const Csr<T>& matrix, const Storage& storage);

    /// The bytes of the format's arrays. It equals the forecast.
    [[nodiscard]] Count bytes() const;
    /// The matrix's entries, read back from the arrays in the order that they are stored, without padding.
    [[nodiscard]] Triplets<T> entries() const;
    /// y = A x
    void multiply(const T* x, T* y) const;
};

} // namespace sparsescope
