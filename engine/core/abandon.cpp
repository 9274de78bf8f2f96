#include "engine/core/abandon.hpp"

#include "engine/core/parallel.hpp"

#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

namespace sparsescope {
namespace {

/// All that the two threads share.
struct Mailbox {
    std::mutex mutex;
    std::condition_variable finished;
    bool done = false;
    std::exception_ptr fault;
    std::optional<std::pair<std::string, double>> progress;
};

std::atomic<int> working = 0;

void serve(std::function<void(const Monitor&)> work, Mailbox& mailbox, const std::stop_token& stop,
           IndexOrigin origin) {
    const auto relay = [&](std::string_view stage, double fraction) {
        const std::scoped_lock lock(mailbox.mutex);
        mailbox.progress.emplace(stage, fraction);
    };
    std::exception_ptr fault;
    try {
        work({.stop = stop, .on_progress = relay, .origin = origin});
    } catch (...) {
        fault = std::current_exception();
    }
    work = nullptr; // Whoever waits may count on what it held being released.
    --working;
    const std::scoped_lock lock(mailbox.mutex);
    mailbox.fault = std::move(fault);
    mailbox.done = true;
    mailbox.finished.notify_one();
}

} // namespace

void wait_for_abandoned_work(const Monitor& monitor) {
    while (working > 0) {
        monitor.report("Waiting for cancelled work to end");
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

void run_abandonably(std::function<void(const Monitor&)> work, const Monitor& monitor) {
    monitor.check();
    const auto mailbox = std::make_shared<Mailbox>();
    ++working;
    std::thread([work = std::move(work), mailbox, stop = monitor.stop, origin = monitor.origin,
                 threads = thread_count()]() mutable {
        set_thread_count(threads);
        serve(std::exchange(work, nullptr), *mailbox, stop, origin);
    }).detach();

    // It polls, to pass on the progress from this thread.
    std::unique_lock lock(mailbox->mutex);
    while (!mailbox->finished.wait_for(lock, std::chrono::milliseconds(10), [&] { return mailbox->done; })) {
        if (const auto progress = std::exchange(mailbox->progress, std::nullopt);
            progress && monitor.on_progress) {
            monitor.on_progress(progress->first, progress->second);
        }
        if (monitor.stop.stop_requested()) {

            throw Cancelled();
        }
    }
    if (mailbox->fault) {
        std::rethrow_exception(mailbox->fault);
    }
}

} // namespace sparsescope
