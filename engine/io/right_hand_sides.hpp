#pragma once

#include "engine/io/candidates.hpp"
#include "engine/io/file_formats.hpp"

// A and b are one system: how b is found, read and written together with its matrix.
namespace sparsescope {

/// "b.mtx", or "f in loads.mat"
std::string name_of(const VectorPlace& place);

/// Takes `b` as the matrix's right-hand side, or notes that its length is wrong.
void offer_rhs(Contents& contents, const std::string& name, const Matrix& b);

/// Looks among the variables that stand beside `matrix` in its file. `load` reads one by its name.
void find_rhs_among(Contents& contents, const std::string& matrix, const std::vector<Candidate>& candidates,
                    const std::function<Matrix(const std::string&)>& load);

/// Looks for NAME_b beside the file NAME, in any format, unless the file has a right-hand side itself.
void find_rhs_beside(Contents& contents, const std::filesystem::path& path, const ReadOptions& options,
                     const Monitor& monitor);

/// The matrix's flags, with the decimal mark that its file turned out to have.
ReadOptions spelling_of(ReadOptions options, const Warnings& warnings);

/// Reads a file that holds one row, or columns of `length`, or a matrix with its right-hand side. `own` are
/// the flags for this file. Those of the matrix, `fallback`, decide only what it leaves ambiguous.
Columns read_columns(const std::filesystem::path& path, Index length, Warnings& warnings,
                     const ReadOptions& own = {}, const ReadOptions& fallback = {},
                     const Monitor& monitor = {});

void require_rhs_length(const Columns& rhs, Index rows);

/// Writes them as a dense matrix, called `variable` in a format that has names. There must be at least one.
void write_columns(const std::filesystem::path& path, const Columns& columns, const Monitor& monitor = {},
                   const std::string& variable = "x");

/// Writes the matrix with `options.rhs`, which goes into NAME_b if the format has no place for it. Neither
/// file may be one of `inputs` by surprise. Returns what the user should be told.
Warnings write_system(const std::filesystem::path& path, const Matrix& matrix, const WriteOptions& options,
                      const std::vector<std::string>& inputs = {}, const Monitor& monitor = {});

} // namespace sparsescope
