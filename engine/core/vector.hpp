#pragma once

#include "engine/core/buffer.hpp"

#include <variant>

namespace sparsescope {

/// Immutable real or complex numbers in double precision. Copies share them.
class Vector {
public:
    Vector();
    explicit Vector(Buffer<double> values) : values_(share(std::move(values))) {}
    explicit Vector(Buffer<Complex> values) : values_(share(std::move(values))) {}
    explicit Vector(const Buffer<float>& values);
    explicit Vector(const Buffer<std::complex<float>>& values);

    /// Calls `work` with the Buffer<double> or Buffer<Complex>.
    template <class Work>
    decltype(auto) visit(const Work& work) const {
        return std::visit([&](const auto& values) -> decltype(auto) { return work(*values); }, values_);
    }

    [[nodiscard]] Index size() const;
    [[nodiscard]] bool is_complex() const { return values_.index() == 1; }
    [[nodiscard]] Complex operator[](Index i) const;

    /// The numbers as T, copied only if they are of another type. Refuses one that overflows T.
    template <class T>
    [[nodiscard]] SharedBuffer<T> as() const;

    /// The same for all copies, and alive as long as one of them is.
    [[nodiscard]] std::shared_ptr<const void> identity() const;

private:
    std::variant<SharedBuffer<double>, SharedBuffer<Complex>> values_;
};

/// The first NaN or infinity, or `vector.size()`.
Index first_non_finite(const Vector& vector);

/// Vectors of one length: the columns of a dense matrix.
using Columns = std::vector<Vector>;

/// One after another; complex if any is.
Vector join(const Columns& columns);
/// Undoes `join`.
Columns split(const Vector& joined, Index count);

} // namespace sparsescope
