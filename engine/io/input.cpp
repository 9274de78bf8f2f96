#include "engine/io/input.hpp"

#include "engine/core/monitor.hpp"
#include "engine/core/text.hpp"
#include "engine/io/file_handle.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

namespace sparsescope {
namespace {

[[noreturn]] void refuse_for_errno() {
    const int cause = errno;
    if (cause == ENOENT) {
        refuse("There is no such file.");
    }
    if (cause == EISDIR) {
        refuse("This is a folder, not a file.");
    }
    refuse("The file cannot be read: {}.", lower_case(std::generic_category().message(cause)));
}

class FileStream final : public ByteStream {
public:
    explicit FileStream(const std::filesystem::path& path)
        : file_(::open(path.c_str(), O_RDONLY | O_CLOEXEC)) {
        struct stat status{};
        if (!file_.is_open() || ::fstat(file_.get(), &status) != 0) {
            refuse_for_errno();
        }
        if (S_ISREG(status.st_mode) && status.st_size > 0) {
            size_ = status.st_size;
        }
    }

    std::size_t read_some(std::span<char> into) override {
        for (;;) {
            if (const ssize_t got = ::read(file_.get(), into.data(), into.size()); got >= 0) {
                position_ += got;
                return got;
            }
            if (errno != EINTR) {
                refuse_for_errno();
            }
        }
    }

    [[nodiscard]] std::optional<Count> size() const override { return size_; }

    [[nodiscard]] double fraction() const override {
        return size_ ? std::min(1.0, static_cast<double>(position_) / static_cast<double>(*size_))
                     : Monitor::unknown;
    }

private:
    FileHandle file_;
    std::optional<Count> size_;
    Count position_ = 0;
};

class MemoryStream final : public ByteStream {
public:
    explicit MemoryStream(std::span<const char> bytes) : bytes_(bytes.data(), bytes.size()) {}

    std::size_t read_some(std::span<char> into) override {
        const std::size_t got = bytes_.copy(into.data(), into.size(), position_);
        position_ += got;
        return got;
    }

    [[nodiscard]] std::optional<Count> size() const override { return std::ssize(bytes_); }
    [[nodiscard]] double fraction() const override { return Monitor::unknown; }

private:
    std::string_view bytes_;
    std::size_t position_ = 0;
};

} // namespace

std::unique_ptr<ByteStream> open_bytes(std::span<const char> bytes) {
    return std::make_unique<MemoryStream>(bytes);
}

std::unique_ptr<ByteStream> open_file(const std::filesystem::path& path) {
    return std::make_unique<FileStream>(path);
}

Input::Input(std::unique_ptr<ByteStream> stream)
    : stream_(std::move(stream)), head_(std::size_t{64} << 10, '\0') {
    head_.resize(read_from_stream(head_));
}

std::size_t Input::read(std::span<char> into) {
    const std::size_t from_head = head_.copy(into.data(), into.size(), head_used_);
    head_used_ += from_head;
    return from_head + read_from_stream(into.subspan(from_head));
}

std::size_t Input::read_from_stream(std::span<char> into) {
    std::size_t filled = 0;
    while (filled < into.size()) {
        const std::size_t got = stream_->read_some(into.subspan(filled));
        if (got == 0) {
            break;
        }
        filled += got;
    }
    return filled;
}

} // namespace sparsescope
