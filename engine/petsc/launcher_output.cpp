#include "engine/petsc/launch.hpp"

#include <csignal>

namespace sparsescope {
namespace {

/// Ruled lines, and Open MPI's words for any failure.
bool is_boilerplate(std::string_view line) {
    return line.find_first_not_of("-=") == std::string_view::npos || line.starts_with("Primary job") ||
           line.starts_with("a non-zero exit code. Per user-direction");
}

} // namespace

void LauncherOutput::add(ChildProcess::Stream stream, std::string_view line) {
    constexpr std::size_t most_printed = 40'000;
    constexpr std::size_t most_complaints = 700;
    std::string clean(line.substr(0, most_complaints));
    std::ranges::replace_if(clean, [](unsigned char c) { return c < ' '; }, ' ');
    if (printed_.size() < most_printed) {
        printed_ += clean + '\n';
    } else {
        ++lines_left_out_;
    }
    // MPICH's launcher complains on standard output, in lines that start so.
    const bool is_complaint = stream == ChildProcess::Stream::errors || clean.starts_with("=   ");
    if (is_complaint && !is_boilerplate(trim(clean)) && complaints_.size() < most_complaints) {
        complaints_.append(" ").append(trim(clean));
    }
}

std::string LauncherOutput::printed() const {
    const std::string whole =
        printed_ +
        (lines_left_out_ > 0 ? "… and " + format_count(lines_left_out_, "more line", "more lines") : "");
    return whole.substr(0, whole.find_last_not_of(" \n") + 1);
}

std::string LauncherOutput::explain_death(ChildProcess::Ending ending, bool had_started) const {
    if (ending == ChildProcess::Ending{false, 0} && !had_started) {
        return "The launcher ended without a word from the ranks. It must wait for them, and pass their "
               "output on.";
    }
    const bool killed = ending.number == SIGKILL || ending.number == 128 + SIGKILL;
    return fmt::format("{}, and the launcher ended with {} {}.{}{}{}",
                       had_started ? "A rank died before the solve was done" : "The ranks did not start",
                       ending.by_signal ? "signal" : "exit status", ending.number,
                       killed ? " It was killed, perhaps for lack of memory or at a time limit." : "",
                       complaints_.empty() ? "" : " It said:", complaints_);
}

} // namespace sparsescope
