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

/// Reads a file that holds one row, or columns of `length`, or the right-hand side beside a matrix.
/// Of `options`, which are the matrix's, only those on spelling apply, and a dense layout. `variable` may be
/// empty.
Columns read_columns(const std::filesystem::path& path, const std::string& variable, Index length,
                     const ReadOptions& options, Warnings& warnings, const Monitor& monitor = {});

/// Refuses a name whose extension names no format, or that cannot be written.
void check_target(const std::filesystem::path& path);

void write_file(const std::filesystem::path& path, const Matrix& matrix, const WriteOptions& options = {},
                const Monitor& monitor = {});

/// Replaces none of the files until all are written.
void write_files(const std::vector<std::pair<std::filesystem::path, Matrix>>& files,
                 const WriteOptions& options, const Monitor& monitor);

/// Writes them as a dense matrix. There must be at least one.
void write_columns(const std::filesystem::path& path, const Columns& columns, const Monitor& monitor = {});

} // namespace sparsescope
