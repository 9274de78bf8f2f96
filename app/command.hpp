#pragma once

#include "app/console.hpp"
#include "app/journal.hpp"
#include "engine/api/files.hpp"
#include "engine/api/solve.hpp"
#include "engine/backend/engine.hpp"
#include "engine/core/interface.hpp"

namespace sparsescope::app {

/// Scripts rely on these values.
enum class ExitStatus { done = 0, no_good_answer = 1, bad_input = 2, lacking_resource = 3 };

inline ExitStatus exit_status(Status status) {
    return is_good(status) ? ExitStatus::done : ExitStatus::no_good_answer;
}

/// What every command is given.
struct Session {
    Console console;
    Engine engine;
    Execution execution;
    Cluster cluster;
    ReadOptions reading;
    Journal journal;

    /// Opens a matrix, and shows its warnings.
    LoadedMatrix load(const std::string& source);
    /// Refuses a file that cannot be written or is one of `inputs`, before any long work.
    void prepare_output(const std::string& target, const std::vector<std::string>& inputs);
    /// Refuses a file that is one of `inputs`.
    static void protect_inputs(const std::string& target, const std::vector<std::string>& inputs);
    /// Refuses ranks that are asked for and cannot be started, or would not be used, before any long work.
    void prepare_ranks(bool joining) const;
    /// Shows a run's notes, and why it fell to the CPU if the choice was ours.
    void explain(const RunRecord& run);
};

/// A value without a parameter's description: a file name, mostly.
struct Argument {
    std::string_view names; ///< "MATRIX" for a positional one, or "-o,--output".
    std::string_view help;
    std::string& value;
    bool required = false;
};

struct Syntax {
    std::string_view name;
    std::string_view help;
    std::vector<std::string_view> examples; ///< Without the program's and the command's name.
    std::vector<Argument> arguments{};
    Parameters parameters{};
};

/// A subcommand. Its syntax is bound to its own fields.
class Command : public Interface {
public:
    virtual Syntax syntax() = 0;
    virtual ExitStatus run(Session& session) = 0;
};

Argument matrix_argument(std::string& source);

std::unique_ptr<Command> make_devices_command();
std::unique_ptr<Command> make_info_command();
std::unique_ptr<Command> make_convert_command();
std::unique_ptr<Command> make_spy_command();
std::unique_ptr<Command> make_storage_command();
std::unique_ptr<Command> make_multiply_command();
std::unique_ptr<Command> make_arrays_command();
std::unique_ptr<Command> make_row_command();
std::unique_ptr<Command> make_gram_command();
std::unique_ptr<Command> make_reorder_command();
std::unique_ptr<Command> make_factor_command();
std::unique_ptr<Command> make_solve_command();
std::unique_ptr<Command> make_diagnose_command();
std::unique_ptr<Command> make_race_command();
std::unique_ptr<Command> make_diff_command();
std::unique_ptr<Command> make_lesson_command();
std::unique_ptr<Command> make_report_command();

/// Shows the window until it is closed.
ExitStatus run_window(const std::vector<std::string>& sources, const Session& session);

} // namespace sparsescope::app
