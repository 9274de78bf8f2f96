#include "engine/operations/petsc_options.hpp"

#include "engine/storage/bsr.hpp"

namespace sparsescope {
namespace {

struct Counterpart {
    std::string options;
    std::string caveat{};
};

void add_counterpart(Snippet& snippet, const Counterpart& part) {
    snippet.code += (snippet.code.empty() || part.options.empty() ? "" : " ") + part.options;
    if (!part.caveat.empty()) {
        snippet.caveats.push_back(part.caveat);
    }
}

std::string factor_options(std::string_view kind, std::string_view library) {
    return fmt::format("-pc_type {} -pc_factor_mat_solver_type {}", kind, library);
}

Counterpart method_counterpart(const SolveRequest& settings) {
    switch (settings.solver.method) {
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
                            row_for(methods(), settings.solver.method).name, settings.restart),
                settings.solver.method == Method::fgmres && settings.inner_steps > 0
                    ? "The inner steps are left out."
                    : ""};
    case Method::lsmr:
        return {"-ksp_type lsqr", "PETSc has no LSMR. LSQR searches the same space."};
    case Method::qr:
        return {"-ksp_type lsqr",
                "Options alone do not give PETSc a sparse QR for least squares, so this iterates by LSQR."};
    default:
        return {"-ksp_type preonly"};
    }
}

Counterpart serial_factor(Method method) {
    const std::string suitesparse = "This needs a PETSc that was built with SuiteSparse.";
    switch (method) {
    case Method::cholesky:
        return {factor_options("cholesky", "cholmod"), suitesparse};
    case Method::ldl:
        return {factor_options("cholesky", "mumps"),
                "This needs MUMPS, which also searches for pivots where our LDL' does not."};
    case Method::lu:
        return {factor_options("lu", "umfpack"), suitesparse};
    case Method::mumps:
        return {factor_options("lu", "mumps")};
    case Method::qr:
        return {"-pc_type none"};
    case Method::triangular:
        return {"-pc_type lu -pc_factor_mat_ordering_type natural",
                "PETSc has no plain substitution. LU in the natural order adds no fill to a triangle."};
    default:
        return {fmt::format("-mat_type dense -pc_type {}",
                            row_for(methods(), method).name.substr(std::string_view("dense-").size()))};
    }
}

Counterpart parallel_factor(Method method, const Facts* facts) {
    const bool wants_symmetry = is_cholesky(method) || method == Method::ldl;
    // MUMPS has no Hermitian factor.
    const bool symmetric =
        (wants_symmetry || method == Method::mumps) && (facts != nullptr ? facts->symmetric : wants_symmetry);
    return {factor_options(symmetric ? "cholesky" : "lu", "mumps"),
            method == Method::mumps
                ? ""
                : fmt::format("On the ranks, MUMPS's sparse {} stands in for {}.", symmetric ? "LDL'" : "LU",
                              row_for(methods(), method).title)};
}

/// `ranks` is 0 for a program of one process.
Counterpart incomplete_counterpart(const FactorSettings& factor, int ranks) {
    const std::string_view kind = factor.is_cholesky() ? "icc" : "ilu";
    const std::string blocks = !factor.has_blocks()
                                   ? ""
                                   : fmt::format("-mat_type {} -mat_block_size {} ",
                                                 factor.is_cholesky() ? "sbaij" : "baij", factor.block);
    if (ranks == 0) {
        return {fmt::format("{}-pc_type {} -pc_factor_levels 0", blocks, kind),
                "The incomplete factor is for one process. On several, put it inside -pc_type bjacobi."};
    }
    return {fmt::format("{}-pc_type bjacobi -sub_pc_type {} -sub_pc_factor_levels 0", blocks, kind),
            ranks == 1 ? ""
                       : fmt::format("Each rank takes {} of its own diagonal block, and drops the entries "
                                     "that join it to the others.",
                                     row_for(preconditioners(), factor.kind).title)};
}

Counterpart preconditioner_counterpart(const FactorSettings& factor, int ranks) {
    const std::string blocks = factor.block > 1 ? fmt::format(" -mat_block_size {}", factor.block) : "";
    switch (factor.kind) {
    case Preconditioner::automatic:
    case Preconditioner::none:
        return {"-pc_type none"};
    case Preconditioner::jacobi:
        return {"-pc_type jacobi"};
    case Preconditioner::block_jacobi:
        return {"-pc_type pbjacobi" + blocks};
    case Preconditioner::chebyshev:
        return {fmt::format("-pc_type ksp -ksp_ksp_type chebyshev -ksp_ksp_max_it {} -ksp_ksp_norm_type none "
                            "-ksp_pc_type jacobi",
                            factor.degree + 1),
                "PETSc estimates its own interval for the polynomial."};
    case Preconditioner::gamg:
        return {"-pc_type gamg" + blocks};
    case Preconditioner::boomeramg:
        return {"-pc_type hypre -pc_hypre_type boomeramg" + blocks};
    default:
        return incomplete_counterpart(factor, ranks);
    }
}

