#pragma once

#include "engine/core/text.hpp"
#include "engine/io/packing/archive.hpp"

#include <bit>
#include <cstring>
#include <map>

namespace sparsescope {

static_assert(std::endian::native == std::endian::little, "A workspace's arrays are little-endian.");

/// The arrays of a workspace, each a member of its zip file. What is shared in memory is stored once, and
/// is shared again when it is read.
class ArrayStore {
public:
    /// Returns the member's name. `owner` keeps the array alive.
    template <class T>
    std::string put(const Buffer<T>& array, const std::shared_ptr<const void>& owner) {
        return put_bytes({reinterpret_cast<const char*>(array.data()), array.size() * sizeof(T)},
                         extension_of<T>(), owner);
    }
    [[nodiscard]] std::vector<ZipMember> members(const Monitor& monitor) const;

    void add(const std::string& name, Buffer<char> bytes) { unread_[name] = std::move(bytes); }

    /// Each array can be taken once.
    template <class T>
    Buffer<T> take(const std::string& name) {
        const Buffer<char> bytes = take_bytes(name, extension_of<T>(), sizeof(T));
        Buffer<T> array(bytes.size() / sizeof(T));
        std::ranges::copy(bytes, reinterpret_cast<char*>(array.data()));
        return array;
    }

    /// What `make` gave when this array was first asked for as a T.
    template <class T, class Make>
    std::shared_ptr<const T> once(const std::string& name, const Make& make) {
        std::shared_ptr<const void>& made = made_[name + typeid(T).name()];
        if (!made) {
            made = std::make_shared<const T>(make());
        }
        return std::static_pointer_cast<const T>(made);
    }

    template <class T>
    static constexpr std::string_view extension_of() {
        static_assert(sizeof(T) != sizeof(double) || std::is_same_v<T, double>);
        return std::is_same_v<T, Complex>  ? ".c128"
               : std::is_same_v<T, double> ? ".f64"
               : std::is_same_v<T, Index>  ? ".i32"
                                           : ".u8";
    }

private:
    struct Entry {
        std::string name;
        std::string_view bytes;
        std::shared_ptr<const void> owner;
    };

    std::string put_bytes(std::string_view bytes, std::string_view extension,
                          const std::shared_ptr<const void>& owner);
    Buffer<char> take_bytes(const std::string& name, std::string_view extension, std::size_t element_bytes);

    std::vector<Entry> entries_;
    std::map<std::string, Buffer<char>> unread_;
    std::map<std::string, std::shared_ptr<const void>> made_;
};

} // namespace sparsescope
