#include "engine/storage/choice.hpp"

#include <set>

namespace sparsescope {

namespace {

constexpr Index samples = 200;

} // namespace

double near_share(const Pattern& pattern) {
    Count near = 0;
    Count entries = 0;
    for (Count row = 0; row < pattern.rows; row += (pattern.rows / samples) | 1) {
        const std::span<const Index> columns = pattern.row(static_cast<Index>(row));
        near += std::ranges::count_if(columns, [row](Index j) {
            return std::abs(j - row) <= std::numeric_limits<packed::Near>::max();
        });
        entries += std::ssize(columns);
    }
    return entries == 0 ? 1 : static_cast<double>(near) / static_cast<double>(entries);
}

std::optional<Storage> propose_diagonals(const Matrix& matrix) {
    const Pattern& pattern = matrix.pattern();
    // Mirrored diagonals are read twice, though only once from memory. Others must be nearly full to beat
    // narrow offsets.
    const Count most_mirrored = Count{pattern.nnz()} * 3 / 2;
    const Count most_plain = Count{pattern.nnz()} * 11 / 10;
    std::set<Index> offsets;
    const auto slots = [&] { return std::ssize(offsets) * pattern.rows; };
    bool symmetric = pattern.rows == pattern.cols;
    for (Count row = 0; row < pattern.rows && slots() <= most_mirrored; row += (pattern.rows / samples) | 1) {
        const auto i = static_cast<Index>(row);
        for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1] && slots() <= most_mirrored; ++k) {
            offsets.insert(pattern.columns[k] - i);
            const Index mirror = symmetric ? pattern.find(pattern.columns[k], i) : Pattern::absent;
            symmetric = mirror != Pattern::absent && matrix.values()[mirror] == matrix.values()[k];
        }
    }
    if (offsets.empty() || slots() > (symmetric ? most_mirrored : most_plain)) {
        return std::nullopt;
    }
    return Storage{symmetric ? Format::sdia : Format::dia};
}

} // namespace sparsescope
