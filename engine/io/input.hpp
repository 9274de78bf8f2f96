#pragma once

#include "engine/core/scalar.hpp"

#include <filesystem>
#include <memory>
#include <optional>
#include <span>
#include <string>

namespace sparsescope {

/// Bytes that can be read once, from first to last.
class ByteStream {
public:
    ByteStream() = default;
    ByteStream(const ByteStream&) = delete;
    ByteStream& operator=(const ByteStream&) = delete;
    virtual ~ByteStream() = default;

    /// Reads at least one byte into a non-empty span, or returns 0 at the end.
    virtual std::size_t read_some(std::span<char> into) = 0;
    /// The whole length, where it is known beforehand.
    [[nodiscard]] virtual std::optional<Count> size() const = 0;
    /// The share that has been read, or `Monitor::unknown`.
    [[nodiscard]] virtual double fraction() const = 0;
};

std::unique_ptr<ByteStream> open_file(const std::filesystem::path& path);

/// The bytes must outlive the stream.
std::unique_ptr<ByteStream> open_bytes(std::span<const char> bytes);

/// A stream whose first bytes can be examined before it is read.
class Input {
public:
    explicit Input(std::unique_ptr<ByteStream> stream);

    /// The first 64 KiB, or all of a shorter stream.
    [[nodiscard]] std::string_view head() const { return head_; }
    /// Fills `into`, unless the stream ends first. Returns the number of bytes read.
    std::size_t read(std::span<char> into);

    [[nodiscard]] std::optional<Count> size() const { return stream_->size(); }
    [[nodiscard]] double fraction() const { return stream_->fraction(); }

private:
    std::size_t read_from_stream(std::span<char> into);

    std::unique_ptr<ByteStream> stream_;
    std::string head_;
    std::size_t head_used_ = 0;
};

} // namespace sparsescope
