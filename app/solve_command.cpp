#include "app/permutation_file.hpp"
#include "app/vector_source.hpp"
#include "engine/petsc/cluster_export.hpp"
#include "engine/petsc/file_solve.hpp"

#include "engine/present/snippets.hpp"
#include <nlohmann/json.hpp>

namespace sparsescope::app {
namespace {

class SolveCommand final : public Command {
public:
    Syntax syntax() override {
        return {
            "solve",
            "Solve A x = b, and check the answer in double precision.",
            {"bcsstk13.mtx --solution x.mtx", "bcsstk13.mtx --method cg --precond ic0 --ordering rcm",
             "a.mtx --rhs b.mtx --tol 1e-10 --json", "gen:grid7:256 --device gpu --precision single",
             "a.mtx --device mpi --ranks 16 --method cg --precond gamg",
             "a.mtx --ranks 512 --export-for-cluster job"},
            std::vector{matrix_argument(source_)} + rhs_.as_rhs(rhs_help) +
                std::vector<Argument>{
                    {"--guess", "A file with the x to start from. Without it, x starts as zero.",
                     guess_.path},
                    {"--guess-variable", "Which vector is the guess, in a file that holds several.",
                     guess_.reading.variable},
                    {"--solution", "A file for x. It is written only if the answer is good.", solution_},
                    permutation_.argument(),
                    {"--export-for-cluster",
                     "Do not solve, but write the system, PETSc's options and a batch script into this "
                     "folder.",
                     export_folder_}},
            settings() + rhs_.rhs_parameters() +
                Parameters{
                    flag_parameter({"keep-unsolved", "Keep unsolved",
                                    "Write --solution even if the system is not solved."},
                                   keep_unsolved_),
                    flag_parameter(
                        {"history", "History",
                         "With --json, list each iteration's residual, and now and then the true one."},
                        request_.watches_truth),
                    flag_parameter(
                        {"no-load", "Do not load",
                         "Leave a PETSc binary file to the MPI ranks, as happens anyway if it is too large."},
                        no_load_)}};
    }

    ExitStatus run(Session& session) override {
        request_.execution = session.execution;
        request_.cluster = session.cluster;
        if (!export_folder_.empty()) {
            return export_system(session);
        }
        session.prepare_ranks(false);
        const bool on_ranks = session.execution.is_on_ranks();
        if (no_load_ && !on_ranks) {
            refuse("--no-load needs --device mpi.");
        }
        if (!solution_.empty()) {
            session.prepare_output(solution_, {source_, rhs_.path, permutation_.path});
        }
        return no_load_ || (on_ranks && is_too_large_to_load(source_)) ? solve_unloaded(session)
                                                                       : solve_loaded(session);
    }

private:
    Parameters settings() { return parameters(request_) + Parameters{storage_parameter(request_)}; }

    LoadedMatrix load_system(Session& session) {
        LoadedMatrix loaded = session.load(source_);
        permutation_.apply_to(request_.preprocessing, session.console.monitor());
        const NamedColumns rhs = rhs_.read_rhs(loaded, session);
        request_.rhs = rhs.columns;
        request_.rhs_name = rhs.name;
        request_.guess = guess_.read(loaded, loaded.matrix.cols(), session);
        return loaded;
    }

    ExitStatus solve_loaded(Session& session) {
        const LoadedMatrix loaded = load_system(session);
        const SolveResult result = solve(session.engine, loaded.matrix, request_, session.console.monitor());
        session.journal.keep([&] {
            return ui::outcomeOf(loaded.matrix, request_, result)
                .with(rhs_.flags())
                .with("--guess", guess_.path)
                .with("--guess-variable", guess_.reading.variable)
                .with("--permutation", permutation_.path);
        });
        session.explain(result.run);
        const bool writes = !solution_.empty() && (is_good(result.status) || keep_unsolved_);
        if (writes) {
            // After a cancel the monitor would stop the writing too.
            write_columns(solution_, result.solutions(),
                          result.status == Status::cancelled ? Monitor{} : session.console.monitor());
        }
        return conclude(result, writes, to_json(loaded), session);
    }

    ExitStatus solve_unloaded(Session& session) {
        if (!no_load_) {
            session.console.message("note",
                                    source_ + " is too large for this machine, so only the ranks load it.");
        }
        if (session.journal.is_open() || !permutation_.path.empty() || !rhs_.reading.variable.empty() ||
            !guess_.reading.variable.empty() || !reading_flags(session.reading).empty()) {
            refuse("A matrix that is not loaded is taken as it is. Leave out --save, --permutation and the "
                   "flags for reading.");
        }
        const FileSolveResult result =
            solve_file({source_, rhs_.path, guess_.path, solution_, keep_unsolved_}, request_,
                       session.console.monitor());
        session.explain(result.run);
        return conclude(result, result.written,
                        {{"source", source_},
                         {"format", "PETSc"},
                         {"rows", result.rows},
                         {"cols", result.cols},
                         {"nnz", result.nnz},
                         {"field", result.run.scalar.complex ? "complex" : "real"},
                         {"warnings", Json::array()},
                         {"timings", {{"load", 0}}}},
                        session);
    }

    ExitStatus conclude(const SolveResult& result, bool written, const Json& system, Session& session) {
        if (!solution_.empty() && !written) {
            session.console.message("note", solution_ + " was not written, since the system is not solved." +
                                                (keep_unsolved_ ? "" : " See --keep-unsolved."));
        }
        Json json = merged(to_json(result), system);
        json["settings"] = to_json(settings());
        if (request_.watches_truth) {
            json["history"] = to_json(result.history);
        }
        session.console.result(json, as_text(summarise(result), result.run));
        return exit_status(result.status);
    }

    ExitStatus export_system(Session& session) {
        if (!solution_.empty() || no_load_) {
            refuse("--export-for-cluster does not solve. Leave out --solution and --no-load.");
        }
        const LoadedMatrix loaded = load_system(session);
        const std::vector<std::string> notes = export_for_cluster(session.engine, loaded.matrix, request_,
                                                                  export_folder_, session.console.monitor());
        for (const std::string& note : notes) {
            session.console.message("note", note);
        }
        session.console.result(merged(to_json(loaded), {{"output", export_folder_}, {"notes", notes}}),
                               fmt::format("Wrote a job for {} into {}. Run it there with: sbatch job.sh\n",
                                           format_count(request_.execution.rank_count(), "rank", "ranks"),
                                           export_folder_));
        return ExitStatus::done;
    }

    std::string source_;
    VectorSource rhs_;
    VectorSource guess_;
    std::string solution_;
    std::string export_folder_;
    PermutationFile permutation_;
    bool keep_unsolved_ = false;
    bool no_load_ = false;
    SolveRequest request_;
};

} // namespace

std::unique_ptr<Command> make_solve_command() {
    return std::make_unique<SolveCommand>();
}

} // namespace sparsescope::app
