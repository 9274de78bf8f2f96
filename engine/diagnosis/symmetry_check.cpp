#include "engine/diagnosis/checks.hpp"

#include <atomic>

namespace sparsescope {
namespace {

/// Counts of the entries off the diagonal, without those that a zero row or column explains.
struct Mismatches {
    Count entries = 0;
    Count differing = 0;
    Count facing_fixed = 0; ///< The entries whose mirror image would lie in the row of a fixed unknown.
    double worst = 0;       ///< Relative to the larger of the pair, or to their diagonal entries.
    Position worst_at{};
};

Mismatches merge(const Mismatches& a, const Mismatches& b) {
    const Mismatches& worse = b.worst > a.worst ? b : a;
    return {a.entries + b.entries, a.differing + b.differing, a.facing_fixed + b.facing_fixed, worse.worst,
            worse.worst_at};
}

class MirrorSearch {
public:
    MirrorSearch(const Examination& exam, const Buffer<std::uint8_t>& fixed, bool conjugate_pairs,
                 const Monitor& monitor)
        : conjugates(conjugate_pairs), involved(exam.facts.rows, 0), exam_(exam), fixed_(fixed) {
        found = exam.a.visit([&](const auto& a) {
            const auto search = [&](Index begin, Index end) {
                monitor.check();
                Mismatches part;
                for (Index i = begin; i < end; ++i) {
                    for_each_nonzero(a, i,
                                     [&](Index j, auto value) { compare({i, j}, value, a.at(j, i), part); });
                }
                return part;
            };
            return parallel_reduce(Ranges(exam.facts.rows), Mismatches{}, search, merge);
        });
    }

    bool conjugates;
    Buffer<std::uint8_t> involved; ///< For each row.
    Mismatches found;

private:
    template <class T>
    void compare(Position at, T value, T mirrored, Mismatches& part) {
        const auto [i, j] = at;
        if (i == j || exam_.rows.largest[j] == 0 || exam_.columns.largest[i] == 0) {
            return;
        }
        ++part.entries;
        const double difference = std::abs(value - (conjugates ? conjugate(mirrored) : mirrored));
        if (difference == 0) {
            return;
        }
        const double pair = std::max(std::abs(value), std::abs(mirrored));
        const double diagonal =
            std::sqrt(std::abs(exam_.diagonal[i])) * std::sqrt(std::abs(exam_.diagonal[j]));
        if (const double share = difference / std::max(pair, diagonal); share > assembly_rounding) {
            part = merge(part, {0, 1, fixed_[j], share, at});
            std::atomic_ref(involved[i]).store(1, std::memory_order_relaxed);
            std::atomic_ref(involved[j]).store(1, std::memory_order_relaxed);
        }
    }

    const Examination& exam_;
    const Buffer<std::uint8_t>& fixed_;
};

void report(const Matrix& matrix, const MirrorSearch& search, const Buffer<std::uint8_t>& fixed,
            Findings& findings) {
    const Mismatches& found = search.found;
    const bool by_fixed = found.facing_fixed == found.differing && found.differing < found.entries;
    const bool few =
        found.differing <= std::max<Count>(found.entries / 10, 2) && 2 * found.differing <= found.entries;
    const bool slight = found.worst <= 1e-5;
    if (found.differing == 0 || !(by_fixed || few || slight)) {
        return;
    }
    const IndexSet rows = IndexSet::where(static_cast<Index>(fixed.size()), [&](Index i) {
        return search.involved[i] != 0 && (!by_fixed || fixed[i] != 0);
    });
    if (by_fixed) {
        findings.push_back(
            {.id = FindingId::asymmetry,
             .story = "The matrix would be symmetric, but values were fixed in <rows> without clearing their "
                      "columns.",
             .remedy = "Moving those columns to the right-hand side keeps the solution, and allows CG and "
                       "Cholesky.",
             .rows = rows,
             .mend = Mend::eliminate_fixed,
             .pins = rows});
        return;
    }
    const auto value_at = [&](Position at) {
        return format_value(matrix.visit([&](const auto& a) { return Complex(a.at(at.row, at.column)); }));
    };
    findings.push_back(
        {.id = FindingId::asymmetry,
         .story = fmt::format(
             "The matrix is symmetric except for {} in <rows>. The worst is <entry>, with {} against {}.",
             format_count(found.differing, "entry", "entries"), value_at(found.worst_at),
             value_at({found.worst_at.column, found.worst_at.row})),
         .remedy = slight ? "That looks like rounding, as from a file with few digits. Averaging with the "
                            "transpose allows CG "
                            "and Cholesky."
                          : "If it should be symmetric, check the assembly there. CG and Cholesky do not "
                            "apply as it is.",
         .rows = rows,
         .entry = found.worst_at,
         .mend = Mend::symmetrise,
         .conjugates = search.conjugates});
}

} // namespace

void check_symmetry(const Examination& exam, Findings& findings, const Monitor& monitor) {
    const Facts& facts = exam.facts;
    if (!facts.square() || facts.hermitian || facts.symmetric || facts.triangular()) {
        return;
    }
    Buffer<std::uint8_t> fixed(facts.rows);
    parallel_for(facts.rows, [&](Index i) { fixed[i] = exam.is_fixed(i) ? 1 : 0; });
    const MirrorSearch hermitian(exam, fixed, true, monitor);
    if (facts.complex) {
        const MirrorSearch plain(exam, fixed, false, monitor);
        const auto badness = [](const Mismatches& found) {
            return static_cast<double>(found.differing) * found.worst;
        };
        report(exam.a, badness(plain.found) < badness(hermitian.found) ? plain : hermitian, fixed, findings);
    } else {
        report(exam.a, hermitian, fixed, findings);
    }
}

} // namespace sparsescope
