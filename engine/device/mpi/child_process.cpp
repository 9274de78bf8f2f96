#include "engine/device/mpi/child_process.hpp"

#include "engine/core/text.hpp"
#include "engine/core/timings.hpp"

#include <boost/asio/read_until.hpp>
#include <boost/process/args.hpp>
#include <boost/process/async_pipe.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
#include <boost/process/io.hpp>
#include <boost/process/posix.hpp>
#include <csignal>
#include <sys/prctl.h>

namespace sparsescope {

namespace bp = boost::process;

struct ChildProcess::Running {
    boost::asio::io_context events;
    std::array<bp::async_pipe, 2> pipes{bp::async_pipe(events), bp::async_pipe(events)};
    std::array<std::string, 2> pending;
    bp::child child;
    Listener listener;

    void await_line(Stream stream) {
        std::string& text = pending.at(static_cast<std::size_t>(stream));
        const auto take = [this, stream, &text](const boost::system::error_code& ended, std::size_t length) {
            const std::string line = text.substr(0, ended ? text.size() : length - 1);
            text.erase(0, length);
            if (!ended) {
                await_line(stream);
            }
            if (listener && (!ended || !line.empty())) {
                listener(stream, line);
            }
        };
        boost::asio::async_read_until(pipes.at(static_cast<std::size_t>(stream)),
                                      boost::asio::dynamic_buffer(text), '\n', take);
    }
};

ChildProcess::ChildProcess(const std::vector<std::string>& words, std::span<const std::string_view> defaults)
    : running_(std::make_unique<Running>()) {
    bp::environment variables = boost::this_process::environment();
    for (const std::string_view setting : defaults) {
        const std::size_t sign = setting.find('=');
        variables.emplace(std::string(setting.substr(0, sign)), std::string(setting.substr(sign + 1)));
    }
    // Signals that the program blocks or ignores would stay so in the child.
    const auto prepare = [](auto& /*executor*/) {
        const sigset_t none{};
        if (pthread_sigmask(SIG_SETMASK, &none, nullptr) != 0 || signal(SIGPIPE, SIG_DFL) == SIG_ERR ||
            signal(SIGXFSZ, SIG_DFL) == SIG_ERR || setpgid(0, 0) != 0 ||
            prctl(PR_SET_PDEATHSIG, SIGTERM) != 0) {
            _exit(127);
        }
    };
    try {
        // A fork would run OpenBLAS's handlers, which stop its threads.
        running_->child = bp::child(
            bp::exe = words.front(), bp::args = std::vector(words.begin() + 1, words.end()), variables,
            bp::std_in = bp::null, bp::std_out = running_->pipes[0], bp::std_err = running_->pipes[1],
            bp::posix::use_vfork, bp::extend::on_exec_setup(prepare));
    } catch (const std::system_error& error) {
        throw DeviceError(fmt::format("{} could not be started: {}.", words.front(), error.code().message()));
    }
    running_->await_line(Stream::output);
    running_->await_line(Stream::errors);
}

ChildProcess::~ChildProcess() {
    constexpr double patience = 5;
    const Stopwatch watch;
    kill(-running_->child.id(), SIGTERM);
    try {
        // Its output is still read, so that it cannot block while it ends.
        while (listen({}) && watch.seconds() < patience) {
        }
    } catch (const std::exception&) { // NOLINT(bugprone-empty-catch): it is killed next in any case.
    }
    kill(-running_->child.id(), SIGKILL);
    std::error_code ignored;
    running_->child.wait(ignored);
}

bool ChildProcess::listen(const Listener& listener) {
    std::error_code ignored;
    const bool ended = !running_->child.running(ignored);
    if (const int status = running_->child.native_exit_code(); ended) {
        ending_ = {WIFSIGNALED(status), running_->child.exit_code()};
    }
    running_->listener = listener;
    const auto busy = boost::asio::make_work_guard(running_->events);
    running_->events.restart();
    return running_->events.run_for(std::chrono::milliseconds(ended ? 1 : 10)) > 0 || !ended;
}

} // namespace sparsescope
