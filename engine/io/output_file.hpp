#pragma once

#include "engine/core/scalar.hpp"
#include "engine/io/file_handle.hpp"

#include <filesystem>

namespace sparsescope {

class ByteSink {
public:
    ByteSink() = default;
    ByteSink(const ByteSink&) = delete;
    ByteSink& operator=(const ByteSink&) = delete;
    virtual ~ByteSink() = default;

    virtual void write(std::string_view bytes) = 0;
};

/// Writes beside the target and renames on `commit`, so a failure never harms an existing file.
/// A pipe, a device or a standard stream cannot be replaced, and is written directly.
class OutputFile final : public ByteSink {
public:
    explicit OutputFile(std::filesystem::path target);
    ~OutputFile() override;

    void write(std::string_view bytes) override;
    void commit();

private:
    void open_beside_target();
    [[noreturn]] void fail() const;

    std::filesystem::path name_;   ///< As the user gave it.
    std::filesystem::path target_; ///< With links resolved.
    std::filesystem::path draft_;
    FileHandle file_;
    Count written_ = 0;
    Count flushed_ = 0;
};

/// Whether the path leads to where this program's standard output goes, as /dev/stdout does.
bool is_standard_output(const std::filesystem::path& path);

/// Whether it leads to standard output, a pipe or a device, beside which no other file belongs.
bool is_stream(const std::filesystem::path& path);

/// Writes a whole file through an OutputFile.
void write_bytes(const std::filesystem::path& target, std::string_view bytes);

/// With its parents, unless it exists.
void create_folder(const std::filesystem::path& folder);

/// Refuses a target that could not be written, so that long work is not done in vain.
void check_writable(const std::filesystem::path& target);

} // namespace sparsescope
