#include "app/command.hpp"
#include "ui/document/qt_text.hpp"

namespace sparsescope::app {

LoadedMatrix Session::load(const std::string& source) {
    if (ui::isWorkspace(ui::toQt(source))) {
        refuse("{} is a workspace, and not a matrix. The window and the command report open it.", source);
    }
    const auto file = ui::SourceFile::at(ui::toQt(source));
    LoadedMatrix loaded = load_matrix(source, reading, console.monitor());
    if (journal.is_open()) {
        journal.add(ui::itemFor(loaded, engine.facts(loaded.matrix, console.monitor()), reading, file));
    }
    for (const std::string& warning : loaded.warnings) {
        console.message("warning", warning);
    }
    return loaded;
}

void Session::protect_inputs(const std::string& target, const std::vector<std::string>& inputs) {
    for (const std::string& input : inputs) {
        if (std::error_code ignored; std::filesystem::equivalent(target, input, ignored)) {
            refuse("Cannot write {}: it is one of this command's inputs.", target);
        }
    }
}

void Session::prepare_output(const std::string& target, const std::vector<std::string>& inputs) {
    protect_inputs(target, inputs);
    check_target(target);
    if (is_standard_output(target)) {
        console.yield_standard_output();
    }
}

void Session::prepare_ranks(bool joining) const {
    if (execution.is_on_ranks() || joining) {
        cluster.require();
    } else if (execution.ranks) {
        refuse("--ranks needs --device mpi.");
    }
}

void Session::explain(const RunRecord& run) {
    if (execution.is_on_ranks() && run.device.ranks == 0) {
        console.message("note", "Only solves and races run on MPI ranks, so this ran on the CPU.");
    }
    if (execution.device == Device::automatic && !run.device.gpu) {
        if (const std::string why = engine.devices().why_no_gpu; !why.empty()) {
            console.message("note", "Running on the CPU. " + why);
        }
    }
    for (const std::string& note : run.notes) {
        console.message("note", note);
    }
}

Argument matrix_argument(std::string& source) {
    return {"MATRIX", "A matrix file, or a generator such as gen:grid7:64.", source, true};
}

} // namespace sparsescope::app
