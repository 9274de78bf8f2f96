#include "engine/operations/solve.hpp"

#include "engine/operations/factor.hpp"
#include "engine/operations/refinement.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

void check_vector(const Vector& vector, std::string_view what, const Matrix& matrix) {
    if (vector.size() != matrix.rows()) {
        refuse("The {} has the wrong length: it has {}, and the matrix has {}.", what,
               format_count(vector.size(), "value", "values"), format_count(matrix.rows(), "row", "rows"));
    }
    if (const Index i = first_non_finite(vector); i < vector.size()) {
        refuse("The {} has a value that is not a finite number: row {} is {}.", what, i + 1,
               format_value(vector[i]));
    }
    if (std::isinf(norm(vector))) {
        refuse("The {} is too large: its norm overflows double precision.", what);
    }
}

System make_system(const Matrix& matrix, const SolveRequest& request) {
    System system{matrix, request.rhs
                              ? *request.rhs
                              : reference_product(matrix, Vector(Buffer<double>(matrix.cols(), 1.0)))};
    check_vector(system.b, "right-hand side", matrix);
    if (request.guess) {
        check_vector(*request.guess, "starting guess", matrix);
        if (request.guess->is_complex() && !system.b.is_complex()) {
            system.b = Vector(Buffer<Complex>(*system.b.as<Complex>()));
        }
    }
    return system;
}

/// Tries each recipe until one is solved. Otherwise, and after a cancel, it keeps the best answer.
Answer follow_plan(const std::vector<Recipe>& plan, const System& system, const SolveRequest& request,
                   Backend& backend, RunRecord& run, const Monitor& monitor) {
    Answer best;
    for (const Recipe& recipe : plan) {
        Answer answer = solve_with_refinement(system, recipe, request, backend, run.timings, monitor);
        if (answer.factor.succeeded && !answer.factor.message.empty()) {
            run.notes.push_back(answer.factor.message);
        }
        if (answer.status == Status::cancelled &&
            best.relative_residual < std::min(1.0, answer.relative_residual)) {
            best.status = Status::cancelled;
            return best;
        }
        if (answer.status == Status::solved || answer.status == Status::cancelled) {
            return answer;
        }
        run.notes.push_back(plan.size() == 1
                                ? answer.why_not_solved
                                : fmt::format("Tried {}. {}", recipe.title(), answer.why_not_solved));
        if (recipe == plan.front() || answer.relative_residual < best.relative_residual) {
            best = std::move(answer);
        }
    }
    return best;
}

void add_closing_notes(SolveResult& result, const System& system, const Facts& facts) {
    std::vector<std::string>& notes = result.run.notes;
    std::ranges::copy(precision_notes(facts, result.run.scalar.precision), std::back_inserter(notes));
    if (result.restarts > 0) {
        notes.push_back(
            fmt::format("The method was restarted {} from the true residual, taken in double precision.",
                        format_count(result.restarts, "time", "times")));
    }
    if (facts.rows > 0 && norm(system.b) == 0) {
        notes.emplace_back("The right-hand side is zero, so x = 0 solves the system.");
    }
    if (facts.row_nnz.empty > 0) {
        notes.push_back(fmt::format("The matrix is singular: it has {}.",
                                    format_count(facts.row_nnz.empty, "empty row", "empty rows")));
        if (result.status != Status::solved && result.status != Status::cancelled) {
            result.status = Status::singular;
        }
    }
}

} // namespace

Parameters parameters(SolveRequest& request) {
    return {
        choice_parameter({"method", "Method", "The iterative method."}, request.recipe.method, methods()),
        choice_parameter({"precond", "Preconditioner", "What makes the system easier for the method."},
                         request.recipe.preconditioner, preconditioners()),
        number_parameter({"tol", "Tolerance", "Solved means that |b - Ax| / |b| is at most this."},
                         request.tolerance, 1e-20, 0.5),
        whole_parameter({"max-iterations", "Iteration limit", "The most iterations for one method.", true},
                        request.max_iterations, 1, 10'000'000),
        whole_parameter(
            {"restart", "GMRES restart", "Iterations between restarts. Each keeps one more vector.", true},
            request.restart, 1, 1000),
        shift_parameter(request.shift),
    };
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
    const std::vector<Recipe> plan = plan_solve(request.recipe, facts);
    const System system = make_system(matrix, request);

    RunRecord run{.scalar = {request.execution.precision, matrix.is_complex() || system.b.is_complex()}};
    Answer answer;
    engine.run_on(request.execution.device, run, [&](Backend& backend) {
        answer = follow_plan(plan, system, request, backend, run, monitor);
    });
    SolveResult result{std::move(answer), std::move(run)};
    add_closing_notes(result, system, facts);
    return result;
}

} // namespace sparsescope
