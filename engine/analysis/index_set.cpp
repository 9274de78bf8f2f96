#include "engine/analysis/index_set.hpp"

namespace sparsescope {

IndexSet::IndexSet(const std::vector<RowRange>& ranges) {
    auto merged = std::make_shared<std::vector<RowRange>>();
    for (const RowRange& range : ranges) {
        append(*merged, range);
    }
    for (const RowRange& range : *merged) {
        size_ += range.end - range.begin;
    }
    ranges_ = std::move(merged);
}

IndexSet IndexSet::of(std::vector<Index> indices) {
    std::ranges::sort(indices);
    std::vector<RowRange> ranges;
    for (const Index i : indices) {
        append(ranges, {i, i + 1});
    }
    return IndexSet(ranges);
}

IndexSet IndexSet::gathered(Index count,
                            const std::function<void(Index, Index, std::vector<RowRange>&)>& find) {
    using Found = std::vector<RowRange>;
    return IndexSet(parallel_reduce(
        Ranges(count), Found(),
        [&](Index begin, Index end) {
            Found found;
            find(begin, end, found);
            return found;
        },
        [](Found all, const Found& more) {
            all.insert(all.end(), more.begin(), more.end());
            return all;
        }));
}

std::optional<Index> IndexSet::from(Index i) const {
    const std::span<const RowRange> all = ranges();
    const auto found = std::ranges::upper_bound(all, i, {}, &RowRange::end);
    return found == all.end() ? std::nullopt : std::optional(std::max(i, found->begin));
}

std::optional<Index> IndexSet::before(Index i) const {
    const std::span<const RowRange> all = ranges();
    const auto found = std::ranges::lower_bound(all, i, {}, &RowRange::begin);
    return found == all.begin() ? std::nullopt : std::optional(std::min(i, std::prev(found)->end) - 1);
}

Buffer<Index> IndexSet::list(Index most) const {
    Buffer<Index> indices;
    indices.reserve(std::min(most, size_));
    for (const RowRange& range : ranges()) {
        for (Index i = range.begin; i < range.end; ++i) {
            if (std::ssize(indices) == most) {
                return indices;
            }
            indices.push_back(i);
        }
    }
    return indices;
}

} // namespace sparsescope
