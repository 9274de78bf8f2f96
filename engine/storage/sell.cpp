#include "engine/storage/sell.hpp"

#include <numeric>

namespace sparsescope {
namespace {

Buffer<Index> longest_first(const Pattern& pattern, Index window) {
    Buffer<Index> order(pattern.rows);
    const auto sort_window = [&](Index number) {
        const Index first = number * window;
        const std::span<Index> rows = std::span(order).subspan(first, std::min(window, pattern.rows - first));
        std::iota(rows.begin(), rows.end(), first);
        std::ranges::stable_sort(rows, std::greater{}, [&](Index i) { return pattern.row_length(i); });
    };
    HostSpace().for_each(divide_up(pattern.rows, window), sort_window, window);
    return order;
}

} // namespace

SellPlan::SellPlan(const Pattern& pattern, const Storage& storage)
    : row_order(storage.format == Format::sellcs ? longest_first(pattern, storage.sort_window)
                                                 : Buffer<Index>()),
      slice_start(Count{divide_up(pattern.rows, storage.slice_height)} + 1, 0) {
    const Index height = storage.slice_height;
    const auto count_slots = [&](Index slice) {
        Index longest = 0;
        for (Index line = slice * height; line < pattern.rows && line / height == slice; ++line) {
            longest = std::max(longest, pattern.row_length(row_order.empty() ? line : row_order[line]));
        }
        slice_start[slice + 1] = Count{longest} * height;
    };
    HostSpace().for_each(divide_up(pattern.rows, height), count_slots, height);
    std::partial_sum(slice_start.begin(), slice_start.end(), slice_start.begin());
}

Buffer<Index> SellPlan::narrow_starts() const {
    require_index(slice_start.back(), "slots");
    Buffer<Index> starts(slice_start.size());
    std::ranges::transform(slice_start, starts.begin(),
                           [](Count start) { return static_cast<Index>(start); });
    return starts;
}

Footprint forecast_sell(const Matrix& matrix, const Storage& storage) {
    const SellPlan plan(matrix.pattern(), storage);
    return {plan.slice_start.back(), bytes_of_indices(plan.slice_start.back() + std::ssize(plan.slice_start) +
                                                      std::ssize(plan.row_order))};
}

} // namespace sparsescope
