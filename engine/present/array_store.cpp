#include "engine/present/array_store.hpp"

namespace sparsescope {

std::string ArrayStore::put_bytes(std::string_view bytes, std::string_view extension,
                                  const std::shared_ptr<const void>& owner) {
    for (const Entry& entry : entries_) {
        if (!bytes.empty() && entry.bytes.data() == bytes.data()) {
            return entry.name;
        }
    }
    entries_.push_back({fmt::format("arrays/{}{}", entries_.size() + 1, extension), bytes, owner});
    return entries_.back().name;
}

std::vector<ZipMember> ArrayStore::members(const Monitor& monitor) const {
    std::vector<ZipMember> members;
    members.reserve(entries_.size());
    for (const Entry& entry : entries_) {
        const auto write = [&entry, &monitor](ByteSink& sink) {
            constexpr std::size_t piece = 1 << 22;
            for (std::size_t at = 0; at < entry.bytes.size(); at += piece) {
                monitor.check();
                sink.write(entry.bytes.substr(at, piece));
            }
        };
        members.push_back({entry.name, std::ssize(entry.bytes), write});
    }
    return members;
}

Buffer<char> ArrayStore::take_bytes(const std::string& name, std::string_view extension,
                                    std::size_t element_bytes) {
    auto found = unread_.extract(name);
    if (found.empty() || !name.ends_with(extension) || found.mapped().size() % element_bytes != 0) {
        refuse("The array {} is missing, or is not of the type {}.", quote(name), extension);
    }
    return std::move(found.mapped());
}

} // namespace sparsescope
