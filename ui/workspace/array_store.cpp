#include "ui/workspace/array_store.hpp"

namespace sparsescope::ui {

std::string ArrayStore::putBytes(std::string_view bytes, std::string_view extension,
                                 const std::shared_ptr<const void>& owner) {
    for (const Entry& entry : m_entries) {
        if (!bytes.empty() && entry.bytes.data() == bytes.data()) {
            return entry.name;
        }
    }
    m_entries.push_back({fmt::format("arrays/{}{}", m_entries.size() + 1, extension), bytes, owner});
    return m_entries.back().name;
}

std::vector<ZipMember> ArrayStore::members(const Monitor& monitor) const {
    std::vector<ZipMember> members;
    members.reserve(m_entries.size());
    for (const Entry& entry : m_entries) {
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

Buffer<char> ArrayStore::takeBytes(const std::string& name, std::string_view extension,
                                   std::size_t elementBytes) {
    auto found = m_unread.extract(name);
    if (found.empty() || !name.ends_with(extension) || found.mapped().size() % elementBytes != 0) {
        refuse("The array {} is missing, or is not of the type {}.", quote(name), extension);
    }
    return std::move(found.mapped());
}

} // namespace sparsescope::ui
