#pragma once

#include "engine/io/contents.hpp"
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
};

/// In the order in which they are asked whether they recognise a file.
std::span<const FileFormat> file_formats();

/// Recognises the format by the content. Messages start with the file's name.
Contents read_file(const std::filesystem::path& path, const ReadOptions& options = {},
                   const Monitor& monitor = {});

/// Reads a file that holds one row or one column, or the right-hand side that a file has beside its matrix.
/// Of `options`, which are the matrix's, only those on spelling apply. `variable` may be empty.
Vector read_vector(const std::filesystem::path& path, const std::string& variable, const ReadOptions& options,
                   Warnings& warnings, const Monitor& monitor = {});

/// Refuses a name whose extension names no format, or that cannot be written.
void check_target(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, const Matrix& matrix, const WriteOptions& options = {},
                const Monitor& monitor = {});

/// Replaces none of the files until all are written.
void write_files(const std::vector<std::pair<std::filesystem::path, Matrix>>& files,
                 const WriteOptions& options, const Monitor& monitor);

/// Writes one dense column.
void write_vector(const std::filesystem::path& path, const Vector& vector, const Monitor& monitor = {});

} // namespace sparsescope
