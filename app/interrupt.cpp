#include "app/interrupt.hpp"

#include <csignal>
#include <system_error>
#include <thread>
#include <utility>

namespace sparsescope::app {
namespace {

void set_action(int signal, void (*handler)(int)) {
    if (std::signal(signal, handler) == SIG_ERR) {
        throw std::system_error(errno, std::generic_category());
    }
}

void set_mask(int how, const sigset_t& awaited) {
    if (const int error = pthread_sigmask(how, &awaited, nullptr); error != 0) {
        throw std::system_error(error, std::generic_category());
    }
}

} // namespace

void survive_failed_writes() {
    set_action(SIGPIPE, SIG_IGN);
    set_action(SIGXFSZ, SIG_IGN);
}

// METIS installs a handler of its own for SIGTERM, which crashes on any thread but the one that it runs on.
// So the signals are blocked in all threads, where no handler can get them, and one thread waits for them.
void stop_on_interrupt(std::stop_source source) {
    sigset_t awaited;
    sigemptyset(&awaited);
    for (const int signal : {SIGINT, SIGTERM, SIGXCPU, SIGUSR1, SIGUSR2}) {
        sigaddset(&awaited, signal);
    }
    if (struct sigaction before{}; sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) {
        sigaddset(&awaited, SIGHUP); // Unless nohup says otherwise.
    }
    set_mask(SIG_BLOCK, awaited);
    std::thread([awaited, source = std::move(source)]() mutable {
        bool interrupted = false;
        for (int signal = 0;
             sigwait(&awaited, &signal) == 0 && !(signal == SIGINT && std::exchange(interrupted, true));) {
            source.request_stop();
        }
        sigset_t interrupt;
        sigemptyset(&interrupt);
        sigaddset(&interrupt, SIGINT);
        set_action(SIGINT, SIG_DFL);
        set_mask(SIG_UNBLOCK, interrupt);
        static_cast<void>(std::raise(SIGINT));
    }).detach();
}

} // namespace sparsescope::app
