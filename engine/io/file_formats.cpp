#include "engine/io/file_formats.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/text.hpp"
#include "engine/io/matrix_market.hpp"
#include "engine/io/text/text_reader.hpp"

#include <list>
#include <numeric>

namespace sparsescope {
namespace {

/// Says what the file is instead, where that is a common mishap.
[[noreturn]] void refuse_unknown(const Input& input) {
    const std::string head = TextReader::decoded_head(input);
    const std::string_view text = trim(head);
    const std::string start = lower_case(text.substr(0, 100));
    if (text.empty()) {
        refuse("The file is empty.");
    }
    if (start.starts_with("<!doctype html") || start.starts_with("<html")) {
        refuse("This is an HTML web page, not a matrix. The download probably saved the page instead of the "
               "file.");
    }
    if (start.starts_with("version https://git-lfs")) {
        refuse("This is a Git LFS pointer, not a matrix. Fetch the real file with \"git lfs pull\".");
    }
    if (head.find('\0') != std::string::npos) {
        refuse("This is a binary or compressed file, not Matrix Market text.");
    }
    refuse("This is not a Matrix Market file: it has no %%MatrixMarket banner, and starts with {}.",
           quote(trim(text.substr(0, text.find('\n')))));
}

Contents read_any(Input& input, const ReadOptions& options, const Monitor& monitor) {
    for (const FileFormat& format : file_formats()) {
        if (format.recognises(input)) {
            return format.read(input, options, monitor);
        }
    }
    refuse_unknown(input);
}

const FileFormat& format_for_writing(const std::filesystem::path& path) {
    const std::string extension = lower_case(path.extension().string());
    if (extension.empty()) {
        return file_formats().front();
    }
    std::string known;
    for (const FileFormat& format : file_formats()) {
        for (const std::string_view candidate : format.extensions) {
            if (extension == fmt::format(".{}", candidate)) {
                return format;
            }
        }
        known +=
            fmt::format("{}.{} for {}", known.empty() ? "" : ", ", format.extensions.front(), format.title);
    }
    refuse("Cannot write {}: the name must end in {}.", path.string(), known);
}

} // namespace

std::span<const FileFormat> file_formats() {
    static const std::array formats{
        FileFormat{"Matrix Market", {"mtx", "mm"}, is_matrix_market, read_matrix_market, write_matrix_market},
    };
    return formats;
}

Contents read_file(const std::filesystem::path& path, const ReadOptions& options, const Monitor& monitor) {
    try {
        Input input(open_file(path));
        return read_any(input, options, monitor);
    } catch (const InputError& error) {
        refuse("{}: {}", path.string(), error.what());
    } catch (const MemoryError& error) {
        throw MemoryError(fmt::format("{}: {}", path.string(), error.what()));
    }
}

Vector read_vector(const std::filesystem::path& path, const ReadOptions& options, Warnings& warnings,
                   const Monitor& monitor) {
    const Contents contents = read_file(path, options, monitor);
    const Matrix& matrix = contents.matrix;
    if (matrix.rows() != 1 && matrix.cols() != 1) {
        refuse("{}: Expected a vector, but this is a {} x {} matrix.", path.string(), matrix.rows(),
               matrix.cols());
    }
    for (const std::string& warning : contents.warnings) {
        warnings.push_back(fmt::format("{}: {}", path.filename().string(), warning));
    }
    return matrix.visit([&]<class T>(const Csr<T>& a) {
        const bool column = matrix.cols() == 1;
        const Index length = column ? matrix.rows() : matrix.cols();
        require_memory(length * Count{sizeof(T)}, "The vector");
        Buffer<T> values(length);
        for (Index i = 0; i < length; ++i) {
            values[i] = column ? a.at(i, 0) : a.at(0, i);
        }
        return Vector(std::move(values));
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
    for (const auto& [path, matrix] : files) {
        const FileFormat& format = format_for_writing(path);
        format.write(drafts.emplace_back(path), matrix, options, monitor);
    }
    monitor.check();
    for (OutputFile& draft : drafts) {
        draft.commit();
    }
}

void write_vector(const std::filesystem::path& path, const Vector& vector, const Monitor& monitor) {
    Pattern column{vector.size(), 1, Buffer<Index>(Count{vector.size()} + 1),
                   Buffer<Index>(vector.size(), 0)};
    std::iota(column.row_start.begin(), column.row_start.end(), 0);
    write_file(path, Matrix(std::move(column), vector), {.dense = true}, monitor);
}

} // namespace sparsescope
