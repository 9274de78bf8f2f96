#pragma once

#include "engine/diagnosis/examination.hpp"

namespace sparsescope {

enum class Definiteness {
    not_hermitian,
    unknown,
    positive_definite,
    positive_semidefinite,
    negative_definite,
    negative_semidefinite,
    indefinite,
};

std::span<const Choice<Definiteness>> definiteness_kinds();

/// What is known of the signs of the eigenvalues.
struct Signs {
    bool hermitian = false;
    double sign = 1;           ///< Of the diagonal, or most of it.
    bool semidefinite = false; ///< No eigenvalue has the other sign.
    std::string evidence{};    ///< A clause about <rows>; set if the matrix is indefinite.
    IndexSet rows{};

    [[nodiscard]] bool is_open() const { return hermitian && !semidefinite && evidence.empty(); }
    /// `singular` is unset if that is not known.
    [[nodiscard]] Definiteness verdict(std::optional<bool> singular) const;
};

/// From the diagonal, dominance and the 2 x 2 principal minors.
Signs read_signs(const Examination& exam);

/// For a matrix that is too large to factor. Some steps of CG may prove it indefinite.
void search_for_curvature(const Examination& exam, Effort& effort, Signs& signs);

} // namespace sparsescope
