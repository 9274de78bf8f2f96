#include "engine/operations/solve.hpp"

#include "engine/core/numbering.hpp"
#include "engine/operations/attempts.hpp"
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

void add_closing_notes(SolveResult& result, const SolveRequest& request, const Facts& facts) {
    RunRecord& run = result.run;
    for (const std::string& remark : result.remarks) {
        run.add_note(remark);
    }
    run.add_note(precision_note(facts, run.scalar.precision));
    if (request.kernels == VectorKernels::cublas && !run.device.gpu) {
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

Vector default_rhs(const Matrix& matrix) {
    return reference_product(matrix, Vector(Buffer<double>(matrix.cols(), 1.0)));
}

SolveRequest completed(SolveRequest request, const Matrix& matrix) {
    if (request.rhs.empty()) {
        request.rhs = {default_rhs(matrix)};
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
    if (request.kernels == VectorKernels::cublas && request.recipe.method != Method::gmres &&
        request.recipe.method != Method::cocg) {
        refuse("Only GMRES and COCG can run on cuBLAS's kernels. Choose one of them as the method.");
    }
    return request;
}

Parameter tolerance_parameter(double& tolerance) {
    return number_parameter({"tol", "Tolerance", "Solved means that |b - Ax| / |b| is at most this."},
                            tolerance, 1e-20, 0.5);
}

Columns SolveResult::solutions() const {
    Columns columns;
    std::ranges::transform(answers, std::back_inserter(columns), &Answer::solution);
    return columns;
}

Parameters parameters(SolveRequest& request) {
    const Recipe& recipe = request.recipe;
    const auto iterates = [&recipe] { return !is_direct(recipe.method); };
    const auto is_among = [&recipe](std::vector<Method> some) {
        return [&recipe, some = std::move(some)] { return std::ranges::count(some, recipe.method) > 0; };
    };
    const Parameters general{
        choice_parameter({"method", "Method", "A direct or an iterative method."}, request.recipe.method,
                         methods()),
        only_if([&recipe] { return takes_preconditioner(recipe.method); },
                choice_parameter(
                    {"precond", "Preconditioner", "What makes the system easier for an iterative method."},
                    request.recipe.preconditioner, preconditioners())),
        tolerance_parameter(request.tolerance),
        ordering_parameter(request.arrangement, true),
        scaling_parameter(request.arrangement, true),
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
        only_if([&recipe] { return recipe.preconditioner == Preconditioner::chebyshev; },
                whole_parameter({"degree", "Chebyshev degree",
                                 "The products in one application of the polynomial.", true},
                                request.options.degree, 1, 100))};
    return general + special + parameters(request.options, recipe);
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
    const SolveRequest complete = completed(request, matrix);
    SolveResult result = run_attempts(engine, matrix, complete, monitor);

    add_closing_notes(result, complete, facts);
    return result;
}

} // namespace sparsescope
