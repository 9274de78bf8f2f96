#include "engine/io/symmetry.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/table.hpp"

namespace sparsescope {
namespace {

void warn_of_repeats(Count repeats, Warnings& warnings) {
    if (repeats > 0) {
        warnings.push_back(fmt::format("{} an earlier position. Repeats were summed.",
                                       format_count(repeats, "entry repeats", "entries repeat")));
    }
}

template <class T>
Matrix assemble_counting_repeats(Triplets<T> entries, Warnings& warnings, const Monitor& monitor) {
    const Count listed = entries.size();
    Matrix matrix = assemble(std::move(entries), monitor);
    warn_of_repeats(listed - matrix.nnz(), warnings);
    return matrix;
}

template <class T>
void check_diagonal(const Triplets<T>& entries, Symmetry symmetry, Warnings& warnings,
                    const Monitor& monitor) {
    const Index k = parallel_find(entries.size(), [&](Index at) {
        const T value = entries.value[at];
        return entries.row[at] == entries.column[at] && is_finite(value) &&
               mirror_of(value, symmetry) != value;
    });
    if (k == entries.size()) {
        return;
    }
    const std::string entry =
        fmt::format("{} is {}", monitor.origin.position(entries.row[k], entries.column[k]),
                    format_value(entries.value[k]));
    if (symmetry == Symmetry::skew) {
        refuse("A skew-symmetric matrix has a zero diagonal, but {}.", entry);
    }
    warnings.push_back(fmt::format("A Hermitian matrix has a real diagonal, but {}. It was kept.", entry));
}

template <class T>
Matrix mirror_triangle(Triplets<T> entries, Symmetry symmetry, Warnings& warnings, const Monitor& monitor) {
    const Index listed = entries.size();
    require_memory(listed * Count{2 * sizeof(Index) + sizeof(T)}, "The other triangle");
    entries.reserve(Count{2} * listed);
    for (Index k = 0; k < listed; ++k) {
        if (entries.row[k] != entries.column[k]) {
            entries.add(entries.column[k], entries.row[k], mirror_of(entries.value[k], symmetry));
        }
    }
    const Count mirrored = std::ssize(entries.value);
    Matrix matrix = assemble(std::move(entries), monitor);
    if (matrix.nnz() < mirrored) {
        Count on_diagonal = 0;
        for (Index i = 0; i < matrix.rows(); ++i) {
            on_diagonal += matrix.pattern().find(i, i) != Pattern::absent ? 1 : 0;
        }
        warn_of_repeats(listed - (matrix.nnz() + on_diagonal) / 2, warnings);
    }
    return matrix;
}

/// Mirrors only the entries whose counterpart is missing. Pairs that are both listed must agree.
template <class T>
Matrix complete_triangles(const Csr<T>& listed, Symmetry symmetry, Warnings& warnings,
                          const Monitor& monitor) {
    const Pattern& pattern = *listed.pattern;
    const std::string_view name = row_for(symmetries, symmetry).name;
    Triplets<T> whole{pattern.rows, pattern.cols, expand_rows(pattern), pattern.columns, *listed.values};
    for (Index k = 0; k < pattern.nnz(); ++k) {
        const Index i = whole.row[k];
        const Index j = whole.column[k];
        const T expected = mirror_of(whole.value[k], symmetry);
        const Index mirror = pattern.find(j, i);
        if (mirror == Pattern::absent) {
            whole.add(j, i, expected);
            continue;
        }
        constexpr double rounding = 1e-14;
        const T found = whole.value[mirror];
        if (i != j && (is_finite(found) != is_finite(expected) ||
                       std::abs(found - expected) > rounding * std::abs(expected))) {
            refuse("The file calls the matrix {} and lists both triangles, but they disagree: {} is {}, and "
                   "{} is {}.",
                   name, monitor.origin.position(i, j), format_value(whole.value[k]),
                   monitor.origin.position(j, i), format_value(found));
        }
    }
    warnings.push_back(
        fmt::format("The file calls the matrix {} but has entries in both triangles. Only those "
                    "without a counterpart were mirrored.",
                    name));
    return assemble(std::move(whole), monitor);
}

} // namespace

template <class T>
Matrix assemble_whole(Triplets<T> entries, Symmetry symmetry, Warnings& warnings, const Monitor& monitor) {
    monitor.report("Sorting the entries");
    if (symmetry == Symmetry::general) {
        return assemble_counting_repeats(std::move(entries), warnings, monitor);
    }
    if (entries.rows != entries.cols) {
        refuse("A matrix with a symmetry must be square, but the size is {} x {}.", entries.rows,
               entries.cols);
    }
    check_diagonal(entries, symmetry, warnings, monitor);
    const auto any_where = [&](auto order) {
        return parallel_find(entries.size(), [&](Index k) {
                   return order(entries.row[k], entries.column[k]);
               }) < entries.size();
    };
    if (any_where(std::less{}) && any_where(std::greater{})) {
        const Matrix listed = assemble_counting_repeats(std::move(entries), warnings, monitor);
        return complete_triangles(listed.as<T>(), symmetry, warnings, monitor);
    }
    return mirror_triangle(std::move(entries), symmetry, warnings, monitor);
}

template Matrix assemble_whole(Triplets<double>, Symmetry, Warnings&, const Monitor&);
template Matrix assemble_whole(Triplets<Complex>, Symmetry, Warnings&, const Monitor&);

Matrix expand_symmetry(const Matrix& listed, Symmetry symmetry, Warnings& warnings, const Monitor& monitor) {
    if (symmetry == Symmetry::general) {
        return listed;
    }
    return listed.values().visit([&]<class T>(const Buffer<T>& values) {
        const Pattern& pattern = listed.pattern();
        require_memory(listed.nnz() * Count{2 * sizeof(Index) + sizeof(T)}, "The other triangle");
        return assemble_whole(
            Triplets<T>{pattern.rows, pattern.cols, expand_rows(pattern), pattern.columns, values}, symmetry,
            warnings, monitor);
    });
}

} // namespace sparsescope
