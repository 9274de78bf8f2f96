#include "engine/io/right_hand_sides.hpp"

#include "engine/core/table.hpp"
#include "engine/io/packing/archive.hpp"
#include "engine/io/raw_arrays.hpp"

#include <fmt/ranges.h>

namespace sparsescope {
namespace {

namespace fs = std::filesystem;

Columns columns_of(const Matrix& b, Index length) {
    return b.rows() == length ? split(to_dense(b, Order::by_columns), b.cols()) : Columns{as_vector(b)};
}

void doubt_length(Contents& contents, const std::string& name, Count rows, Count cols) {
    contents.rhs.doubt =
        fmt::format("The right-hand side {} has the wrong length: it is {} x {}, and the matrix has {}.",
                    quote(name), rows, cols, format_count(contents.matrix.rows(), "row", "rows"));
}

bool is_solution_name(std::string_view name) {
    constexpr std::array names{"x",     "x0",     "u",       "u0",    "sol",    "solution",
                               "guess", "xexact", "x_exact", "xtrue", "x_true", "exact"};
    return std::ranges::count(names, lower_case(name)) > 0;
}

bool are_equal(const Columns& some, const Columns& others) {
    return std::ranges::equal(
        some, others, [](const Vector& x, const Vector& y) { return *x.as<Complex>() == *y.as<Complex>(); });
}

/// "a.mtx.gz" gives "a_b" and ".mtx.gz".
std::pair<std::string, std::string> rhs_name_for(const fs::path& path) {
    const bool packed = compression_named(lower_case(path.extension().string())) != Packing::none;
    const std::string stem = (packed ? path.stem() : path).stem().string();
    return {(path.parent_path() / stem).string() + "_b", path.filename().string().substr(stem.size())};
}

/// One in the matrix's own format hides any others.
std::vector<std::string> files_beside(const fs::path& path) {
    const auto [stem, own] = rhs_name_for(path);
    std::error_code ignored;
    if (fs::is_regular_file(stem + own, ignored)) {
        return {stem + own};
    }
    std::vector<std::string> found;
    for (const char* extension : {".mtx", ".mtx.gz", ".npy", ".npz", ".mat", ".petsc", ".csv", ".txt"}) {
        if (fs::is_regular_file(stem + extension, ignored)) {
            found.push_back(stem + extension);
        }
    }
    return found;
}

Contents read_vectors(const fs::path& path, Index length, ReadOptions own, const ReadOptions& fallback,
                      const Monitor& monitor) {
    own.wants_vector = true;
    own.length = length;
    own.petsc_complex_float |= fallback.petsc_complex_float; // No file can tell, and one PETSc wrote both.
    try {
        return read_file(path, own, monitor);
    } catch (const InputError&) {
        if (fallback.decimal_mark == DecimalMark::automatic && fallback.index_base == IndexBase::automatic &&
            fallback.layout != TableLayout::dense) {
            throw;
        }
    }
    own.decimal_mark = own.decimal_mark == DecimalMark::automatic ? fallback.decimal_mark : own.decimal_mark;
    own.index_base = own.index_base == IndexBase::automatic ? fallback.index_base : own.index_base;
    own.layout = own.layout == TableLayout::automatic && fallback.layout == TableLayout::dense
                     ? fallback.layout
                     : own.layout;
    return read_file(path, own, monitor);
}

void pass_on(const fs::path& path, const Warnings& found, Warnings& warnings) {
    for (const std::string& warning : found) {
        warnings.push_back(fmt::format("{}: {}", path.filename().string(), warning));
    }
}

/// Refuses to replace a file that the user did not name, unless it belongs to the matrix that is being
/// replaced.
bool needs_writing(const fs::path& beside, const fs::path& path, const Columns& rhs,
                   const std::vector<std::string>& inputs) {
    std::error_code ignored;
    if (!fs::exists(beside, ignored)) {
        return true;
    }
    try {
        if (Warnings unheard; are_equal(read_columns(beside, rhs.front().size(), unheard), rhs)) {
            return false;
        }
    } catch (const InputError&) { // The file is something else, and is treated as any other.
        ignored.clear();
    }
    const auto is_it = [&](const std::string& input) { return fs::equivalent(beside, input, ignored); };
    if (!fs::exists(path, ignored) || std::ranges::any_of(inputs, is_it)) {
        refuse("Cannot write {}: its right-hand side would replace {}. Choose another name.", path.string(),
               beside.string());
    }
    return true;
}

/// The variables beside a matrix that could be its right-hand side.
struct Neighbours {
    std::vector<Candidate> named;
    std::vector<Candidate> unnamed;
    const Candidate* misfit; ///< A variable that has the name of a b, but not its length.
};

Neighbours neighbours_of(const std::string& matrix, Count rows, const std::vector<Candidate>& candidates) {
    const std::string parent = matrix.substr(0, matrix.rfind('.') + 1);
    std::vector<Candidate> named;
    std::vector<Candidate> unnamed;
    const Candidate* misfit = nullptr;
    for (const Candidate& other : candidates) {
        const std::string_view field = other.field();
        if (other.name == matrix || other.name != parent + std::string(field) ||
            other.rank == Candidate::Rank::unreadable) {
            continue;
        }
        const bool is_vector = std::min(other.rows, other.cols) == 1;
        // A B as wide as it is tall is a second matrix, such as a mass matrix.
        const bool is_matrix = !is_vector && other.cols >= other.rows && field != "b" && field != "rhs";
        if (is_rhs_name(field) && !is_matrix && other.has_length(rows)) {
            named.push_back(other);
        } else if (is_rhs_name(field) && !is_matrix && other.rows * other.cols > 1) {
            misfit = &other;
        } else if (is_vector && rows > 1 && other.has_length(rows) && !is_solution_name(field)) {
            unnamed.push_back(other);
        }
    }
    return {named, unnamed, misfit};
}

} // namespace

std::string name_of(const VectorPlace& place) {
    const std::string file = fs::path(place.file).filename();
    return place.variable.empty() ? file : fmt::format("{} in {}", place.variable, file);
}

void offer_rhs(Contents& contents, const std::string& name, const Matrix& b) {
    if (Candidate::of(name, false, b.rows(), b.cols()).has_length(contents.matrix.rows())) {
        contents.rhs = {columns_of(b, contents.matrix.rows()), name};
    } else {
        doubt_length(contents, name, b.rows(), b.cols());
    }
}

void find_rhs_among(Contents& contents, const std::string& matrix, const std::vector<Candidate>& candidates,
                    const std::function<Matrix(const std::string&)>& load) {
    const auto [named, unnamed, misfit] = neighbours_of(matrix, contents.matrix.rows(), candidates);
    const auto plain_b = std::ranges::find(named, "b", &Candidate::field);
    const std::vector<Candidate>& fitting = !named.empty() || misfit != nullptr ? named : unnamed;
    if (plain_b != named.end() || fitting.size() == 1) {
        const std::string& name = plain_b != named.end() ? plain_b->name : fitting.front().name;
        offer_rhs(contents, name, load(name));
        if (named.size() != 1) {
            contents.warnings.push_back(fmt::format(
                "{} is taken as the right-hand side, {}.", quote(name),
                named.empty() ? "since it is the only vector of that length" : "among " + list_names(named)));
        }
    } else if (!fitting.empty()) {
        contents.rhs.doubt =
            fmt::format("The file holds several that could be the right-hand side: {}.", list_names(fitting));
        for (const Candidate& choice : fitting) {
            contents.rhs.choices.push_back({.variable = choice.name});
        }
    } else if (misfit != nullptr) {
        doubt_length(contents, misfit->name, misfit->rows, misfit->cols);
    }
}

void find_rhs_beside(Contents& contents, const fs::path& path, const ReadOptions& options,
                     const Monitor& monitor) {
    OwnRhs& rhs = contents.rhs;
    if (!rhs.columns.empty() || !rhs.doubt.empty()) {
        return;
    }
    std::vector<std::string> names;
    bool differ = false;
    for (const std::string& file : files_beside(path)) {
        const std::string name = fs::path(file).filename();
        try {
            const Contents b = read_vectors(file, contents.matrix.rows(), {},
                                            spelling_of(options, contents.warnings), monitor);
            if (b.matrix.rows() > 1 && b.matrix.cols() >= std::min(b.matrix.rows(), contents.matrix.cols())) {
                continue; // It is another matrix, such as variant b of this one.
            }
            Contents offered{contents.matrix};
            offer_rhs(offered, name, b.matrix);
            differ |= !names.empty() && !are_equal(offered.rhs.columns, rhs.columns);
            rhs.choices.push_back({file});
            if (names.empty()) {
                rhs = {offered.rhs.columns, name, offered.rhs.doubt, rhs.choices};
                pass_on(file, b.warnings, contents.warnings);
            }
            names.push_back(name);
        } catch (const InputError& error) {
            const std::string_view cause = error.what();
            rhs = {.doubt = fmt::format("The right-hand side could not be read from {}{}", name,
                                        cause.substr(std::min(file.size(), cause.size())))};
            return;
        }
    }
    if (differ) {
        rhs = {.doubt =
                   fmt::format("Several files could be the right-hand side: {}.", fmt::join(names, ", ")),
               .choices = rhs.choices};
    } else {
        rhs.choices.clear();
    }
}

ReadOptions spelling_of(ReadOptions options, const Warnings& warnings) {
    if (std::ranges::count(warnings, decimal_comma_warning) > 0) {
        options.decimal_mark = DecimalMark::comma;
    }
    return options;
}

Columns read_columns(const fs::path& path, Index length, Warnings& warnings, const ReadOptions& own,
                     const ReadOptions& fallback, const Monitor& monitor) {
    const Contents contents = read_vectors(path, length, own, fallback, monitor);
    pass_on(path, contents.warnings, warnings);
    const Matrix& matrix = contents.matrix;
    if (own.variable.empty() || (matrix.rows() == matrix.cols() && matrix.rows() > 1)) {
        if (!contents.rhs.doubt.empty()) {
            refuse("{}: {}", path.string(), contents.rhs.doubt);
        }
        if (!contents.rhs.columns.empty()) {
            return contents.rhs.columns;
        }
    }
    if ((matrix.rows() != length || matrix.cols() == 0) && matrix.rows() != 1 && matrix.cols() != 1) {
        refuse("{}: Expected a vector, or columns of {} values, but this is a {} x {} matrix.", path.string(),
               length, matrix.rows(), matrix.cols());
    }
    return columns_of(matrix, length);
}

void require_rhs_length(const Columns& rhs, Index rows) {
    for (const Vector& b : rhs) {
        if (b.size() != rows) {
            refuse("The right-hand side has the wrong length: it has {}, and the matrix has {}.",
                   format_count(b.size(), "value", "values"), format_count(rows, "row", "rows"));
        }
    }
}

void write_columns(const fs::path& path, const Columns& columns, const Monitor& monitor,
                   const std::string& variable) {
    write_file(path, as_matrix(columns), {.dense = true, .variable = variable}, monitor);
}

Warnings write_system(const fs::path& path, const Matrix& matrix, const WriteOptions& options,
                      const std::vector<std::string>& inputs, const Monitor& monitor) {
    require_rhs_length(options.rhs, matrix.rows());
    const FileFormat& format = format_for_writing(path);
    const bool inside = format.holds_rhs != nullptr && format.holds_rhs(matrix, options);
    std::vector<Output> outputs{{path, matrix, options}};
    Warnings notes;
    std::error_code ignored;
    if (format.has_variables && fs::is_regular_file(path, ignored)) {
        notes.push_back(fmt::format("{} keeps any other variables that it had.", path.string()));
    }
    const auto [stem, extension] = rhs_name_for(path);
    if (options.rhs.empty()) {
        for (const std::string& file : files_beside(path)) {
            notes.push_back(
                fmt::format("{} lies beside it, and will be taken as its right-hand side.", file));
        }
    } else if (!inside && is_stream(path)) {
        outputs.front().options.rhs.clear();
        notes.push_back(
            fmt::format("{} has no place for the right-hand side, so that was left out.", path.string()));
    } else if (!inside) {
        outputs.front().options.rhs.clear();
        if (needs_writing(stem + extension, path, options.rhs, inputs)) {
            outputs.push_back({stem + extension, as_matrix(options.rhs), {.dense = true, .variable = "b"}});
        }
        notes.push_back(fmt::format("The right-hand side is in {}{}, since {} has no place for it.", stem,
                                    extension, path.filename().string()));
    }
    write_files(outputs, monitor);
    return notes;
}

} // namespace sparsescope