/// PETSc takes only blocks that divide the rows.
FactorSettings with_blocks(const SolveRequest& settings, const Matrix* matrix) {
    FactorSettings factor{settings.solver.preconditioner, settings.options.shift,
                          settings.options.block.value_or(0), settings.options.degree};
    if (!factor.has_blocks() && !needs_petsc(factor.kind)) {
        factor.block = 0;
    } else if (matrix == nullptr && factor.has_blocks() && factor.block == 0) {
        refuse("A matrix that is not loaded needs its block size given.");
    } else if (matrix != nullptr && factor.has_blocks()) {
        factor = settings.options.settle(factor.kind, matrix->pattern());
    } else if (matrix != nullptr && factor.block == 0) {
        const Index natural = natural_block_size(matrix->pattern());
        factor.block = matrix->rows() % natural == 0 ? natural : 0;
    }
    if (matrix != nullptr && factor.block > 0 && matrix->rows() % factor.block != 0) {
        refuse("PETSc needs a block size that divides the {}, and {} does not.",
               format_count(matrix->rows(), "row", "rows"), factor.block);
    }
    return factor;
}

} // namespace

std::vector<PetscOption> parse_petsc_options(std::string_view text) {
    std::vector<PetscOption> options;
    bool takes_value = false;
    for (const std::string& word : split_words(text)) {
        const bool is_name =
            word.size() > 1 && word[0] == '-' && std::isalpha(static_cast<unsigned char>(word[1])) != 0;
        if (word.find_first_of(is_name ? "#\"\n\r\t =" : "#\"\n\r") != std::string::npos ||
            (!is_name && !takes_value)) {
            refuse("{} does not fit among PETSc's options. They look like: -pc_type asm -pc_asm_overlap 2.",
                   quote(word));
        }
        is_name ? options.push_back({word}) : void(options.back().value = word);
        takes_value = is_name;
    }
    return options;
}

std::optional<std::string> petsc_option(std::string_view text, std::string_view name) {
    std::optional<std::string> value;
    for (const PetscOption& option : parse_petsc_options(text)) {
        value = lower_case(option.name) == name ? option.value : value;
    }
    return value;
}

bool chooses_solver(std::string_view text) {
    return petsc_option(text, "-ksp_type") || petsc_option(text, "-pc_type");
}

bool changes_preconditioner(std::string_view text) {
    constexpr std::array names{"-pc_type", "-sub_pc_type", "-sub_pc_factor_levels", "-pc_hypre_type",
                               "-pc_factor_mat_solver_type"};
    return std::ranges::any_of(names,
                               [text](const char* name) { return petsc_option(text, name).has_value(); });
}

void check_petsc_options(const SolveRequest& request) {
    if (!trim(request.petsc_options).empty() && !request.execution.is_on_ranks()) {
        refuse("PETSc's options are only for MPI ranks. Add --device mpi.");
    }
    if (const auto given = petsc_option(request.petsc_options, "-ksp_rtol");
        given && parse_setting(*given, "-ksp_rtol", 0, 1) != request.tolerance) {
        refuse("-ksp_rtol is {}, but the tolerance (--tol), which decides what counts as solved, is {}. Set "
               "that instead.",
               *given, request.tolerance);
    }
}

std::string as_options_file(std::string_view text) {
    std::string lines;
    for (const auto& [name, value] : parse_petsc_options(text)) {
        const std::string_view mark = value.find_first_of(" \t") == std::string::npos ? "" : "\"";
        lines += fmt::format("{0}{1}{2}{3}{2}\n", name, value.empty() ? "" : " ", mark, value);
    }
    return lines;
}

Snippet serial_petsc_options(const SolveRequest& settings) {
    const Method method = settings.solver.method;
    Snippet snippet;
    add_counterpart(snippet, method_counterpart(settings));
    add_counterpart(snippet, is_direct(method)
                                 ? serial_factor(method)
                                 : preconditioner_counterpart({settings.solver.preconditioner,
                                                               {},
                                                               settings.options.block.value_or(1),
                                                               settings.options.degree},
                                                              0));
    if (!is_direct(method) || method == Method::qr) {
        add_counterpart(snippet, {fmt::format("-ksp_rtol {} -ksp_max_it {}", settings.tolerance,
                                              settings.max_iterations)});
    }
    return snippet;
}

Snippet parallel_petsc_options(const SolveRequest& settings, const Matrix* matrix, const Facts* facts) {
    SolveRequest ours = settings;
    Method& method = ours.solver.method;
    method = method == Method::dense_qr ? Method::qr : method;
    Snippet snippet;
    // The settings that go with our choice may not go with the user's.
    if (!petsc_option(settings.petsc_options, "-ksp_type")) {
        add_counterpart(snippet, method_counterpart(ours));
    }
    if (!petsc_option(settings.petsc_options, "-pc_type")) {
        const Counterpart part =
            is_direct(method) && method != Method::qr
                ? parallel_factor(method, facts)
                : preconditioner_counterpart(with_blocks(ours, matrix), settings.execution.rank_count());
        add_counterpart(snippet,
                        {part.options, changes_preconditioner(settings.petsc_options) ? "" : part.caveat});
    }
    add_counterpart(snippet, {fmt::format("-ksp_max_it {}", settings.max_iterations)});
    add_counterpart(
        snippet,
        {std::string(trim(settings.petsc_options)),
         settings.options.shift ? "The shift is left out: PETSc's is not relative to the diagonal." : ""});
    add_counterpart(snippet, {fmt::format("-ksp_rtol {}", settings.tolerance)});
    return snippet;
}

} // namespace sparsescope
