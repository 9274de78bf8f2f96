#include "engine/analysis/facts.hpp"

#include "engine/core/parallel.hpp"

namespace sparsescope {
namespace {

/// Assembly in floating point leaves a(i,j) and a(j,i) a few roundings apart.
constexpr double rounding = 64 * std::numeric_limits<double>::epsilon();

/// The facts of no rows at all, which any rows can only narrow.
Facts neutral_facts(bool square) {
    Facts facts;
    facts.row_nnz.min = max_index;
    facts.smallest_magnitude = std::numeric_limits<double>::infinity();
    facts.positive_diagonal = facts.diagonally_dominant = square;
    facts.symmetric_pattern = facts.symmetric = facts.hermitian = square;
    return facts;
}

Facts merge(Facts facts, const Facts& later) {
    facts.row_nnz.min = std::min(facts.row_nnz.min, later.row_nnz.min);
    facts.row_nnz.max = std::max(facts.row_nnz.max, later.row_nnz.max);
    facts.row_nnz.empty += later.row_nnz.empty;
    facts.stored_zeros += later.stored_zeros;
    facts.lower_bandwidth = std::max(facts.lower_bandwidth, later.lower_bandwidth);
    facts.upper_bandwidth = std::max(facts.upper_bandwidth, later.upper_bandwidth);
    facts.smallest_magnitude = std::min(facts.smallest_magnitude, later.smallest_magnitude);
    facts.largest_magnitude = std::max(facts.largest_magnitude, later.largest_magnitude);
    facts.zero_diagonals += later.zero_diagonals;
    facts.positive_diagonal &= later.positive_diagonal;
    facts.diagonally_dominant &= later.diagonally_dominant;
    facts.symmetric_pattern &= later.symmetric_pattern;
    facts.symmetric &= later.symmetric;
    facts.hermitian &= later.hermitian;
    if (!facts.first_non_finite) {
        facts.first_non_finite = later.first_non_finite;
    }
    if (!facts.first_non_hermitian) {
        facts.first_non_hermitian = later.first_non_hermitian;
    }
    return facts;
}

void add_structure(Facts& facts, const Pattern& pattern, Index i) {
    const std::span<const Index> row = pattern.row(i);
    facts.row_nnz.min = std::min(facts.row_nnz.min, pattern.row_length(i));
    facts.row_nnz.max = std::max(facts.row_nnz.max, pattern.row_length(i));
    if (row.empty()) {
        ++facts.row_nnz.empty;
        return;
    }
    facts.lower_bandwidth = std::max(facts.lower_bandwidth, i - row.front());
    facts.upper_bandwidth = std::max(facts.upper_bandwidth, row.back() - i);
}

template <class T>
void add_values(Facts& facts, const Csr<T>& a, Index i) {
    const Pattern& pattern = *a.pattern;
    T diagonal{};
    double off_diagonal = 0;
    for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
        const T value = (*a.values)[k];
        const double magnitude = std::abs(value);
        if (pattern.columns[k] == i) {
            diagonal = value;
        } else {
            off_diagonal += magnitude;
        }
        if (magnitude == 0) {
            ++facts.stored_zeros;
        } else if (is_finite(value)) {
            facts.smallest_magnitude = std::min(facts.smallest_magnitude, magnitude);
            facts.largest_magnitude = std::max(facts.largest_magnitude, magnitude);
        } else if (!facts.first_non_finite) {
            facts.first_non_finite = Position{i, pattern.columns[k]};
        }
    }
    facts.zero_diagonals += i < pattern.cols && diagonal == T{} ? 1 : 0;
    facts.positive_diagonal &=
        real_part(diagonal) > 0 && std::abs(imaginary_part(diagonal)) <= rounding * real_part(diagonal);
    facts.diagonally_dominant &= diagonal != T{} && std::abs(diagonal) * (1 + rounding) >= off_diagonal;
}

template <class T>
bool agree(const Csr<T>& a, Position at, T value, T mirrored) {
    if (value == mirrored) {
        return true;
    }
    if (!is_finite(value) || !is_finite(mirrored)) {
        return !is_finite(value) && !is_finite(mirrored);
    }
    // An entry that cancelled to almost nothing keeps the rounding of its terms, which the diagonal bounds.
    const double diagonal =
        std::sqrt(std::abs(a.at(at.row, at.row))) * std::sqrt(std::abs(a.at(at.column, at.column)));
    return std::abs(value - mirrored) <= rounding * std::max({std::abs(value), std::abs(mirrored), diagonal});
}

template <class T>
void add_symmetry(Facts& facts, const Csr<T>& a, Index i) {
    const Pattern& pattern = *a.pattern;
    for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
        const Position at{i, pattern.columns[k]};
        const Index mirror = pattern.find(at.column, i);
        const T value = (*a.values)[k];
        const T mirrored = mirror == Pattern::absent ? T{} : (*a.values)[mirror];
        facts.symmetric_pattern &= mirror != Pattern::absent;
        facts.symmetric = facts.symmetric && agree(a, at, value, mirrored);
        if (facts.hermitian && !agree(a, at, value, conjugate(mirrored))) {
            facts.hermitian = false;
            facts.first_non_hermitian = at;
        }
    }
}

template <class T>
Facts facts_of_rows(const Csr<T>& a, Index begin, Index end) {
    Facts facts = neutral_facts(a.pattern->rows == a.pattern->cols);
    for (Index i = begin; i < end; ++i) {
        add_structure(facts, *a.pattern, i);
        add_values(facts, a, i);
        if (facts.symmetric_pattern || facts.symmetric || facts.hermitian) {
            add_symmetry(facts, a, i);
        }
    }
    return facts;
}

} // namespace

double Facts::density() const {
    return nnz == 0 ? 0 : nnz / (static_cast<double>(rows) * cols);
}

std::string_view Facts::symmetry() const {
    if (!square()) {
        return "rectangular";
    }
    if (hermitian) {
        return complex ? "Hermitian" : "symmetric";
    }
    if (symmetric) {
        return "complex symmetric";
    }
    return symmetric_pattern ? "symmetric pattern" : "unsymmetric";
}

Facts gather_facts(const Matrix& matrix, const Monitor& monitor) {
    monitor.report("Examining the matrix");
    Facts facts = matrix.visit([&](const auto& a) {
        const auto examine = [&](Index begin, Index end) {
            monitor.check();
            return facts_of_rows(a, begin, end);
        };
        return parallel_reduce(Ranges(matrix.rows()), neutral_facts(matrix.rows() == matrix.cols()), examine,
                               merge);
    });
    facts.rows = matrix.rows();
    facts.cols = matrix.cols();
    facts.nnz = matrix.nnz();
    facts.complex = matrix.is_complex();
    facts.row_nnz.min = std::min(facts.row_nnz.min, facts.row_nnz.max);
    facts.row_nnz.mean = facts.rows == 0 ? 0 : static_cast<double>(facts.nnz) / facts.rows;
    facts.smallest_magnitude = std::min(facts.smallest_magnitude, facts.largest_magnitude);
    return facts;
}

} // namespace sparsescope
