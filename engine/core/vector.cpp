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

Vector::Vector() : Vector(Buffer<double>{}) {}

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

Vector join(const Columns& columns) {
    if (columns.size() == 1) {
        return columns.front();
    }
    const bool complex = std::ranges::any_of(columns, &Vector::is_complex);
    return dispatch({Precision::float64, complex}, [&]<class T>() {
        const Index length = columns.empty() ? 0 : columns.front().size();
        const Index size = require_index(length * std::ssize(columns), "values in all the vectors");
        require_memory(size * Count{sizeof(Wide<T>)}, "The vectors");
        Buffer<Wide<T>> joined(size);
        parallel_tasks(static_cast<int>(columns.size()), [&](int k) {
            std::ranges::copy(*columns[k].as<Wide<T>>(), joined.begin() + k * length);
        });
        return Vector(std::move(joined));
    });
}

Columns split(const Vector& joined, Index count) {
    if (count == 1) {
        return {joined};
    }
    return joined.visit([&]<class T>(const Buffer<T>& values) {
        Columns columns;
        for (Index k = 0; k < count; ++k) {
            const Index length = joined.size() / count;
            columns.emplace_back(Buffer<T>(values.begin() + k * length, values.begin() + (k + 1) * length));
        }
        return columns;
    });
}

#define INSTANTIATE(T) template SharedBuffer<T> Vector::as<T>() const;
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

} // namespace sparsescope
