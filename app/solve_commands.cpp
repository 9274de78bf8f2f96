#include "app/command.hpp"

#include <nlohmann/json.hpp>

namespace sparsescope::app {
namespace {

ExitStatus exit_status(Status status) {
    return is_good(status) ? ExitStatus::done : ExitStatus::no_good_answer;
}

class FactorCommand final : public Command {
public:
    Syntax syntax() override {
        return {"factor",
                "Compute an incomplete factorization, and check it.",
                {"bcsstk13.mtx --kind ic0 --out factors", "gen:convdiff:200 --kind ilu0 --json"},
                {matrix_argument(source_), {"--out", "A folder for the factors, L.mtx and U.mtx.", folder_}},
                parameters(request_)};
    }

    ExitStatus run(Session& session) override {
        const LoadedMatrix loaded = session.load(source_);
        request_.execution = session.execution;
        const FactorResult result =
            factor(session.engine, loaded.matrix, request_, session.console.monitor());
        session.explain(result.run);
        if (!folder_.empty() && is_good(result.status)) {
            write_factors(result, session.console.monitor());
        }
        session.console.result(merged(to_json(loaded), to_json(result)),
                               as_text(summarise(result), result.run));
        return exit_status(result.status);
    }

private:
    void write_factors(const FactorResult& result, const Monitor& monitor) const {
        std::error_code error;
        std::filesystem::create_directories(folder_, error);
        if (error) {
            refuse("Cannot create the folder {}: {}.", folder_, lower_case(error.message()));
        }
        // IC(0) gets its U too, so that the folder never pairs a new L with an old U.
        const Matrix& lower = result.factors.front().matrix;
        const Matrix upper = result.factors.size() > 1 ? result.factors.back().matrix : adjoint(lower);
        const std::filesystem::path folder(folder_);
        write_files({{folder / "L.mtx", lower}, {folder / "U.mtx", upper}}, {}, monitor);
    }

    std::string source_;
    std::string folder_;
    FactorRequest request_;
};

class SolveCommand final : public Command {
public:
    Syntax syntax() override {
        return {
            "solve",
            "Solve A x = b, and check the answer in double precision.",
            {"bcsstk13.mtx --method cg --precond ic0 --solution x.mtx",
             "a.mtx --rhs b.mtx --tol 1e-10 --json", "gen:grid7:256 --device gpu --precision single"},
            {matrix_argument(source_),
             {"--rhs", "A file with b. Without it, b is the matrix file's own, or A times ones.", rhs_.path},
             {"--rhs-variable", "Which vector is b, in a file that holds several.", rhs_.variable},
             {"--guess", "A file with the x to start from. Without it, x starts as zero.", guess_.path},
             {"--guess-variable", "Which vector is the guess, in a file that holds several.",
              guess_.variable},
             {"--solution", "A file for x. It is written only if the system is solved.", solution_}},
            settings() + Parameters{flag_parameter({"keep-unsolved", "Keep unsolved",
                                                    "Write --solution even if the system is not solved."},
                                                   keep_unsolved_)}};
    }

    ExitStatus run(Session& session) override {
        if (!solution_.empty()) {
            session.prepare_output(solution_, {source_, rhs_.path});
        }
        LoadedMatrix loaded = session.load(source_);
        request_.execution = session.execution;
        request_.rhs = read(rhs_, loaded.rhs, session, loaded.warnings);
        request_.guess = read(guess_, std::nullopt, session, loaded.warnings);
        const SolveResult result = solve(session.engine, loaded.matrix, request_, session.console.monitor());
        session.explain(result.run);
        if (!solution_.empty() && (is_good(result.status) || keep_unsolved_)) {
            // After a cancel the monitor would stop the writing too.
            write_vector(solution_, result.solution,
                         result.status == Status::cancelled ? Monitor{} : session.console.monitor());
        } else if (!solution_.empty()) {
            session.console.message(
                "note", solution_ + " was not written, since the system is not solved. See --keep-unsolved.");
        }
        Json json = merged(to_json(result), to_json(loaded));
        json["settings"] = to_json(settings());
        session.console.result(json, as_text(summarise(result), result.run));
        return exit_status(result.status);
    }

private:
    Parameters settings() { return parameters(request_) + Parameters{storage_parameter(request_)}; }

    struct VectorSource {
        std::string path; ///< If only a variable is named, the matrix's own file.
        std::string variable;
    };

    std::optional<Vector> read(const VectorSource& source, const std::optional<Vector>& otherwise,
                               Session& session, Warnings& all_warnings) const {
        if (source.path.empty() && source.variable.empty()) {
            return otherwise;
        }
        Warnings warnings;
        Vector vector = read_vector(source.path.empty() ? source_ : source.path, source.variable,
                                    session.reading, warnings, session.console.monitor());
        for (const std::string& warning : warnings) {
            session.console.message("warning", warning);
            all_warnings.push_back(warning);
        }
        return vector;
    }

    std::string source_;
    VectorSource rhs_;
    VectorSource guess_;
    std::string solution_;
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
