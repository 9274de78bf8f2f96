#include "engine/core/vector.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/text.hpp"

namespace sparsescope {
namespace {

template <class To, class From>
Buffer<To> convert(const Buffer<From>& from) {
    if constexpr (is_complex<From> && !is_complex<To>) {
        throw std::logic_error("Complex numbers were asked for as real ones.");
    }
    require_memory(std::ssize(from) * scalar_type_of<To>.bytes(),
                   fmt::format("A copy in {}", scalar_type_of<To>.name()));
    Buffer<To> to(from.size());
    parallel_for(static_cast<Index>(from.size()), [&](Index i) {
        to[i] = scalar_cast<To>(from[i]);
        if (!is_finite(to[i]) && is_finite(from[i])) {
            refuse("The value {} is too large for single precision. Use double precision.",
                   format_value(scalar_cast<Complex>(from[i])));
        }
    });
    return to;
}

} // namespace

Vector::Vector(const Buffer<float>& values) : Vector(convert<double>(values)) {}

Vector::Vector(const Buffer<std::complex<float>>& values) : Vector(convert<Complex>(values)) {}

Index Vector::size() const {
    return visit([](const auto& values) { return static_cast<Index>(values.size()); });
}

Complex Vector::operator[](Index i) const {
    return visit([i](const auto& values) { return Complex(values[i]); });
}

template <class T>
SharedBuffer<T> Vector::as() const {
    if constexpr (std::is_same_v<T, Wide<T>>) {
        if (const auto* same = std::get_if<SharedBuffer<T>>(&values_)) {
            return *same;
        }
    }
    return visit([](const auto& values) { return share(convert<T>(values)); });
}

std::shared_ptr<const void> Vector::identity() const {
    return std::visit([](const auto& values) { return std::shared_ptr<const void>(values); }, values_);
}

Index first_non_finite(const Vector& vector) {
    return vector.visit([&](const auto& values) {
        return parallel_find(vector.size(), [&](Index i) { return !is_finite(values[i]); });
    });
}

#define INSTANTIATE(T) template SharedBuffer<T> Vector::as<T>() const;
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)

} // namespace sparsescope
