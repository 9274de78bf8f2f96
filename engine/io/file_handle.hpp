#pragma once

#include <unistd.h>

#include <utility>

namespace sparsescope {

/// Owns a POSIX file descriptor. A negative one stands for none.
class FileHandle {
public:
    explicit FileHandle(int descriptor = -1) : descriptor_(descriptor) {}
    FileHandle(FileHandle&& other) noexcept : descriptor_(std::exchange(other.descriptor_, -1)) {}
    FileHandle& operator=(FileHandle&& other) noexcept {
        std::swap(descriptor_, other.descriptor_);
        return *this;
    }
    ~FileHandle() { close(); }

    [[nodiscard]] int get() const { return descriptor_; }
    [[nodiscard]] bool is_open() const { return descriptor_ >= 0; }

    /// False, with errno set, if data was lost.
    bool close() { return !is_open() || ::close(std::exchange(descriptor_, -1)) == 0; }

private:
    int descriptor_;
};

} // namespace sparsescope
