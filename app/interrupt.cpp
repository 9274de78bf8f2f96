#include "app/interrupt.hpp"

#include <csignal>

namespace sparsescope::app {
namespace {

std::stop_source& interrupted() {
    static std::stop_source source(std::nostopstate);
    return source;
}

// Safe in a handler: no stop callback is ever registered, so the request only sets an atomic flag.
void request_stop(int /*signal*/) {
    interrupted().request_stop();
}

} // namespace

void stop_on_interrupt(std::stop_source source) {
    interrupted() = std::move(source);
    struct sigaction action{};
    action.sa_handler = request_stop;
    action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
    sigemptyset(&action.sa_mask);
    sigaddset(&action.sa_mask, SIGINT);
    sigaddset(&action.sa_mask, SIGTERM);
    sigaction(SIGINT, &action, nullptr);
    sigaction(SIGTERM, &action, nullptr);
    // A dropped connection cancels too, unless nohup says otherwise.
    if (struct sigaction before{}; sigaction(SIGHUP, nullptr, &before) == 0 && before.sa_handler != SIG_IGN) {
        sigaction(SIGHUP, &action, nullptr);
    }
}

} // namespace sparsescope::app
