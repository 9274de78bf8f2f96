#pragma once

#include "engine/core/buffer.hpp"
#include "engine/core/parallel.hpp"

#include <optional>
#include <span>

namespace sparsescope {

struct RowRange {
    Index begin = 0;
    Index end = 0;

    bool operator==(const RowRange&) const = default;
};

/// Rows or columns, as ascending ranges that do not touch. It is immutable, and copies share the ranges.
class IndexSet {
public:
    IndexSet() = default;
    /// They ascend, and may touch, overlap or be empty.
    explicit IndexSet(const std::vector<RowRange>& ranges);

    static IndexSet between(Index begin, Index end) { return IndexSet({{begin, end}}); }
    /// In any order, perhaps repeated.
    static IndexSet of(std::vector<Index> indices);

    /// Every i in [0, count) for which `holds(i)`, which is asked in parallel.
    template <class Predicate>
    static IndexSet where(Index count, const Predicate& holds) {
        return gathered(count, [&](Index begin, Index end, std::vector<RowRange>& found) {
            for (Index i = begin; i < end; ++i) {
                if (holds(i)) {
                    append(found, {i, i + 1});
                }
            }
        });
    }

    [[nodiscard]] std::span<const RowRange> ranges() const {
        return ranges_ ? *ranges_ : std::span<const RowRange>();
    }
    [[nodiscard]] Index size() const { return size_; }
    [[nodiscard]] bool empty() const { return size_ == 0; }
    [[nodiscard]] Index front() const { return ranges().front().begin; }
    [[nodiscard]] Index back() const { return ranges().back().end - 1; }

    /// The first member that is at least i.
    [[nodiscard]] std::optional<Index> from(Index i) const;
    /// The last member that is below i.
    [[nodiscard]] std::optional<Index> before(Index i) const;
    [[nodiscard]] bool contains(Index i) const { return from(i) == i; }
    [[nodiscard]] Buffer<Index> list(Index most = max_index) const;

    bool operator==(const IndexSet& other) const { return std::ranges::equal(ranges(), other.ranges()); }

private:
    static void append(std::vector<RowRange>& ranges, RowRange more) {
        if (!ranges.empty() && more.begin <= ranges.back().end) {
            ranges.back().end = std::max(ranges.back().end, more.end);
        } else if (more.begin < more.end) {
            ranges.push_back(more);
        }
    }

    static IndexSet gathered(Index count,
                             const std::function<void(Index, Index, std::vector<RowRange>&)>& find);

    std::shared_ptr<const std::vector<RowRange>> ranges_;
    Index size_ = 0;
};

} // namespace sparsescope
