#include "engine/io/file_formats.hpp"

#include "engine/core/build_rows.hpp"

#include "engine/core/text.hpp"
#include "engine/io/formats/harwell_boeing.hpp"
#include "engine/io/formats/hypre.hpp"
#include "engine/io/formats/libsvm.hpp"
#include "engine/io/formats/matlab.hpp"
#include "engine/io/formats/matlab4.hpp"
#include "engine/io/formats/matrix_market.hpp"
#include "engine/io/formats/numpy.hpp"
#include "engine/io/formats/petsc.hpp"
#include "engine/io/formats/table.hpp"
#include "engine/io/packing/archive.hpp"
#include "engine/io/packing/unpack.hpp"
#include "engine/io/raw_arrays.hpp"

#include <list>
#include <numeric>

namespace sparsescope {
namespace {

Packing compression_for(const std::filesystem::path& path) {
    return compression_named(lower_case(path.extension().string()));
}

const FileFormat& format_for_writing(const std::filesystem::path& path) {
    const std::string extension =
        lower_case((compression_for(path) == Packing::none ? path : path.stem()).extension().string());
    std::string known;
    for (const FileFormat& format : file_formats()) {
        for (const std::string_view candidate : format.extensions) {
            if (extension.empty() || extension == fmt::format(".{}", candidate)) {
                return format;
            }
        }
        known += format.write != nullptr ? fmt::format(".{}, ", format.extensions.front()) : "";
    }
    refuse("Cannot write {}: the name must end in {}or one of these and .gz, .bz2, .xz or .zst.",
           path.string(), known);
}

/// Puts the file's name before any fault.
template <class Read>
auto naming_faults(const std::filesystem::path& path, const Read& read) {
    try {
        return read();
    } catch (const AmbiguousInput& error) {
        throw AmbiguousInput(fmt::format("{}: {}", path.string(), error.what()));
    } catch (const InputError& error) {
        refuse("{}: {}", path.string(), error.what());
    } catch (const MemoryError& error) {
        throw MemoryError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

} // namespace

std::span<const FileFormat> file_formats() {
    static const std::array formats{
        FileFormat{"matrix-market",
                   "Matrix Market",
                   {"mtx", "mm"},
                   is_matrix_market,
                   read_matrix_market,
                   write_matrix_market},
        FileFormat{"matlab", "MATLAB", {"mat"}, is_matlab, read_matlab, write_matlab},
        FileFormat{"matlab4", "MATLAB version 4", {}, is_matlab4, read_matlab4, nullptr},
        FileFormat{"npz", "SciPy", {"npz"}, is_npz, read_npz, write_npz},
        FileFormat{"npy", "NumPy, dense", {"npy"}, is_npy, read_npy, write_npy},
        FileFormat{"petsc", "PETSc", {"petsc"}, is_petsc, read_petsc, write_petsc},
        FileFormat{"harwell-boeing",
                   "Rutherford-Boeing",
                   {"rb"},
                   is_harwell_boeing,
                   read_harwell_boeing,
                   write_rutherford_boeing},
        FileFormat{"libsvm", "LIBSVM", {}, is_libsvm, read_libsvm, nullptr},
        FileFormat{"table", "CSV", {"csv"}, is_table, read_table, write_csv},
    };
    return formats;
}

Contents read_file(const std::filesystem::path& path, const ReadOptions& options, const Monitor& monitor) {
    return naming_faults(path, [&] {
        Input input(open_file(path));
        Contents contents = is_hypre_part(path, input) ? read_hypre(path, options, monitor)
                                                       : read_any(input, options, monitor);
        if (options.symmetry) {
            contents.matrix = expand_symmetry(contents.matrix, *options.symmetry, contents.warnings, monitor);
        }
        if (const Matrix& matrix = contents.matrix;
            options.size && *options.size != std::pair<Count, Count>(matrix.rows(), matrix.cols())) {
            refuse("The file's own size is {} x {}, not the one that was set.", matrix.rows(), matrix.cols());
        }
        return contents;
    });
}

Columns read_columns(const std::filesystem::path& path, const std::string& variable, Index length,
                     const ReadOptions& options, Warnings& warnings, const Monitor& monitor) {
    const Contents contents =
        read_file(path,
                  {.index_base = options.index_base,
                   .decimal_mark = options.decimal_mark,
                   .layout = options.layout == TableLayout::dense ? options.layout : TableLayout::automatic,
                   .variable = variable,
                   .petsc_complex_float = options.petsc_complex_float,
                   .wants_vector = true},
                  monitor);
    for (const std::string& warning : contents.warnings) {
        warnings.push_back(fmt::format("{}: {}", path.filename().string(), warning));
    }
    const Matrix& matrix = contents.matrix;
    if (contents.rhs && (variable.empty() || (matrix.rows() == matrix.cols() && matrix.rows() > 1))) {
        return {*contents.rhs};
    }
    return naming_faults(path, [&] {
        if (matrix.rows() == length && matrix.cols() > 0) {
            return split(to_dense(matrix, Order::by_columns), matrix.cols());
        }
        if (matrix.rows() != 1 && matrix.cols() != 1) {
            refuse("Expected a vector, or columns of {} values, but this is a {} x {} matrix.", length,
                   matrix.rows(), matrix.cols());
        }
        return Columns{as_vector(matrix)};
    });
}

void check_target(const std::filesystem::path& path) {
    check_writable(path);
    format_for_writing(path);
}

void write_file(const std::filesystem::path& path, const Matrix& matrix, const WriteOptions& options,
                const Monitor& monitor) {
    write_files({{path, matrix}}, options, monitor);
}

void write_files(const std::vector<std::pair<std::filesystem::path, Matrix>>& files,
                 const WriteOptions& options, const Monitor& monitor) {
    std::list<OutputFile> drafts;
    for (const auto& file : files) {
        const FileFormat& format = format_for_writing(file.first);
        write_compressed(drafts.emplace_back(file.first), compression_for(file.first),
                         [&](ByteSink& sink) { format.write(sink, file.second, options, monitor); });
    }
    monitor.check();
    for (OutputFile& draft : drafts) {
        draft.commit();
    }
}

void write_columns(const std::filesystem::path& path, const Columns& columns, const Monitor& monitor) {
    const Index rows = columns.front().size();
    const auto cols = static_cast<Index>(columns.size());
    const Matrix matrix = join(columns).visit([&]<class T>(const Buffer<T>& values) {
        return build_rows<T>(rows, cols, [&](Index i, const auto& emit) {
            for (Index j = 0; j < cols; ++j) {
                emit(j, values[j * rows + i]);
            }
        });
    });
    write_file(path, matrix, {.dense = true}, monitor);
}

} // namespace sparsescope
