#include "engine/diagnosis/mend.hpp"

#include "engine/analysis/measures.hpp"
#include "engine/core/build_rows.hpp"
#include "engine/core/triplets.hpp"
#include "engine/diagnosis/algebra.hpp"
#include "engine/linalg/residual.hpp"

namespace sparsescope {
namespace {

template <class Drops>
Vector zeroed(const Vector& vector, const Drops& drops) {
    return vector.visit([&]<class T>(Buffer<T> values) {
        parallel_for(vector.size(), [&](Index i) { values[i] = drops(i) ? T{} : values[i]; });
        return Vector(std::move(values));
    });
}

template <class Change>
Columns each_rhs(const System& system, const Change& change) {
    Columns changed;
    std::ranges::transform(system.rhs, std::back_inserter(changed), change);
    return changed;
}

Mended zero_non_finite(const System& system) {
    const auto clean = [](const Vector& values) {
        return zeroed(values, [&](Index i) { return !is_finite(values[i]); });
    };
    return {{{system.matrix.shared_pattern(), clean(system.matrix.values())}, each_rhs(system, clean)},
            "NaNs and infinities were set to zero."};
}

/// `weight` times the sum of the entries off the diagonal and their mirror images, with the same diagonal.
Matrix with_mirror_images(const Matrix& matrix, double weight, bool conjugates) {
    return matrix.visit([&]<class T>(const Csr<T>& a) {
        const Pattern& pattern = *a.pattern;
        require_memory(2 * Count{require_index(2 * Count{matrix.nnz()}, "entries")} * Count{8 + sizeof(T)},
                       "The mended matrix");
        Triplets<T> entries{matrix.rows(), matrix.cols()};
        entries.reserve(2 * Count{matrix.nnz()});
        for (Index i = 0; i < matrix.rows(); ++i) {
            for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                const Index j = pattern.columns[k];
                const T value = (i == j ? 1 : weight) * (*a.values)[k];
                entries.add(i, j, value);
                if (i != j) {
                    entries.add(j, i, conjugates ? conjugate(value) : value);
                }
            }
        }
        return assemble(std::move(entries));
    });
}

/// Gives those rows whose diagonal is zero the nearest diagonal entry above that is not, so that they have
/// the size and the sign of their neighbours.
Matrix fill_diagonal(const Matrix& matrix, const IndexSet& rows) {
    return plus_diagonal(matrix, diagonal_of(matrix).visit([&]<class T>(const Buffer<T>& diagonal) {
        const auto is_usable = [](T value) { return value != T{} && is_finite(value); };
        const auto first = std::ranges::find_if(diagonal, is_usable);
        T nearest = first != diagonal.end() ? *first : T(1);
        Buffer<T> added(diagonal.size(), T{});
        for (Index i = 0; i < matrix.rows(); ++i) {
            nearest = is_usable(diagonal[i]) ? diagonal[i] : nearest;
            added[i] = diagonal[i] == T{} && rows.contains(i) ? nearest : T{};
        }
        return Vector(std::move(added));
    }));
}

Mended drop_lines(const System& system, const Finding& finding) {
    const auto others = [](const IndexSet& dropped, Index size) {
        return dropped.empty() ? IndexSet()
                               : IndexSet::where(size, [&](Index i) { return !dropped.contains(i); });
    };
    const Selection kept{others(finding.rows, system.matrix.rows()),
                         others(finding.columns, system.matrix.cols())};
    return {{submatrix(system.matrix, kept),
             each_rhs(system, [&](const Vector& b) { return subvector(b, kept.rows); })},
            finding.rows.empty() ? "The zero columns were removed." : "The zero rows were removed.",
            kept};
}

Mended pin(const System& system, const IndexSet& pins, IndexOrigin origin) {
    const Matrix cleared = select_entries(system.matrix, [&](Index i, Index j, auto /*value*/) {
        return i == j || !(pins.contains(i) || pins.contains(j));
    });
    const auto is_pinned = [&](Index i) { return pins.contains(i); };
    return {{fill_diagonal(cleared, pins),
             each_rhs(system, [&](const Vector& b) { return zeroed(b, is_pinned); })},
            fmt::format("x was fixed at zero in {}.", Naming(origin).describe(Side::rows, pins))};
}

Mended eliminate_fixed(const System& system, const IndexSet& fixed) {
    const auto moves = [&](Index i, Index j, auto /*value*/) { return i != j && fixed.contains(j); };
    if (system.rhs.empty()) {
        refuse("This mend moves columns into b, so it needs the right-hand side. Give that first.");
    }
    const Vector diagonal = diagonal_of(system.matrix);
    const Matrix moved = select_entries(system.matrix, moves);
    const auto with_known_terms = [&](const Vector& b) {
        Buffer<Complex> known(diagonal.size(), Complex{});
        for (const Index j : fixed.list()) {
            known[j] = b[j] / diagonal[j];
        }
        const Vector x(std::move(known));
        return plus(
            b, -1,
            reference_product(moved, diagonal.is_complex() || b.is_complex() ? x : Vector(real_parts(x))));
    };
    return {{select_entries(system.matrix, std::not_fn(moves)), each_rhs(system, with_known_terms)},
            "The columns of the fixed unknowns were moved to the right-hand side."};
}

Mended project_rhs(const System& system, const Columns& excess) {
    Mended mended{system, "The part of b that no x can reach was subtracted."};
    for (std::size_t k = 0; k < mended.rhs.size(); ++k) {
        mended.rhs[k] = plus(mended.rhs[k], -1, excess.at(k));
    }
    return mended;
}

} // namespace

Mended apply_mend(const System& system, const Finding& finding, IndexOrigin origin) {
    const Matrix& matrix = system.matrix;
    switch (finding.mend) {
    case Mend::zero_non_finite:
        return zero_non_finite(system);
    case Mend::mirror: {
        // A diagonal that is not real rules out a Hermitian matrix.
        const Vector diagonal = diagonal_of(matrix);
        const bool real = parallel_find(diagonal.size(), [&](Index i) { return diagonal[i].imag() != 0; }) ==
                          diagonal.size();
        return {{with_mirror_images(matrix, 1, real), system.rhs},
                matrix.is_complex() && real ? "The triangle was mirrored and conjugated."
                                            : "The triangle was mirrored."};
    }
    case Mend::fill_diagonal:
        return {{fill_diagonal(matrix, finding.rows), system.rhs},
                fmt::format("The diagonal was filled in {}, with a neighbour's value.",
                            Naming(origin).describe(Side::rows, finding.rows))};
    case Mend::drop_lines:
        return drop_lines(system, finding);
    case Mend::project_rhs:
        return project_rhs(system, finding.vectors);
    case Mend::pin:
        return pin(system, finding.pins, origin);
    case Mend::symmetrise:
        return {{with_mirror_images(matrix, 0.5, finding.conjugates), system.rhs},
                "Each entry was averaged with its mirror image."};
    case Mend::eliminate_fixed:
        return eliminate_fixed(system, finding.pins);
    default:
        refuse("The finding {} is not mended by changing the system. {}",
               row_for(finding_ids(), finding.id).name, finding.remedy);
    }
}

} // namespace sparsescope
