#include "app/permutation_file.hpp"
#include "app/vector_source.hpp"

#include <nlohmann/json.hpp>

namespace sparsescope::app {
namespace {

class FactorCommand final : public Command {
public:
    Syntax syntax() override {
        return {
            "factor",
            "Factor a matrix, completely or incompletely, and check the factors.",
            {"bcsstk13.mtx --kind cholesky --ordering nd --out factors", "illc1850.mtx --kind qr",
             "gen:convdiff:200 --kind ilu0 --json"},
            {matrix_argument(source_),
             {"--out", "A folder for the factors, and for Pr, Dr, Dc and Pc: Pr Dr A Dc Pc = L U.", folder_},
             permutation_.argument()},
            parameters(request_)};
    }

    ExitStatus run(Session& session) override {
        const Monitor& monitor = session.console.monitor();
        for (const std::string_view name : factor_file_names) {
            Session::protect_inputs(fmt::format("{}/{}.mtx", folder_, name),
                                    folder_.empty() ? std::vector<std::string>()
                                                    : std::vector{source_, permutation_.path});
        }
        const LoadedMatrix loaded = session.load(source_);
        permutation_.apply_to(request_.arrangement, monitor);
        request_.execution = session.execution;
        request_.most_entries = folder_.empty() ? 5'000'000 : max_index;
        const auto made =
            std::make_shared<const FactorResult>(factor(session.engine, loaded.matrix, request_, monitor));
        const FactorResult& result = *made;
        session.journal.keep(
            [&] { return ui::outcomeOf(request_, made, {}).with("--permutation", permutation_.path); });
        session.explain(result.run);
        if (!folder_.empty() && is_good(result.status)) {
            for (const std::string& warning : export_factors(result, folder_, monitor)) {
                session.console.message("warning", warning);
            }
        }
        session.console.result(merged(to_json(loaded), to_json(result)),
                               as_text(summarise(result), result.run));
        return exit_status(result.status);
    }

private:
    std::string source_;
    std::string folder_;
    PermutationFile permutation_;
    FactorRequest request_;
};

class SolveCommand final : public Command {
public:
    Syntax syntax() override {
        return {"solve",
                "Solve A x = b, and check the answer in double precision.",
                {"bcsstk13.mtx --solution x.mtx", "bcsstk13.mtx --method cg --precond ic0 --ordering rcm",
                 "a.mtx --rhs b.mtx --tol 1e-10 --json", "gen:grid7:256 --device gpu --precision single"},
                std::vector{matrix_argument(source_)} +
                    rhs_.as_rhs("A file with b, or with many as columns. Without it, b is the matrix file's "
                                "own, or A times ones.") +
                    std::vector<Argument>{
                        {"--guess", "A file with the x to start from. Without it, x starts as zero.",
                         guess_.path},
                        {"--guess-variable", "Which vector is the guess, in a file that holds several.",
                         guess_.variable},
                        {"--solution", "A file for x. It is written only if the answer is good.", solution_},
                        permutation_.argument()},
                settings() +
                    Parameters{
                        flag_parameter({"keep-unsolved", "Keep unsolved",
                                        "Write --solution even if the system is not solved."},
                                       keep_unsolved_),
                        flag_parameter(
                            {"history", "History",
                             "With --json, list each iteration's residual, and now and then the true one."},
                            request_.watches_truth)}};
    }

    ExitStatus run(Session& session) override {
        if (!solution_.empty()) {
            session.prepare_output(solution_, {source_, rhs_.path, permutation_.path});
        }
        LoadedMatrix loaded = session.load(source_);
        request_.execution = session.execution;
        permutation_.apply_to(request_.arrangement, session.console.monitor());
        request_.rhs = rhs_.read_rhs(loaded, session);
        request_.guess = guess_.read(loaded, loaded.matrix.cols(), session);
        const SolveResult result = solve(session.engine, loaded.matrix, request_, session.console.monitor());
        session.journal.keep([&] {
            return ui::outcomeOf(loaded.matrix, request_, result)
                .with(rhs_.flags())
                .with("--guess", guess_.path)
                .with("--guess-variable", guess_.variable)
                .with("--permutation", permutation_.path);
        });
        session.explain(result.run);
        if (!solution_.empty() && (is_good(result.status) || keep_unsolved_)) {
            // After a cancel the monitor would stop the writing too.
            write_columns(solution_, result.solutions(),
                          result.status == Status::cancelled ? Monitor{} : session.console.monitor());
        } else if (!solution_.empty()) {
            session.console.message(
                "note", solution_ + " was not written, since the system is not solved. See --keep-unsolved.");
        }
        Json json = merged(to_json(result), to_json(loaded));
        json["settings"] = to_json(settings());
        if (request_.watches_truth) {
            json["history"] = to_json(result.history);
        }
        session.console.result(json, as_text(summarise(result), result.run));
        return exit_status(result.status);
    }

private:
    Parameters settings() { return parameters(request_) + Parameters{storage_parameter(request_)}; }

    std::string source_;
    VectorSource rhs_;
    VectorSource guess_;
    std::string solution_;
    PermutationFile permutation_;
    bool keep_unsolved_ = false;
    SolveRequest request_;
};

} // namespace

std::unique_ptr<Command> make_factor_command() {
    return std::make_unique<FactorCommand>();
}

std::unique_ptr<Command> make_solve_command() {
    return std::make_unique<SolveCommand>();
}

} // namespace sparsescope::app
