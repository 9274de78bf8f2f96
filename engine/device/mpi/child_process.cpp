#include "engine/device/mpi/child_process.hpp"

#include "engine/core/text.hpp"
#include "engine/core/timings.hpp"

#include <fcntl.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <csignal>
#include <cstring>

namespace sparsescope {
namespace {

constexpr int moment_in_milliseconds = 10;

[[noreturn]] void fail_to_start(const std::string& program, int error) {
    throw DeviceError(fmt::format("{} could not be started: {}.", program, std::strerror(error)));
}

std::vector<char*> pointers_to(std::vector<std::string>& words) {
    std::vector<char*> pointers;
    pointers.reserve(words.size() + 1);
    for (std::string& word : words) {
        pointers.push_back(word.data());
    }
    pointers.push_back(nullptr);
    return pointers;
}

std::vector<std::string> environment_with(std::span<const std::string_view> defaults) {
    std::vector<std::string> variables;
    for (char* const* variable = environ; *variable != nullptr; ++variable) {
        variables.emplace_back(*variable);
    }
    for (const std::string_view setting : defaults) {
        if (std::getenv(std::string(setting.substr(0, setting.find('='))).c_str()) == nullptr) {
            variables.emplace_back(setting);
        }
    }
    return variables;
}

/// posix_spawn cannot ask for a signal at the parent's death, and fork would run OpenBLAS's handlers, which
/// stop its threads. The child makes only system calls.
// NOLINTBEGIN(bugprone-unsafe-functions, clang-analyzer-*fork)
[[gnu::noinline]] pid_t spawn(char* const* words, char* const* variables,
                              const std::array<FileHandle, 3>& streams, volatile int& error) {
    sigset_t none;
    sigemptyset(&none);
    const pid_t id = vfork();
    if (id == 0) {
        // Signals that the program blocks or ignores would stay so in the child.
        if (pthread_sigmask(SIG_SETMASK, &none, nullptr) == 0 && signal(SIGPIPE, SIG_DFL) != SIG_ERR &&
            signal(SIGXFSZ, SIG_DFL) != SIG_ERR && setpgid(0, 0) == 0 &&
            prctl(PR_SET_PDEATHSIG, SIGTERM) == 0 && dup2(streams[0].get(), 0) >= 0 &&
            dup2(streams[1].get(), 1) >= 0 && dup2(streams[2].get(), 2) >= 0) {
            execve(words[0], words, variables);
        }
        error = errno;
        _exit(127);
    }
    if (id < 0) {
        error = errno;
    }
    return id;
}
// NOLINTEND(bugprone-unsafe-functions, clang-analyzer-*fork)

} // namespace

ChildProcess::ChildProcess(std::vector<std::string> words, std::span<const std::string_view> defaults) {
    std::array<FileHandle, 3> streams{FileHandle(open("/dev/null", O_RDONLY | O_CLOEXEC)), FileHandle(),
                                      FileHandle()};
    for (std::size_t k = 0; k < pipes_.size(); ++k) {
        std::array<int, 2> ends{};
        if (pipe2(ends.data(), O_CLOEXEC) != 0) {
            fail_to_start(words.front(), errno);
        }
        pipes_[k].end = FileHandle(ends[0]);
        streams[k + 1] = FileHandle(ends[1]);
    }
    std::vector<std::string> variables = environment_with(defaults);
    volatile int error = 0;
    id_ = spawn(pointers_to(words).data(), pointers_to(variables).data(), streams, error);
    if (error != 0) {
        if (id_ > 0) {
            waitpid(id_, nullptr, 0);
        }
        fail_to_start(words.front(), error);
    }
}

// The child is reaped last, so that its id cannot have gone to another group.
ChildProcess::~ChildProcess() {
    constexpr double patience = 5;
    const Stopwatch watch;
    kill(-id_, SIGTERM);
    while (!has_ended() && watch.seconds() < patience) {
        read_pipes({}, moment_in_milliseconds);
    }
    kill(-id_, SIGKILL);
    while (waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

bool ChildProcess::has_ended() {
    siginfo_t info{};
    // It fails if whoever started us has SIGCHLD ignored.
    const bool unknown = waitid(P_PID, id_, &info, WEXITED | WNOHANG | WNOWAIT) != 0;
    ending_ = info.si_pid != 0 ? Ending{info.si_code != CLD_EXITED, info.si_status} : Ending{};
    return unknown || info.si_pid != 0;
}

bool ChildProcess::read_pipes(const Listener& listener, int milliseconds) {
    std::array<pollfd, 2> watched{{{pipes_[0].end.get(), POLLIN, 0}, {pipes_[1].end.get(), POLLIN, 0}}};
    if (poll(watched.data(), watched.size(), milliseconds) <= 0) {
        return false;
    }
    for (std::size_t k = 0; k < pipes_.size(); ++k) {
        if (watched[k].revents == 0) {
            continue;
        }
        auto& [end, pending] = pipes_[k];
        std::array<char, 1U << 16U> bytes{};
        const ssize_t count = read(end.get(), bytes.data(), bytes.size());
        if (count <= 0) {
            end.close();
        }
        if (!listener) {
            continue;
        }
        pending.append(bytes.data(), std::max<ssize_t>(count, 0));
        pending += count <= 0 && !pending.empty() ? "\n" : "";
        std::size_t begin = 0;
        for (std::size_t stop = 0; (stop = pending.find('\n', begin)) != std::string::npos;
             begin = stop + 1) {
            listener(static_cast<Stream>(k), std::string_view(pending).substr(begin, stop - begin));
        }
        pending.erase(0, begin);
    }
    return true;
}

bool ChildProcess::listen(const Listener& listener) {
    const bool ended = has_ended();
    return read_pipes(listener, ended ? 0 : moment_in_milliseconds) || !ended;
}

} // namespace sparsescope
