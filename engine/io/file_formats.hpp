#pragma once

#include "engine/io/input.hpp"
#include "engine/io/output_file.hpp"
#include "engine/io/write_options.hpp"

namespace sparsescope {

struct FileFormat {
    std::string_view name;
    std::string_view title;
    std::vector<std::string_view> extensions; ///< Without the dot. The first is the usual one.
    bool (*recognises)(const Input&);
    Contents (*read)(Input&, const ReadOptions&, const Monitor&);
    /// Null for a format that is only read.
    void (*write)(ByteSink&, const Matrix&, const WriteOptions&, const Monitor&);
    /// Whether `write` has a place for these right-hand sides. Null if it never has.
    bool (*holds_rhs)(const Matrix&, const WriteOptions&) = nullptr;
    bool has_variables = false; ///< Writing replaces some of them, and keeps the others.
};

/// In the order in which they are asked whether they recognise a file.
std::span<const FileFormat> file_formats();

/// Recognises the format by the content. Messages start with the file's name.
Contents read_file(const std::filesystem::path& path, const ReadOptions& options = {},
                   const Monitor& monitor = {});

/// By the name's extension.
const FileFormat& format_for_writing(const std::filesystem::path& path);

/// Refuses a name whose extension names no format, or that cannot be written.
void check_target(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, const Matrix& matrix, const WriteOptions& options = {},
                const Monitor& monitor = {});

struct Output {
    std::filesystem::path path;
    Matrix matrix;
    WriteOptions options{};
};

/// Replaces none of the files until all are written.
void write_files(const std::vector<Output>& outputs, const Monitor& monitor);

} // namespace sparsescope
