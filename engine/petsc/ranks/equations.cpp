#include "equations.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

namespace ranks {
namespace {

constexpr PetscReal unit_roundoff = std::numeric_limits<PetscReal>::epsilon() / 2;
constexpr PetscReal tiny = std::numeric_limits<PetscReal>::min();
constexpr PetscReal local_slack = 100;

/// This rank's part of a vector.
class Values {
public:
    explicit Values(Vec vector) : vector_(vector) {
        check(VecGetLocalSize(vector, &size_));
        check(VecGetArray(vector, &values_));
    }
    Values(const Values&) = delete;
    Values& operator=(const Values&) = delete;
    ~Values() { check(VecRestoreArray(vector_, &values_)); }

    [[nodiscard]] PetscInt size() const { return size_; }
    PetscScalar& operator[](PetscInt i) const { return values_[i]; }
    [[nodiscard]] PetscReal magnitude(PetscInt i) const { return std::abs(values_[i]); }

private:
    Vec vector_;
    PetscInt size_ = 0;
    PetscScalar* values_ = nullptr;
};

template <std::size_t count>
void over_all_ranks(std::array<PetscReal, count>& values, MPI_Op operation) {
    check(MPI_Allreduce(MPI_IN_PLACE, values.data(), count, MPI_DOUBLE, operation, PETSC_COMM_WORLD));
}

bool has_type(Mat a, const char* type) {
    PetscBool same = PETSC_FALSE;
    check(PetscObjectTypeCompare(reinterpret_cast<PetscObject>(a), type, &same));
    return same == PETSC_TRUE;
}

void take_magnitudes(Mat a) {
    std::array<Mat, 2> blocks{a, nullptr};
    check(has_type(a, MATMPIAIJ) ? MatMPIAIJGetSeqAIJ(a, blocks.data(), &blocks[1], nullptr) : 0);
    for (Mat block : blocks) {
        if (block != nullptr) {
            MatInfo info;
            PetscScalar* values = nullptr;
            check(MatGetInfo(block, MAT_LOCAL, &info));
            check(MatSeqAIJGetArray(block, &values));
            std::transform(values, values + static_cast<std::size_t>(info.nz_used), values,
                           [](PetscScalar value) { return std::abs(value); });
            check(MatSeqAIJRestoreArray(block, &values));
        }
    }
}

bool is_overwhelming(PetscReal diagonal, PetscReal size) {
    return diagonal > 1e3 * (size - diagonal);
}

/// From the squared norms of r, b and the terms, with the rows in one scaling.
struct Figure {
    PetscReal relative;
    bool is_rounding;

