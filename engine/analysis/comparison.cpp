#include "engine/analysis/comparison.hpp"

#include "engine/analysis/measures.hpp"
#include "engine/core/build_rows.hpp"

#include <array>

namespace sparsescope {
namespace {

/// Calls `visit(column, before, after)` along row i, with null for the side that has no entry.
template <class T, class Visit>
void merge_row(const Csr<T>& before, const Csr<T>& after, Index i, const Visit& visit) {
    const auto positions = [i](const Pattern& pattern) {
        return i < pattern.rows ? std::pair(pattern.row_start[i], pattern.row_start[i + 1]) : std::pair(0, 0);
    };
    auto [k, k_end] = positions(*before.pattern);
    auto [l, l_end] = positions(*after.pattern);
    while (k < k_end || l < l_end) {
        const Index left = k < k_end ? before.pattern->columns[k] : max_index;
        const Index right = l < l_end ? after.pattern->columns[l] : max_index;
        visit(std::min(left, right), left <= right ? &(*before.values)[k] : nullptr,
              right <= left ? &(*after.values)[l] : nullptr);
        k += left <= right ? 1 : 0;
        l += right <= left ? 1 : 0;
    }
}

template <class T>
T value_of(const T* entry) {
    return entry != nullptr ? *entry : T{};
}

/// A NaN is the same as a NaN.
template <class T>
bool are_same(T a, T b) {
    const auto same = [](double x, double y) { return x == y || (std::isnan(x) && std::isnan(y)); };
    return same(real_part(a), real_part(b)) && same(imaginary_part(a), imaginary_part(b));
}

template <class T>
Change classify(const T* before, const T* after, const ComparisonSettings& settings) {
    const T a = value_of(before);
    const T b = value_of(after);
    if (before == nullptr || after == nullptr) {
        const bool excused = settings.absolute > 0 && std::abs(a - b) <= settings.absolute;
        return excused ? Change::none : before == nullptr ? Change::added : Change::removed;
    }
    const bool agree =
        are_same(a, b) ||
        (is_finite(a) && is_finite(b) &&
         std::abs(a - b) <= settings.absolute + settings.relative * std::max(std::abs(a), std::abs(b)));
    return agree ? Change::none : Change::changed;
}

struct Tally {
    std::array<Count, 4> counts{};
    std::vector<ChangedEntry> largest{};

    /// Among equal changes, the earlier ones are kept.
    void keep(std::size_t most) {
        std::ranges::stable_sort(largest, std::greater{}, &ChangedEntry::size);
        largest.resize(std::min(largest.size(), most));
    }
};

template <class T>
void compare(const Csr<T>& before, const Csr<T>& after, Comparison& result, const Monitor& monitor) {
    const Index rows = std::max(before.pattern->rows, after.pattern->rows);
    const auto subtract = [&](Index i, const auto& emit) {
        merge_row(before, after, i, [&](Index j, const T* a, const T* b) {
            emit(j, are_same(value_of(a), value_of(b)) ? T{} : value_of(b) - value_of(a));
        });
    };
    result.difference =
        build_rows<T>(rows, std::max(before.pattern->cols, after.pattern->cols), subtract, monitor);

    const std::size_t listed = result.settings.listed;
    Buffer<std::uint8_t> changes(result.difference.nnz());
    const auto examine = [&](Index begin, Index end) {
        monitor.check();
        Tally tally;
        Index at = result.difference.pattern().row_start[begin];
        for (Index i = begin; i < end; ++i) {
            merge_row(before, after, i, [&](Index j, const T* a, const T* b) {
                const Change change = classify(a, b, result.settings);
                ++tally.counts[changes[at++] = static_cast<std::uint8_t>(change)];
                if (change != Change::none) {
                    tally.largest.push_back({{i, j}, change, value_of(a), value_of(b)});
                }
            });
            if (tally.largest.size() > 4 * listed) {
                tally.keep(listed);
            }
        }
        tally.keep(listed);
        return tally;
    };
    const Tally total = parallel_reduce(Ranges(rows), Tally{}, examine, [&](Tally sum, const Tally& more) {
        std::ranges::transform(sum.counts, more.counts, sum.counts.begin(), std::plus{});
        sum.largest.insert(sum.largest.end(), more.largest.begin(), more.largest.end());
        sum.keep(listed);
        return sum;
    });
    const auto [unchanged, changed, removed, added] = total.counts;
    std::tie(result.unchanged, result.changed, result.removed, result.added) =
        std::tuple(unchanged, changed, removed, added);
    result.largest = total.largest;
    result.changes = share(std::move(changes));
}

/// Finite entries can have a difference or a norm that overflows. It is then computed from scaled copies.
double relative_distance(const Matrix& before, const Matrix& after, const Matrix& difference) {
    const double distance = frobenius_norm(difference);
    const double size = frobenius_norm(before);
    const auto is_all_finite = [](const Matrix& a) { return first_non_finite(a.values()) == a.nnz(); };
    if (std::isfinite(distance + size) || !is_all_finite(before) || !is_all_finite(after)) {
        return distance == 0 ? 0 : distance / size;
    }
    const auto shrunk = [](const Matrix& a) {
        return Matrix(a.shared_pattern(), a.values().visit([]<class T>(Buffer<T> values) {
            std::ranges::transform(values, values.begin(), [](T value) { return value * 0x1p-64; });
            return Vector(std::move(values));
        }));
    };
    return compare_matrices(shrunk(before), shrunk(after), {}).relative_norm;
}

} // namespace

std::string_view change_name(Change change) {
    constexpr std::array<std::string_view, 4> names{"unchanged", "changed", "removed", "added"};
    return names[static_cast<std::size_t>(change)];
}

double ChangedEntry::size() const {
    return is_finite(before) && is_finite(after) ? std::abs(after - before)
                                                 : std::numeric_limits<double>::infinity();
}

Comparison compare_matrices(const Matrix& before, const Matrix& after, const ComparisonSettings& settings,
                            const Monitor& monitor) {
    monitor.report("Comparing");
    Comparison result{settings};
    if (before.is_complex() || after.is_complex()) {
        compare(before.as<Complex>(), after.as<Complex>(), result, monitor);
    } else {
        compare(before.as<double>(), after.as<double>(), result, monitor);
    }
    result.relative_norm = relative_distance(before, after, result.difference);
    if (before.rows() != after.rows() || before.cols() != after.cols()) {
        result.note =
            fmt::format("The sizes differ: {} × {} before, and {} × {} after. They were laid over each "
                        "other from the top left.",
                        format_count(before.rows()), format_count(before.cols()), format_count(after.rows()),
                        format_count(after.cols()));
    }
    return result;
}

} // namespace sparsescope
