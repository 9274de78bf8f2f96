#pragma once

#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

namespace sparsescope {

/// A program that runs without a shell, in a process group of its own. It is told to end when this object
/// goes, or when the thread that made it dies.
class ChildProcess {
public:
    struct Ending {
        bool by_signal = false;
        int number = -1; ///< The signal, or else the exit status; -1 if it is not known.

        bool operator==(const Ending&) const = default;
    };
    enum class Stream { output, errors };
    using Listener = std::function<void(Stream, std::string_view line)>;

    /// The first word is a path. Each of `defaults` is NAME=VALUE, for a variable that is not set already.
    /// Throws DeviceError if it cannot be started.
    ChildProcess(const std::vector<std::string>& words, std::span<const std::string_view> defaults);
    ChildProcess(const ChildProcess&) = delete;
    ChildProcess& operator=(const ChildProcess&) = delete;
    ~ChildProcess();

    /// Passes on the lines that come within a moment. False once the program has ended and all were passed
    /// on.
    bool listen(const Listener& listener);

    [[nodiscard]] Ending ending() const { return ending_; }

private:
    struct Running;

    std::unique_ptr<Running> running_;
    Ending ending_;
};

} // namespace sparsescope
