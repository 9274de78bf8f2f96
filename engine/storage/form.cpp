#include "engine/storage/form.hpp"

#include "engine/core/memory.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

template <class Arrays, std::size_t alternative = 0, class T>
Arrays build_alternative(const Csr<T>& matrix, const Storage& storage) {
    if constexpr (alternative + 1 < std::variant_size_v<Arrays>) {
        if (static_cast<std::size_t>(storage.format) != alternative) {
            return build_alternative<Arrays, alternative + 1>(matrix, storage);
        }
    }
    return Arrays(std::in_place_index<alternative>, matrix, storage);
}

Storage checked(const Storage& storage, const Pattern& pattern, ScalarType type) {
    if (storage.format != Format::csr) { // CSR shares the matrix's own arrays.
        const std::string why =
            why_not_fit(pattern, storage, forecast(pattern, storage), type, available_memory());
        if (!why.empty()) {
            throw MemoryError(why);
        }
    }
    return storage;
}

} // namespace

template <class T>
Form<T>::Form(const Csr<T>& matrix, const Storage& storage)
    : arrays(build_alternative<decltype(arrays)>(matrix,
                                                 checked(storage, *matrix.pattern, scalar_type_of<T>))) {}

template <class T>
Count Form<T>::bytes() const {
    return std::visit([](const auto& form) { return form.bytes(); }, arrays);
}

template <class T>
Triplets<T> Form<T>::entries() const {
    return std::visit([](const auto& form) { return form.entries(); }, arrays);
}

template <class T>
void Form<T>::multiply(const T* x, T* y) const {
    std::visit([=](const auto& form) { form.multiply(x, y); }, arrays);
}

SPARSESCOPE_INSTANTIATE(Form)

} // namespace sparsescope
