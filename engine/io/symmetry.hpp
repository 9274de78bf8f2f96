#pragma once

#include "engine/core/triplets.hpp"
#include "engine/io/contents.hpp"

#include <array>

namespace sparsescope {

struct SymmetryRow {
    Symmetry id;
    std::string_view name;
};

inline constexpr std::array symmetries{
    SymmetryRow{Symmetry::general, "general"},
    SymmetryRow{Symmetry::symmetric, "symmetric"},
    SymmetryRow{Symmetry::skew, "skew-symmetric"},
    SymmetryRow{Symmetry::hermitian, "hermitian"},
};

/// a(j,i), given a(i,j).
template <class T>
T mirror_of(T value, Symmetry symmetry) {
    if (symmetry == Symmetry::skew) {
        return -value;
    }
    return symmetry == Symmetry::hermitian ? conjugate(value) : value;
}

/// The whole matrix from a file's entries, which may lie in either triangle or in both.
/// Refuses entries that contradict the symmetry, and warns of repeats.
template <class T>
Matrix assemble_whole(Triplets<T> entries, Symmetry symmetry, Warnings& warnings, const Monitor& monitor);

/// The same, from entries that were read as they are listed.
Matrix expand_symmetry(const Matrix& listed, Symmetry symmetry, Warnings& warnings, const Monitor& monitor);

} // namespace sparsescope
