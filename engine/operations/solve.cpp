#include "engine/operations/solve.hpp"

#include "engine/core/numbering.hpp"
#include "engine/core/parallel.hpp"
#include "engine/operations/attempts.hpp"
#include "engine/operations/petsc_options.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

constexpr auto kernel_choices = std::to_array<Choice<VectorKernels>>({
    {VectorKernels::own, "own", "SparseScope", "Fused kernels that keep every scalar on the device."},
    {VectorKernels::cublas, "cublas", "cuBLAS", "The textbook loop, for GMRES and COCG on the GPU."},
});

void check_vectors(const Columns& vectors, std::string_view what, Index length, std::string_view one_line,
                   std::string_view lines) {
    for (std::size_t k = 0; k < vectors.size(); ++k) {
        const Vector& vector = vectors[k];
        if (vector.size() != length) {
            refuse("The {} has the wrong length: it has {}, and the matrix has {}.", what,
                   format_count(vector.size(), "value", "values"), format_count(length, one_line, lines));
        }
        if (std::isfinite(norm(vector))) {
            continue;
        }
        if (const Index i = first_non_finite(vector); i < vector.size()) {
            refuse("The {} has a value that is not a finite number: {} is {}.", what,
                   vectors.size() > 1 ? format_position(i, static_cast<Index>(k))
                                      : fmt::format("row {}", shown_index(i)),
                   format_value(vector[i]));
        }
        refuse("The {} is too large: its norm overflows double precision.", what);
    }
}

std::string why_needs_ranks(std::string_view title, Device device) {
    return device == Device::mpi ? "" : fmt::format("{} is PETSc's, and runs only on MPI ranks.", title);
}

template <class Id>
Parameter solver_parameter(Parameter::Description about, Id& field, std::span<const Choice<Id>> table,
                           const Device& device) {
    Parameter parameter = choice_parameter(about, field, table);
    parameter.why_ruled_out = [table, &device](std::string_view name) {
        const Choice<Id>& row = row_named(table, name, "choice");
        return needs_petsc(row.id) ? why_needs_ranks(row.title, device) : "";
    };
    return parameter;
}

void check_device(const SolveRequest& request) {
    const SolverType& solver = request.solver;
    if (solver.is_petscs() && !request.execution.is_on_ranks()) {
        const std::string_view title = needs_petsc(solver.method)
                                           ? row_for(methods(), solver.method).title
                                           : row_for(preconditioners(), solver.preconditioner).title;
        refuse("{} Add --device mpi.", why_needs_ranks(title, request.execution.device));
    }
    check_petsc_options(request);
}

Parameter petsc_options_parameter(SolveRequest& request) {
    Parameter parameter = text_parameter(
        {"petsc-options", "PETSc options",
         "Further options for the MPI ranks, such as \"-pc_type asm -ksp_view\". They override ours.", true},
        request.petsc_options);
    parameter.set = [keep = parameter.set](std::string_view text) {
        parse_petsc_options(text);
        keep(trim(text));
    };
    return only_if([&request] { return request.execution.is_on_ranks(); }, parameter);
}

void add_closing_notes(SolveResult& result, const SolveRequest& request, const Facts& facts) {
    RunRecord& run = result.run;
    for (const std::string& remark : result.remarks) {
        run.add_note(remark);
    }
    run.add_note(precision_note(facts, run.scalar.precision));
    if (request.kernels == VectorKernels::cublas && run.device.id() == "cpu") {
        run.add_note("cuBLAS needs the GPU, so the CPU's own kernels ran.");
    }
    if (result.restarts > 0) {
        run.add_note(
            fmt::format("The method was restarted {} from the true residual, taken in double precision.",
                        format_count(result.restarts, "time", "times")));
    }
    if (const auto good = std::ranges::count_if(result.answers, is_good, &Answer::status);
        good > 0 && !is_good(result.status)) {
        run.add_note(
            fmt::format("{} of the {} right-hand sides have a good answer.", good, result.answers.size()));
    }
    if (facts.rows > 0 && result.answers.size() == 1 && result.history.front().residual == 0 &&
        request.guess.empty()) {
        run.add_note("The right-hand side is zero, so x = 0 solves the system.");
    }
    if (facts.square() && facts.row_nnz.empty > 0) {
        run.add_note(fmt::format("The matrix is singular: it has {}.",
                                 format_count(facts.row_nnz.empty, "empty row", "empty rows")));
        if (!is_good(result.status) && result.status != Status::cancelled) {
            result.status = Status::singular;
        }
    }
}

} // namespace

std::string RhsOrigin::describe() const {
    return made_up ? name + " (made up, since no b was given)" : name;
}

std::pair<Vector, RhsOrigin> made_up_rhs(const Matrix& matrix, const Facts& facts) {
    Buffer<double> values(matrix.cols());
    parallel_for(matrix.cols(), [&](Index j) { values[j] = 1; });
    const Vector ones(std::move(values));
    if (const Vector b = reference_product(matrix, ones);
        Judge(matrix, facts, 1e-8).is_substantial(ones, b)) {
        return {b, {"A × ones", true}};
    }
    values = Buffer<double>(matrix.cols());
    parallel_for(matrix.cols(), [&](Index j) { values[j] = 1 + std::sin(j + 1.0) / 2; });
    return {reference_product(matrix, Vector(std::move(values))), {"A × (1 + sin(j) / 2)", true}};
}

