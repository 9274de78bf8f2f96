// The libFuzzer targets. A program's name, such as fuzz-petsc, says which parser it feeds.

#include "engine/core/parallel.hpp"
#include "engine/core/table.hpp"
#include "engine/io/formats/formats.hpp"
#include "engine/io/packing/archive.hpp"

#include <cstdlib>
#include <fstream>

#include <unistd.h>

namespace {

using namespace sparsescope;

std::string& parser() {
    static std::string name;
    return name;
}

/// A form feed separates the files of the ranks.
Contents readRanks(std::string_view bytes) {
    const std::filesystem::path folder =
        std::filesystem::temp_directory_path() / fmt::format("fuzz-hypre-{}", ::getpid());
    const auto remove = [](const std::filesystem::path* path) { std::filesystem::remove_all(*path); };
    const std::unique_ptr<const std::filesystem::path, decltype(remove)> owner(&folder);
    std::filesystem::create_directories(folder);
    int rank = 0;
    for (const std::string_view part : split(bytes, '\f')) {
        std::ofstream(folder / fmt::format("A.{:05}", rank++)) << part;
    }
    return is_hypre_part(folder / "A.00000", Input(open_file(folder / "A.00000")))
               ? read_file(folder / "A.00000")
               : Contents();
}

/// Nothing if the bytes are not for this parser.
std::optional<Contents> parse(std::string_view bytes) {
    if (parser() == "hypre") {
        return readRanks(bytes);
    }
    Input input(open_bytes(bytes));
    if (parser() == "archive") {
        return packing_of(input) != Packing::none ? std::optional(read_any(input, {}, {})) : std::nullopt;
    }
    const FileFormat& format = row_named(file_formats(), parser(), "parser");
    return format.recognises(input) ? std::optional(format.read(input, {}, {})) : std::nullopt;
}

bool isSound(const Contents& contents) {
    const Matrix& matrix = contents.matrix;
    for (Index i = 0; i < matrix.rows(); ++i) {
        const std::span<const Index> row = matrix.pattern().row(i);
        const bool ascends = std::ranges::adjacent_find(row, std::greater_equal{}) == row.end();
        if (!ascends || (!row.empty() && (row.front() < 0 || row.back() >= matrix.cols()))) {
            return false;
        }
    }
    return matrix.values().size() == matrix.nnz() &&
           std::ranges::all_of(contents.rhs.columns,
                               [&](const Vector& b) { return b.size() == matrix.rows(); });
}

} // namespace

extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
    parser() =
        std::filesystem::path(**arguments).filename().string().substr(std::string_view("fuzz-").size());
    set_thread_count(1);
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    try {
        const std::optional<Contents> contents = parse({reinterpret_cast<const char*>(data), size});
        if (contents && !isSound(*contents)) {
            std::abort();
        }
        return 0;
    } catch (const Error&) {
        return 0;
    }
}
