#include "engine/analysis/range_extents.hpp"

#include "engine/core/memory.hpp"

namespace sparsescope {
namespace {

constexpr Index block_size = 256;

} // namespace

RangeExtents::RangeExtents(Index size, Count bytes, std::function<Extent(Index, Index)> scan)
    : size_(size), bytes_(bytes), scan_(std::move(scan)), blocks_(size / block_size) {
    parallel_for(size / block_size,
                 [&](Index block) { blocks_[block] = scan_(block * block_size, (block + 1) * block_size); });
}

Extent RangeExtents::between(Index begin, Index end) const {
    const auto first = static_cast<Index>((Count{begin} + block_size - 1) / block_size);
    const Index last = end / block_size;
    if (first >= last) {
        return scan_(begin, end);
    }
    Extent extent = scan_(begin, first * block_size);
    for (Index block = first; block < last; ++block) {
        extent.add(blocks_[block]);
    }
    extent.add(scan_(last * block_size, end));
    return extent;
}

std::vector<Extent> RangeExtents::over(BinAxis axis) const {
    std::vector<Extent> extents(axis.bins());
    for (int bin = 0; bin < axis.bins(); ++bin) {
        extents[bin] = between(axis.first(bin), axis.first(bin + 1));
    }
    return extents;
}

Index RangeExtents::highest(Index begin, Index end) const {
    const double top = between(begin, end).high;
    while (end - begin > 1) {
        const Index middle = begin + (end - begin) / 2;
        (between(begin, middle).high == top ? end : begin) = middle;
    }
    return begin;
}

RangeExtents row_lengths(const std::shared_ptr<const Pattern>& pattern) {
    return RangeExtents::of(pattern->rows, [pattern](Index i) { return pattern->row_length(i); });
}

RangeExtents column_lengths(const Pattern& pattern, const Monitor& monitor) {
    require_memory(pattern.cols * Count{sizeof(Index)}, "The lengths of the columns");
    Buffer<Index> lengths(pattern.cols, 0);
    const Ranges parts(pattern.nnz());
    for (int part = 0; part < parts.size(); ++part) {
        monitor.check();
        for (Index k = parts.begin(part), end = parts.end(part); k < end; ++k) {
            ++lengths[pattern.columns[k]];
        }
    }
    const Count bytes = bytes_of(lengths);
    return RangeExtents::of(
        pattern.cols, [lengths = share(std::move(lengths))](Index j) { return (*lengths)[j]; }, bytes);
}

} // namespace sparsescope