RhsOrigin complete(SolveRequest& request, const Matrix& matrix, const Facts& facts) {
    check_device(request);
    RhsOrigin origin{request.rhs_name.empty() ? "As given" : request.rhs_name};
    if (request.rhs.empty()) {
        std::tie(request.rhs.emplace_back(), origin) = made_up_rhs(matrix, facts);
    }
    check_vectors(request.rhs, "right-hand side", matrix.rows(), "row", "rows");
    check_vectors(request.guess, "starting guess", matrix.cols(), "column", "columns");
    if (request.guess.size() == 1) {
        request.guess = Columns(request.rhs.size(), request.guess.front());
    }
    if (!request.guess.empty() && request.guess.size() != request.rhs.size()) {
        refuse("There are {} starting guesses for {}.", request.guess.size(),
               format_count(std::ssize(request.rhs), "right-hand side", "right-hand sides"));
    }
    if (std::ranges::any_of(request.guess, &Vector::is_complex) ||
        std::ranges::any_of(request.rhs, &Vector::is_complex)) {
        for (Vector& b : request.rhs) {
            b = b.is_complex() ? b : Vector(Buffer<Complex>(*b.as<Complex>()));
        }
    }
    if (request.kernels == VectorKernels::cublas && request.solver.method != Method::gmres &&
        request.solver.method != Method::cocg) {
        refuse("Only GMRES and COCG can run on cuBLAS's kernels. Choose one of them as the method.");
    }
    return origin;
}

Parameter tolerance_parameter(double& tolerance) {
    return number_parameter(
        {"tol", "Tolerance",
         "Solved means that |b - Ax| / |b| is at most this, with each row divided by its size."},
        tolerance, 1e-20, 0.5);
}

std::string Answer::title() const {
    return petsc && petsc->replaces_solver ? fmt::format("{} with {}", petsc->ksp, petsc->pc)
                                           : solver.title();
}

bool Answer::iterates() const {
    return petsc && !petsc->ksp.empty() ? petsc->ksp != "preonly" : !is_direct(solver.method);
}

Columns SolveResult::solutions() const {
    Columns columns;
    std::ranges::transform(answers, std::back_inserter(columns), &Answer::solution);
    return columns;
}

Parameters parameters(SolveRequest& request) {
    const SolverType& solver = request.solver;
    const auto iterates = [&solver] { return !is_direct(solver.method); };
    const auto is_among = [&solver](std::vector<Method> some) {
        return [&solver, some = std::move(some)] { return std::ranges::count(some, solver.method) > 0; };
    };
    const Parameters general{
        solver_parameter({"method", "Method", "A direct or an iterative method."}, request.solver.method,
                         methods(), request.execution.device),
        only_if([&solver] { return takes_preconditioner(solver.method); },
                solver_parameter(
                    {"precond", "Preconditioner", "What makes the system easier for an iterative method."},
                    request.solver.preconditioner, preconditioners(), request.execution.device)),
        tolerance_parameter(request.tolerance),
        ordering_parameter(request.preprocessing, true),
        scaling_parameter(request.preprocessing, true),
        only_if(iterates, whole_parameter({"max-iterations", "Iteration limit",
                                           "The most iterations for one method.", true},
                                          request.max_iterations, 1, 10'000'000))};
    const Parameters special{
        only_if(is_among({Method::automatic, Method::gmres, Method::fgmres}),
                whole_parameter({"restart", "GMRES restart",
                                 "Iterations between restarts. Each keeps one more vector.", true},
                                request.restart, 1, 1000)),
        only_if(is_among({Method::fgmres}),
                whole_parameter({"inner-steps", "Inner steps",
                                 "Flexible GMRES: minimal residual steps in each preconditioning.", true},
                                request.inner_steps, 0, 100)),
        only_if(is_among({Method::gmres, Method::cocg}),
                choice_parameter(
                    {"kernels", "Kernels", "What does the vector work of GMRES and COCG on the GPU.", true},
                    request.kernels, kernel_choices)),
        only_if([&solver] { return solver.preconditioner == Preconditioner::chebyshev; },
                whole_parameter({"degree", "Chebyshev degree",
                                 "The products in one application of the polynomial.", true},
                                request.options.degree, 1, 100))};
    return general + special + parameters(request.options, solver) +
           Parameters{petsc_options_parameter(request)};
}

Parameters parameters(Cluster& cluster) {
    return {
        text_parameter(
            {"launcher", "Launcher",
             "What starts the MPI ranks, with its arguments, such as \"srun -p short\". It is given -n and "
             "their number, unless {ranks} stands for that. No shell is involved."},
            cluster.launcher),
        text_parameter({"work-folder", "Work folder",
                        "A folder that the ranks share with this machine, under the same path."},
                       cluster.work_folder),
        text_parameter({"petsc-program", "Program",
                        "The sparsescope-petsc that the ranks run, if it is not the one built here."},
                       cluster.program)};
}

Parameter storage_parameter(SolveRequest& request) {
    std::optional<Storage>& storage = request.storage;
    return {{"storage", "Storage", "The format for the products, such as csr, sell or bsr:3."},
            Parameter::Kind::text,
            [&storage] { return storage ? storage_name(*storage) : "auto"; },
            [&storage](std::string_view text) {
                storage = lower_case(text) == "auto" ? std::nullopt : std::optional(parse_storage(text));
            }};
}

SolveResult solve(Engine& engine, const Matrix& matrix, const SolveRequest& request, const Monitor& monitor) {
    const Facts facts = engine.facts(matrix, monitor);
    require_finite(matrix, facts);
    SolveRequest whole = request;
    const RhsOrigin origin = complete(whole, matrix, facts);
    SolveResult result = run_attempts(engine, matrix, whole, monitor);
    result.rhs = origin;
    add_closing_notes(result, whole, facts);
    return result;
}

} // namespace sparsescope
