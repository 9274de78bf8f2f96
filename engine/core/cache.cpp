#include "engine/core/cache.hpp"

namespace sparsescope {

void MatrixCache::prune() {
    entries_.remove_if([](const Entry& entry) { return entry.values.expired(); });
}

Count MatrixCache::bytes() const {
    Count total = 0;
    for (const Entry& entry : entries_) {
        total += entry.bytes;
    }
    return total;
}

std::shared_ptr<void> MatrixCache::find(const Matrix& matrix, std::type_index type, const std::string& key) {
    prune();
    const auto found = std::ranges::find_if(
        entries_, [&](const Entry& entry) { return entry.holds(matrix, type) && entry.key == key; });
    if (found == entries_.end()) {
        return nullptr;
    }
    entries_.splice(entries_.end(), entries_, found);
    return found->item;
}

void MatrixCache::insert(Entry entry) {
    entries_.push_back(std::move(entry));
    shrink_to(budget_);
}

bool MatrixCache::shrink_to(Count target) {
    const auto unused = [](const Entry& entry) { return entry.item.use_count() == 1; };
    const std::size_t before = entries_.size();
    // Dropping one item can free another that it held, so each search starts over.
    while (bytes() > target) {
        const auto oldest = std::ranges::find_if(entries_, unused);
        if (oldest == entries_.end()) {
            break;
        }
        entries_.erase(oldest);
    }
    return entries_.size() < before;
}

} // namespace sparsescope
