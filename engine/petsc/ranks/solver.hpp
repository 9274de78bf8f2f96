#pragma once

#include "equations.hpp"

#include <optional>
#include <petscksp.h>
#include <tuple>

namespace ranks {

/// A convergence test, its context and what frees that. Their types differ between PETSc's releases.
template <class... Parts>
std::tuple<Parts...> convergence_test_for(PetscErrorCode (*set)(KSP, Parts...));

struct Ending {
    bool converged = false;           ///< By KSP's own account.
    std::optional<PetscReal> error{}; ///< The largest in x, over the largest unknown.
};

/// A KSP as the options describe it, which streams its residuals.
class Solver {
public:
    /// It stops early once `stop_file` exists, if that has a name. With `takes_truth`, it takes the true
    /// residual at growing intervals.
    Solver(Mat a, const Equations& equations, std::string stop_file, bool takes_truth);
    Solver(const Solver&) = delete;
    Solver& operator=(const Solver&) = delete;
    ~Solver();

    /// Improves x. While KSP believes that it has converged and the scaled residual is beyond -ksp_rtol, it
    /// is started again on the true residual. With `estimates`, an x that rounding holds gets an error too.
    Ending solve(std::size_t column, Vec b, Vec x, bool estimates);

    [[nodiscard]] PetscReal tolerance() const { return tolerance_; }
    [[nodiscard]] bool was_stopped() const { return stopped_; }

private:
    static PetscErrorCode on_iteration(KSP ksp, PetscInt iteration, PetscReal norm, void* self);
    static PetscErrorCode has_ended(KSP ksp, PetscInt iteration, PetscReal norm, KSPConvergedReason* reason,
                                    void* self);
    void record(PetscInt iteration, PetscReal norm);
    void look_for_stop();
    void set_up();
    /// On any rank.
    [[nodiscard]] PCFailedReason preconditioner_failure() const;
    [[nodiscard]] bool is_among(std::initializer_list<const char*> types) const;
    /// Leaves b - A x in `residual`.
    Fit fit_of(Vec b, Vec x, Vec residual) const;
    /// Solves A y = `rhs` from zero, and overwrites `rhs`.
    KSPConvergedReason solve_once(Vec rhs, Vec y, PetscReal reduction, PetscInt limit);
    void begin(std::size_t column, Vec b);
    /// What rounding leaves in x, over its largest unknown. It overwrites `error`.
    std::optional<PetscReal> estimate_error(Vec b, Vec x, Vec error);
    void send_end(KSPConvergedReason reason, PetscInt iterations, int restarts, PetscReal residual) const;
    void scale_rows_if_needed();
    [[nodiscard]] bool shows_row_scaled() const { return equations_.spread() > 32 && !is_among({KSPLSQR}); }
    [[nodiscard]] double seconds() const { return MPI_Wtime() - start_ - seconds_aside_; }

    Mat a_;
    const Equations& equations_;
    Vector row_scales_; ///< Null unless `a_` was scaled by them.
    Owned<KSP, KSPDestroy> ksp_;
    decltype(convergence_test_for(KSPSetConvergenceTest)) usual_test_{};
    std::string stop_file_;
    bool takes_truth_;
    bool set_up_failed_ = false;
    bool stopped_ = false;
    PetscReal tolerance_ = 0;
    PetscInt limit_ = 0;

    // Of the right-hand side at hand.
    std::size_t column_ = 0;
    Vec b_ = nullptr;
    bool records_ = true;
    double start_ = 0;
    double seconds_aside_ = 0;
    PetscInt steps_ = 0;
    PetscInt next_truth_ = 0;
    PetscInt next_look_ = 0;

    // Of one call of KSPSolve.
    PetscReal unit_ = 1;
    PetscReal to_relative_ = 0;
    PetscInt last_iteration_ = 0;
};

} // namespace ranks
