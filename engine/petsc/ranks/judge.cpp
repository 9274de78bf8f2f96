#include "judge.hpp"

#include <algorithm>
#include <cmath>
#include <complex>
#include <limits>

namespace ranks {
namespace {

using Extended = std::conditional_t<is_complex, std::complex<long double>, long double>;

PetscReal ratio(PetscReal part, PetscReal whole) {
    return part == 0 ? 0 : part / whole;
}

/// Subtracts `block` times `x` from `sums`.
void subtract_product(Mat block, Vec x, std::vector<Extended>& sums) {
    const PetscScalar* values = nullptr;
    check(VecGetArrayRead(x, &values));
    for (PetscInt i = 0; i < static_cast<PetscInt>(sums.size()); ++i) {
        PetscInt length = 0;
        const PetscInt* columns = nullptr;
        const PetscScalar* entries = nullptr;
        check(MatGetRow(block, i, &length, &columns, &entries));
        for (PetscInt k = 0; k < length; ++k) {
            sums[i] -= Extended(entries[k]) * Extended(values[columns[k]]);
        }
        check(MatRestoreRow(block, i, &length, &columns, &entries));
    }
    check(VecRestoreArrayRead(x, &values));
}

Vector residual_of(Mat a, Vec x, Vec b) {
    Mat own = nullptr;
    Mat foreign = nullptr;
    const PetscInt* foreign_columns = nullptr;
    check(MatMPIAIJGetSeqAIJ(a, &own, &foreign, &foreign_columns));
    PetscInt rows = 0;
    PetscInt count = 0;
    check(MatGetSize(foreign, &rows, &count));
    Vector fetched;
    Owned<IS, ISDestroy> wanted;
    Owned<VecScatter, VecScatterDestroy> scatter;
    check(VecCreateSeq(PETSC_COMM_SELF, count, fetched.place()));
    check(ISCreateGeneral(PETSC_COMM_SELF, count, foreign_columns, PETSC_USE_POINTER, wanted.place()));
    check(VecScatterCreate(x, wanted, fetched, nullptr, scatter.place()));
    check(VecScatterBegin(scatter, x, fetched, INSERT_VALUES, SCATTER_FORWARD));
    check(VecScatterEnd(scatter, x, fetched, INSERT_VALUES, SCATTER_FORWARD));

    Vector residual = vector_like(b);
    check(VecCopy(b, residual));
    PetscScalar* values = nullptr;
    check(VecGetArray(residual, &values));
    std::vector<Extended> sums(values, values + rows);
    subtract_product(own, x, sums);
    subtract_product(foreign, fetched, sums);
    std::transform(sums.begin(), sums.end(), values,
                   [](Extended sum) { return static_cast<PetscScalar>(sum); });
    check(VecRestoreArray(residual, &values));
    return residual;
}

/// |A'r| / (|A| |r|), and the same with A's columns scaled to norm 1. The larger counts. It may scale r.
PetscReal least_squares_error(Mat a, Vec residual, Vec x) {
    check(VecScale(residual, 1 / unit_for(residual)));
    const Vector slope = vector_like(x);
    check(MatMultHermitianTranspose(a, residual, slope));
    PetscReal size = 0;
    check(MatNorm(a, NORM_FROBENIUS, &size));
    const PetscReal plain = ratio(norm_of(slope), size);

    PetscInt cols = 0;
    PetscInt first = 0;
    PetscInt end = 0;
    check(VecGetSize(x, &cols));
    check(VecGetOwnershipRange(x, &first, &end));
    std::vector<PetscReal> lengths(cols);
    check(MatGetColumnNorms(a, NORM_2, lengths.data()));
    PetscScalar* values = nullptr;
    check(VecGetArray(slope, &values));
    for (PetscInt j = first; j < end; ++j) {
        values[j - first] /= lengths[j] > 0 ? lengths[j] : 1;
    }
    check(VecRestoreArray(slope, &values));
    const PetscReal scaled = ratio(norm_of(slope), std::sqrt(static_cast<PetscReal>(cols)));
    return std::max(plain, scaled) / norm_of(residual);
}

} // namespace

bool judge(const std::string& matrix_file, const System& system, const Equations& equations,
           const std::vector<Ending>& endings, PetscReal tolerance) {
    const Matrix a = load_plain_matrix(matrix_file, system.x.front(), system.b.front());
    MatInfo info;
    check(MatGetInfo(a, MAT_GLOBAL_SUM, &info));
    if (static_cast<std::int64_t>(info.nz_used) != system.entries) {
        fail(Fault::input,
             matrix_file + " has entries that repeat or lie outside the matrix, which PETSc drops.");
    }
    PetscInt rows = 0;
    PetscInt cols = 0;
    PetscReal a_norm = 0;
    check(MatGetSize(a, &rows, &cols));
    check(MatNorm(a, NORM_INFINITY, &a_norm));
    bool all_good = true;
    for (std::size_t k = 0; k < system.x.size(); ++k) {
        const Vector& x = system.x[k];
        const Vector& b = system.b[k];
        const Vector residual = residual_of(a, x, b);
        const Fit fit = equations.fit(x, b, residual, tolerance);
        Event verdict("verdict");
        verdict.number("relative_residual", fit.relative).number("scaled_residual", fit.scaled);
        verdict.number("backward_error", ratio(largest_of(residual), a_norm * largest_of(x) + largest_of(b)));
        bool solved = fit.scaled <= tolerance;
        if (const std::optional<PetscReal> error = endings[k].error; error && fit.is_final) {
            const int digits = *error < 0.1 ? static_cast<int>(-std::log10(std::max(3 * *error, 1e-15))) : 0;
            verdict.number("correct_digits", digits);
            solved = solved || digits > 0;
        }
        bool good = solved;
        if (!good && rows != cols && std::isfinite(fit.relative)) {
            const PetscReal slope = least_squares_error(a, residual, x);
            verdict.number("least_squares_error", slope);
            good = slope <= tolerance && endings[k].converged;
        }
        verdict.text("status", solved ? "solved" : good ? "least_squares" : "not_solved").send();
        all_good = all_good && good;
    }
    return all_good;
}

} // namespace ranks
