#include "engine/diagnosis/snippets.hpp"

namespace sparsescope {
namespace {

struct Counterpart {
    std::string options;
    std::string_view caveat{};
};

Counterpart method_of(const SolveRequest& settings) {
    const auto factor = [](std::string_view kind, std::string_view library) {
        return fmt::format("-ksp_type preonly -pc_type {} -pc_factor_mat_solver_type {}", kind, library);
    };
    switch (settings.recipe.method) {
    case Method::cg:
        return {"-ksp_type cg -ksp_norm_type unpreconditioned"};
    case Method::cocg:
        return {"-ksp_type cg -ksp_cg_type symmetric -ksp_norm_type unpreconditioned"};
    case Method::minres:
        return {"-ksp_type minres", "PETSc's MINRES stops on the preconditioned residual, not the true one."};
    case Method::bicgstab:
        return {"-ksp_type bcgs -ksp_pc_side right"};
    case Method::gmres:
    case Method::fgmres:
        return {fmt::format("-ksp_type {} -ksp_gmres_restart {} -ksp_pc_side right",
                            row_for(methods(), settings.recipe.method).name, settings.restart)};
    case Method::lsmr:
        return {"-ksp_type lsqr", "PETSc has no LSMR. LSQR searches the same space."};
    case Method::cholesky:
        return {factor("cholesky", "cholmod"), "This needs a PETSc that was built with SuiteSparse."};
    case Method::ldl:
        return {factor("cholesky", "mumps"),
                "This needs MUMPS, which also searches for pivots where our LDL' does not."};
    case Method::lu:
        return {factor("lu", "umfpack"), "This needs a PETSc that was built with SuiteSparse."};
    case Method::qr:
        return {fmt::format("-ksp_type lsqr -pc_type none -ksp_rtol {}", settings.tolerance),
                "Options alone do not give PETSc a sparse QR for least squares, so this iterates by LSQR."};
    case Method::triangular:
        return {"-ksp_type preonly -pc_type lu -pc_factor_mat_ordering_type natural",
                "PETSc has no plain substitution. LU in the natural order adds no fill to a triangle."};
    default:
        return {fmt::format(
            "-mat_type dense -ksp_type preonly -pc_type {}",
            row_for(methods(), settings.recipe.method).name.substr(std::string_view("dense-").size()))};
    }
}

Counterpart preconditioner_of(const SolveRequest& settings) {
    const int block = settings.options.block.value_or(1);
    const std::string icc = "-pc_type icc -pc_factor_levels 0";
    const std::string ilu = "-pc_type ilu -pc_factor_levels 0";
    constexpr std::string_view one_process =
        "The incomplete factor is for one process. On several, put it inside -pc_type bjacobi.";
    switch (settings.recipe.preconditioner) {
    case Preconditioner::jacobi:
        return {"-pc_type jacobi"};
    case Preconditioner::block_jacobi:
        return {fmt::format("-pc_type pbjacobi -mat_block_size {}", block)};
    case Preconditioner::chebyshev:
        return {fmt::format("-pc_type ksp -ksp_ksp_type chebyshev -ksp_ksp_max_it {} -ksp_ksp_norm_type none "
                            "-ksp_pc_type jacobi",
                            settings.options.degree + 1),
                "PETSc estimates its own interval for the polynomial."};
    case Preconditioner::ic0:
        return {icc, one_process};
    case Preconditioner::ilu0:
        return {ilu, one_process};
    case Preconditioner::block_ic0:
        return {fmt::format("-mat_type sbaij -mat_block_size {} {}", block, icc), one_process};
    case Preconditioner::block_ilu0:
        return {fmt::format("-mat_type baij -mat_block_size {} {}", block, ilu), one_process};
    default:
        return {"-pc_type none"};
    }
}

Counterpart ordering_of(Ordering ordering) {
    if (ordering == Ordering::rcm || ordering == Ordering::amd || ordering == Ordering::nd) {
        return {fmt::format("-pc_factor_mat_ordering_type {}", row_for(orderings(), ordering).name),
                ordering == Ordering::nd ? "PETSc's nd is not METIS, and may fill more." : ""};
    }
    if (ordering == Ordering::btf) {
        return {"-pc_factor_nonzeros_along_diagonal",
                "PETSc has no block triangular ordering. It swaps rows to fill the diagonal."};
    }
    return {"", ordering == Ordering::colour
                    ? "PETSc's factors have no multicolour ordering, so it is left out."
                    : ""};
}

} // namespace

Snippet as_petsc_options(const RaceRun& run) {
    const SolveRequest& settings = run.settings;
    Snippet snippet;
    const auto add = [&](const Counterpart& part) {
        snippet.code += (snippet.code.empty() || part.options.empty() ? "" : " ") + part.options;
        if (!part.caveat.empty()) {
            snippet.caveats.emplace_back(part.caveat);
        }
    };
    add(method_of(settings));
    if (!is_direct(settings.recipe.method)) {
        add(preconditioner_of(settings));
        add({fmt::format("-ksp_rtol {} -ksp_max_it {}", settings.tolerance, settings.max_iterations)});
    }
    add(ordering_of(settings.arrangement.ordering));
    if (settings.arrangement.scaling != Scaling::none) {
        add({"", "PETSc has no option for this scaling. Scale the system yourself, by MatDiagonalScale."});
    }
    if (run.result.shift > 0) {
        add({"-pc_factor_shift_type positive_definite", "PETSc finds its own shift for the diagonal."});
    }
    if (run.result.run.device.gpu) {
        add({"", "Our run was on the GPU. For PETSc's, add -mat_type aijcusparse -vec_type cuda."});
    }
    if (settings.execution.precision == Precision::float32) {
        add({"", "Our run was in single precision. PETSc's precision is chosen when it is built."});
    }
    return snippet;
}

} // namespace sparsescope
