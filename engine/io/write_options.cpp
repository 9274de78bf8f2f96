#include "engine/io/write_options.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/table.hpp"

namespace sparsescope {
namespace {

template <class T>
bool has_symmetry(const Csr<T>& a, Symmetry symmetry) {
    const Pattern& pattern = *a.pattern;
    const auto breaks_symmetry = [&](Index i) {
        for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
            const Index mirror = pattern.find(pattern.columns[k], i);
            // A skew-symmetric file has no place for a stored zero on the diagonal.
            if (mirror == Pattern::absent || (*a.values)[mirror] != mirror_of((*a.values)[k], symmetry) ||
                (mirror == k && symmetry == Symmetry::skew)) {
                return true;
            }
        }
        return false;
    };
    return pattern.rows == pattern.cols && parallel_find(pattern.rows, breaks_symmetry) == pattern.rows;
}

} // namespace

Field field_to_write(const Matrix& matrix, Field wanted) {
    if (wanted == Field::automatic) {
        return matrix.is_complex() ? Field::complex : Field::real;
    }
    if (wanted == Field::real || wanted == Field::integer) {
        const Index k = parallel_find(matrix.nnz(), [&](Index at) {
            const Complex value = matrix.values()[at];
            const bool whole = value.real() == std::floor(value.real()) && std::abs(value.real()) < 0x1p63;
            return value.imag() != 0 || (wanted == Field::integer && !whole);
        });
        if (k < matrix.nnz()) {
            refuse("The matrix cannot be written as {}: {} is {}.", row_for(fields, wanted).name,
                   IndexOrigin().position(matrix.pattern().row_of(k), matrix.pattern().columns[k]),
                   format_value(matrix.values()[k]));
        }
    }
    return wanted;
}

Symmetry exact_symmetry(const Matrix& matrix) {
    for (const Symmetry symmetry : {Symmetry::symmetric, Symmetry::hermitian, Symmetry::skew}) {
        if (matrix.visit([&](const auto& a) { return has_symmetry(a, symmetry); })) {
            return symmetry;
        }
    }
    return Symmetry::general;
}

Matrix lower_triangle(const Matrix& matrix) {
    return matrix.visit([]<class T>(const Csr<T>& a) {
        const Pattern& pattern = *a.pattern;
        return build_rows<T>(pattern.rows, pattern.cols, [&](Index i, const auto& emit) {
            for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1] && pattern.columns[k] <= i;
                 ++k) {
                emit(pattern.columns[k], (*a.values)[k]);
            }
        });
    });
}

} // namespace sparsescope
