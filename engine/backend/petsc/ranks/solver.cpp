#include "solver.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <filesystem>
#include <utility>

namespace ranks {

Solver::Solver(Mat a, std::string stop_file, bool takes_truth)
    : a_(a), stop_file_(std::move(stop_file)), takes_truth_(takes_truth) {
    const double start = MPI_Wtime();
    PetscBool workspace_is_set = PETSC_FALSE;
    check(PetscOptionsHasName(nullptr, nullptr, "-mat_mumps_icntl_14", &workspace_is_set));
    set_up();
    // Pivoting can outgrow MUMPS's estimate of its workspace. This is the margin, in per cent.
    for (const char* margin : {"100", "400", "1600"}) {
        if (workspace_is_set == PETSC_FALSE && preconditioner_failure() == PC_FACTOR_OUTMEMORY) {
            check(PetscOptionsSetValue(nullptr, "-mat_mumps_icntl_14", margin));
            set_up();
        }
    }
    set_up_failed_ = preconditioner_failure() != PC_NOERROR;
    Event("ready").number("seconds", MPI_Wtime() - start).send();

    // Not every method can give its x in the middle of a solve.
    takes_truth_ = takes_truth_ && is_among({KSPCG, KSPMINRES, KSPBCGS, KSPGMRES, KSPFGMRES, KSPLSQR});
    if (!is_among({KSPPREONLY})) {
        check(KSPMonitorSet(ksp_, on_iteration, this, nullptr));
    }
    auto& [test, context, destroy] = usual_test_;
    check(KSPGetAndClearConvergenceTest(ksp_, &test, &context, &destroy));
    check(KSPSetConvergenceTest(ksp_, has_ended, this, nullptr));
}

// The KSP gets its own test back, and frees it.
Solver::~Solver() {
    const auto& [test, context, destroy] = usual_test_;
    check(KSPSetConvergenceTest(ksp_, test, context, destroy));
}

void Solver::set_up() {
    ksp_ = {};
    check(KSPCreate(PETSC_COMM_WORLD, ksp_.place()));
    check(KSPSetOperators(ksp_, a_, a_));
    check(KSPSetTolerances(ksp_, 1e-8, PETSC_DEFAULT, PETSC_DEFAULT, PETSC_DEFAULT));
    check(KSPSetFromOptions(ksp_), Fault::input);
    check(KSPSetErrorIfNotConverged(ksp_, PETSC_FALSE)); // That is a result, and x is still wanted.
    check(KSPGetTolerances(ksp_, &tolerance_, nullptr, nullptr, &limit_));
    PC pc = nullptr;
    check(KSPGetPC(ksp_, &pc));
    KSPType method = nullptr;
    PCType preconditioner = nullptr;
    check(KSPGetType(ksp_, &method));
    check(PCGetType(pc, &preconditioner));
    Event("chosen").text("ksp", method).text("pc", preconditioner).send();
    // One rank's block can fail at once, and its abort must not end the first rank before that is said.
    check(MPI_Barrier(PETSC_COMM_WORLD));

    check(KSPSetUp(ksp_));
    check(KSPSetUpOnBlocks(ksp_));
}

// A zero pivot is known only to the rank that met it, which would leave KSPSolve while the others wait there.
PCFailedReason Solver::preconditioner_failure() const {
    PC pc = nullptr;
    PCFailedReason own = PC_NOERROR;
    check(KSPGetPC(ksp_, &pc));
    check(PCGetFailedReason(pc, &own));
    int any = own == PC_SETUP_ERROR ? PC_FACTOR_OTHER : own;
    check(MPI_Allreduce(MPI_IN_PLACE, &any, 1, MPI_INT, MPI_MAX, PETSC_COMM_WORLD));
    return static_cast<PCFailedReason>(any);
}

bool Solver::is_among(std::initializer_list<const char*> types) const {
    KSPType type = nullptr;
    check(KSPGetType(ksp_, &type));
    return std::count(types.begin(), types.end(), std::string(type)) > 0;
}

PetscReal Solver::residual_of(Vec b, Vec x, Vec residual) const {
    check(MatMult(a_, x, residual));
    check(VecAYPX(residual, -1, b));
    return norm_of(residual) / b_norm_;
}

void Solver::solve(std::size_t column, Vec b, Vec x) {
    column_ = column;
    start_ = MPI_Wtime();
    seconds_aside_ = 0;
    steps_ = 0;
    next_truth_ = next_look_ = 1;
    b_norm_ = norm_of(b);
    if (!std::isfinite(b_norm_)) {
        fail(Fault::input, "The right-hand side, or the matrix that it was made from, is not finite.");
    }
    const Vector residual = vector_like(b);
    const Vector next = vector_like(x);
    check(b_norm_ == 0 ? VecSet(x, 0) : 0);
    PetscReal reached = b_norm_ == 0 ? 0 : residual_of(b, x, residual);
    Event("start").number("column", column).number("residual", reached).queue();

    KSPConvergedReason reason = set_up_failed_ ? KSP_DIVERGED_PC_FAILED : KSP_CONVERGED_RTOL;
    PetscInt iterations = 0;
    int rounds = 0;
    for (bool gains = true; gains && reason > 0 && reached > tolerance_ && iterations < limit_ && !stopped_;
         ++rounds) {
        const PetscReal aim = rounds == 0 ? 1 : 0.1; // So as not to miss by a hair again.
        check(KSPSetTolerances(ksp_, aim * tolerance_ / reached, PETSC_DEFAULT, PETSC_DEFAULT,
                               limit_ - iterations));
        to_relative_ = reached;
        last_iteration_ = -1;
        unit_ = unit_for(residual);
        check(VecScale(residual, 1 / unit_));
        check(VecSet(next, 0));
        check(KSPSolve(ksp_, residual, next));
        PetscInt taken = 0;
        check(KSPGetIterationNumber(ksp_, &taken));
        check(KSPGetConvergedReason(ksp_, &reason));
        iterations += taken;

        check(VecAYPX(next, unit_, x));
        const PetscReal now = residual_of(b, next, residual);
        gains = now < reached / 2;
        if (rounds == 0 ? std::isfinite(now) : now < reached) {
            check(VecCopy(next, x));
            reached = now;
        }
        if (is_among({KSPPREONLY})) {
            Event("step")
                .number("column", column)
                .number("residual", reached)
                .number("seconds", seconds())
                .queue();
        }
    }
    Event end("end");
    end.text("reason", KSPConvergedReasons[reason])
        .text("pc_failure", PCFailedReasons[preconditioner_failure()]);
    end.number("iterations", iterations).number("restarts", std::max(rounds - 1, 0));
    end.number("residual", reached).number("tolerance", tolerance_);
    end.number("seconds", seconds()).number("seconds_aside", seconds_aside_).send();
}

PetscErrorCode Solver::on_iteration(KSP /*ksp*/, PetscInt iteration, PetscReal norm, void* self) {
    static_cast<Solver*>(self)->record(iteration, norm);
    return {};
}

PetscErrorCode Solver::has_ended(KSP ksp, PetscInt iteration, PetscReal norm, KSPConvergedReason* reason,
                                 void* self) {
    const Solver& solver = *static_cast<Solver*>(self);
    const auto& [test, context, destroy] = solver.usual_test_;
    const PetscErrorCode code = test(ksp, iteration, norm, reason, context);
    *reason = solver.stopped_ && *reason == KSP_CONVERGED_ITERATING ? KSP_DIVERGED_ITS : *reason;
    return code;
}

void Solver::record(PetscInt iteration, PetscReal norm) {
    if (std::exchange(last_iteration_, iteration) == iteration) {
        return; // GMRES reports again when it restarts.
    }
    if (iteration == 0) {
        to_relative_ /= norm;
        return;
    }
    Event step("step");
    step.number("column", column_).number("residual", norm * to_relative_).number("seconds", seconds());
    if (++steps_ == next_truth_ && takes_truth_) {
        const double before = MPI_Wtime();
        Vector truth;
        check(KSPBuildResidual(ksp_, nullptr, nullptr, truth.place()));
        step.number("true_residual", unit_ * norm_of(truth) / b_norm_);
        next_truth_ += 1 + steps_ / 2;
        seconds_aside_ += MPI_Wtime() - before;
    }
    step.queue();
    if (steps_ == next_look_) {
        look_for_stop();
    }
}

// The ranks must agree on it, which costs a broadcast. So the first one plans the next for about 25 ms later.
void Solver::look_for_stop() {
    std::array<int, 2> word{};
    if (is_first_rank()) {
        std::fflush(stdout);
        std::error_code ignored;
        word = {!stop_file_.empty() && std::filesystem::exists(stop_file_, ignored) ? 1 : 0,
                static_cast<int>(std::clamp(0.025 * static_cast<double>(steps_) / seconds(), 1.0, 1000.0))};
    }
    check(MPI_Bcast(word.data(), 2, MPI_INT, 0, PETSC_COMM_WORLD));
    next_look_ += word[1];
    stopped_ = word[0] == 1;
}

} // namespace ranks