    Figure(PetscReal residual, PetscReal rhs, PetscReal terms) {
        const PetscReal believed = std::max(std::sqrt(residual), unit_roundoff / 2 * std::sqrt(terms));
        relative = believed == 0 ? 0 : believed / std::sqrt(rhs);
        is_rounding = std::sqrt(residual) <= 16 * unit_roundoff * std::sqrt(terms);
    }
};

} // namespace

Equations::Equations(const System& system, const std::string& matrix_file)
    : sizes_(vector_like(system.b.front())) {
    if (has_type(system.a, MATMPIAIJ) || has_type(system.a, MATSEQAIJ)) {
        check(MatDuplicate(system.a, MAT_COPY_VALUES, magnitudes_.place()));
    } else {
        magnitudes_ = load_plain_matrix(matrix_file, system.x.front(), system.b.front());
    }
    PetscInt rows = 0;
    PetscInt cols = 0;
    check(MatGetSize(magnitudes_, &rows, &cols));
    if (rows == cols) {
        diagonal_ = vector_like(sizes_);
        check(MatGetDiagonal(magnitudes_, diagonal_));
    }
    take_magnitudes(magnitudes_);
    const Vector ones = vector_like(system.x.front());
    check(VecSet(ones, 1));
    check(MatMult(magnitudes_, ones, sizes_));

    const Vector zeros = vector_like(sizes_);
    check(VecSet(zeros, 0));
    const Values sizes(sizes_);
    const Values diagonal(is_square() ? diagonal_ : zeros);
    std::array<PetscReal, 3> least{std::numeric_limits<PetscReal>::max(), 0, 1}; // The second is negated.
    std::array<PetscReal, 2> usual{};
    for (PetscInt i = 0; i < sizes.size(); ++i) {
        const PetscReal size = sizes.magnitude(i);
        const PetscReal own = diagonal.magnitude(i);
        if (size > 0) {
            least = {std::min(least[0], size), std::min(least[1], -size),
                     std::min(least[2], own > 0 ? own / size : 1)};
        }
        if (own > 0 && !is_overwhelming(own, size)) {
            usual = {usual[0] + size, usual[1] + 1};
        }
    }
    over_all_ranks(least, MPI_MIN);
    over_all_ranks(usual, MPI_SUM);
    spread_ = std::max(-least[1] / least[0], 1.0);
    weakest_diagonal_ = least[2];
    usual_size_ = usual[1] > 0 ? usual[0] / usual[1] : std::numeric_limits<PetscReal>::infinity();
}

Vector Equations::terms_of(Vec x, Vec b) const {
    const Vector sizes_of_x = vector_like(x);
    Vector terms = vector_like(b);
    check(VecCopy(x, sizes_of_x));
    check(VecAbs(sizes_of_x));
    check(VecCopy(b, terms));
    check(VecAbs(terms));
    check(MatMultAdd(magnitudes_, sizes_of_x, terms, terms));
    return terms;
}

Fit Equations::fit(Vec x, Vec b, Vec residual, PetscReal tolerance) const {
    const PetscReal r_norm = norm_of(residual);
    const PetscReal b_norm = norm_of(b);
    if (!std::isfinite(r_norm + norm_of(x))) { // An empty column would hide an x that is not finite.
        const PetscReal infinity = std::numeric_limits<PetscReal>::infinity();
        return {infinity, infinity, infinity, false, false};
    }
    const Vector all_terms = terms_of(x, b);
    const Values terms(all_terms);
    const Values sizes(sizes_);
    const Values loads(b);
    const Values residuals(residual);
    std::array<PetscReal, 2> most{tiny, 0}; // The largest terms, and whether a row of zeros has a load.
    for (PetscInt i = 0; i < sizes.size(); ++i) {
        const bool empty = sizes.magnitude(i) == 0;
        most[empty ? 1 : 0] =
            std::max(most[empty ? 1 : 0], terms.magnitude(i) / (empty ? 1 : sizes.magnitude(i)));
    }
    over_all_ranks(most, MPI_MAX);
    const PetscReal least_share =
        std::max(tolerance, 1e-8) / local_slack * std::clamp(100 * weakest_diagonal_, 1e-16, 1.0);
    std::array<PetscReal, 6> squares{};
    for (PetscInt i = 0; i < sizes.size(); ++i) {
        const PetscReal size = std::max(sizes.magnitude(i), tiny);
        const std::array row{residuals.magnitude(i) / size / most[0], loads.magnitude(i) / size / most[0],
                             terms.magnitude(i) / size / most[0]};
        for (std::size_t k = 0; k < row.size(); ++k) {
            const PetscReal by_terms = row[k] / std::max(row[2], least_share);
            squares[k] += row[k] * row[k];
            squares[3 + k] += by_terms * by_terms;
        }
    }
    over_all_ranks(squares, MPI_SUM);
    const PetscReal relative = r_norm == 0 ? 0 : r_norm / b_norm;
    if (most[1] > 0) {
        return {relative, 1, 1, false, false};
    }
    const Figure by_size(squares[0], squares[1], squares[2]);
    const Figure by_terms(squares[3], squares[4], squares[5]);
    const bool in_norm = by_size.relative <= tolerance || by_size.is_rounding;
    return {relative, by_size.relative, std::max(by_size.relative, by_terms.relative / local_slack),
            in_norm && (by_terms.relative <= tolerance * local_slack || by_terms.is_rounding), in_norm};
}

PetscReal Equations::row_scaled(Vec residual, Vec b) const {
    const Vector scales = row_scales();
    const Vector scaled = vector_like(b);
    check(VecPointwiseMult(scaled, scales, residual));
    const PetscReal part = norm_of(scaled);
    check(VecPointwiseMult(scaled, scales, b));
    return part / norm_of(scaled);
}

void Equations::drop_rounding(Vec x, Vec b, Vec residual) const {
    const Vector all_terms = terms_of(x, b);
    const Values terms(all_terms);
    const Values residuals(residual);
    for (PetscInt i = 0; i < terms.size(); ++i) {
        residuals[i] = residuals.magnitude(i) <= 4 * unit_roundoff * terms.magnitude(i) ? 0 : residuals[i];
    }
}

void Equations::settle_penalties(Vec x, Vec residual) const {
    const Values unknowns(x);
    const Values residuals(residual);
    const Values sizes(sizes_);
    const Values diagonal(diagonal_);
    for (PetscInt i = 0; i < sizes.size(); ++i) {
        if (is_overwhelming(diagonal.magnitude(i), sizes.magnitude(i)) &&
            diagonal.magnitude(i) > 50 * usual_size_) {
            unknowns[i] += residuals[i] / diagonal[i];
        }
    }
}

Vector Equations::rounding_probe(Vec x, Vec b) const {
    Vector probe = terms_of(x, b);
    const Values values(probe);
    const Values unknowns(x);
    const Values diagonal(diagonal_);
    for (PetscInt i = 0; i < values.size(); ++i) {
        const PetscScalar push = diagonal[i] * unknowns[i];
        values[i] *= unit_roundoff * (std::abs(push) > 0 ? push / std::abs(push) : 1);
    }
    return probe;
}

Vector Equations::row_scales() const {
    Vector scales = vector_like(sizes_);
    const Values values(scales);
    const Values sizes(sizes_);
    for (PetscInt i = 0; i < sizes.size(); ++i) {
        values[i] = sizes.magnitude(i) > 0
                        ? std::ldexp(1.0, -std::clamp(std::ilogb(sizes.magnitude(i)), -1000, 1000))
                        : 1;
    }
    return scales;
}

} // namespace ranks
