#include "engine/io/formats/formats.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/text.hpp"
#include "engine/io/formats/matlab_variables.hpp"
#include "engine/io/raw_arrays.hpp"
#include "engine/io/right_hand_sides.hpp"

#include <matio.h>

#include <map>

namespace sparsescope {

namespace {

using File = std::unique_ptr<mat_t, int (*)(mat_t*)>;
using Variable = std::unique_ptr<matvar_t, void (*)(matvar_t*)>;
using Kind = ElementType::Kind;

/// matio reports faults only to a log, and may hand back part of a variable as if nothing had happened.
std::string& logged_fault() {
    thread_local std::string fault;
    return fault;
}

void start_log() {
    logged_fault().clear();
    // Newer releases of matio make the message const.
    Mat_LogInitFunc("SparseScope", [](int level, auto* message) {
        if (level <= MATIO_LOG_LEVEL_CRITICAL && logged_fault().empty()) {
            logged_fault() = trim(message);
        }
    });
}

void require_sound(bool holds) {
    if (!holds || !logged_fault().empty()) {
        refuse("The MAT file is truncated or damaged{}{}.", logged_fault().empty() ? "" : ": ",
               logged_fault());
    }
}

/// matio works only on named files.
class ScratchFile {
public:
    ScratchFile() : path_(std::filesystem::temp_directory_path() / "sparsescope-XXXXXX") {
        if (!FileHandle(::mkstemp(path_.data())).is_open()) {
            refuse("A temporary file could not be created as {}.", path_);
        }
    }
    ScratchFile(const ScratchFile&) = delete;
    ScratchFile& operator=(const ScratchFile&) = delete;
    ~ScratchFile() { ::unlink(path_.c_str()); }

    [[nodiscard]] const std::string& path() const { return path_; }

private:
    std::string path_;
};

Vector values_of(const matvar_t& variable, const void* data, Count count, Warnings& warnings) {
    const matio_types stored = variable.data_type;
    const bool is_signed =
        stored == MAT_T_INT8 || stored == MAT_T_INT16 || stored == MAT_T_INT32 || stored == MAT_T_INT64;
    const Kind integer = is_signed ? Kind::signed_integer : Kind::unsigned_integer;
    const ElementType type{stored == MAT_T_DOUBLE || stored == MAT_T_SINGLE ? Kind::real : integer,
                           static_cast<int>(Mat_SizeOf(stored)), std::endian::native};
    require_sound(type.bytes > 0 && (count == 0 || data != nullptr));
    const auto decode = [&](const void* part) {
        Vector values = decode_values(Bytes(static_cast<const char*>(part), count * type.bytes), type);
        if (type.kind != Kind::real) {
            warn_of_long_integers(values, warnings);
        }
        return values;
    };
    if (variable.isComplex == 0 || count == 0) {
        return decode(data);
    }
    const auto* parts = static_cast<const mat_complex_split_t*>(data);
    return join_parts(decode(parts->Re), decode(parts->Im));
}

/// Loads a variable of which only the description has been read.
Matrix load(mat_t* file, matvar_t& variable, Warnings& warnings, const Monitor& monitor) {
    const auto rows = static_cast<Count>(variable.dims[0]);
    const auto cols = static_cast<Count>(variable.dims[1]);
    check_size(rows, cols);
    // Until a sparse variable of version 5 is loaded, nbytes is its room for entries.
    const Count values = variable.class_type == MAT_C_SPARSE
                             ? static_cast<Count>(std::min<std::size_t>(variable.nbytes, max_index)) + cols
                             : require_index(rows * cols, "values of a dense array");
    require_memory(values * Count{sizeof(double)} * (variable.isComplex != 0 ? 4 : 2), "The variable");
    require_sound(Mat_VarReadDataAll(file, &variable) == 0);
    if (variable.class_type != MAT_C_SPARSE) {
        return from_dense(rows, cols, values_of(variable, variable.data, rows * cols, warnings),
                          Order::by_columns, monitor);
    }
    const auto* sparse = static_cast<const mat_sparse_t*>(variable.data);
    require_sound(sparse != nullptr && sparse->jc != nullptr && sparse->njc == cols + 1);
    const Count entries = sparse->jc[cols]; // The arrays may have spare room beyond this.
    require_sound(entries <= sparse->nir && entries <= sparse->ndata);
    return from_coordinates(
        {rows, cols, Buffer<Count>(sparse->ir, sparse->ir + entries),
         expand_pointers(Buffer<Count>(sparse->jc, sparse->jc + cols + 1), cols, entries, 0, "column"),
         entries == 0 ? Vector() : values_of(variable, sparse->data, entries, warnings)},
        warnings, monitor);
}

struct Catalogue {
    std::vector<Candidate> candidates;
    std::map<std::string, matvar_t*> variables;

    void add(matvar_t* variable, const std::string& name, int depth) {
        if (variable == nullptr || variable->rank < 2 || variable->dims == nullptr) {
            return;
        }
        if (variable->rank > 2) {
            candidates.push_back({name, Candidate::Rank::unreadable});
            return;
        }
        const bool single = variable->dims[0] == 1 && variable->dims[1] == 1;
        if (variable->class_type == MAT_C_STRUCT && single && depth < 3) {
            for (unsigned field = 0; field < Mat_VarGetNumberOfFields(variable); ++field) {
                add(Mat_VarGetStructFieldByIndex(variable, field, 0),
                    fmt::format("{}.{}", name, Mat_VarGetStructFieldnames(variable)[field]), depth + 1);
            }
        } else if (variable->class_type == MAT_C_CELL && variable->data != nullptr && depth < 3) {
            for (int cell = 0; cell < static_cast<int>(variable->nbytes / sizeof(matvar_t*)); ++cell) {
                add(Mat_VarGetCell(variable, cell), fmt::format("{}{{{}}}", name, cell + 1), depth + 1);
            }
        } else if (variable->class_type >= MAT_C_SPARSE && variable->class_type <= MAT_C_UINT64) {
            candidates.push_back(Candidate::of(name, variable->class_type == MAT_C_SPARSE,
                                               static_cast<Count>(variable->dims[0]),
                                               static_cast<Count>(variable->dims[1])));
            variables[name] = variable;
        }
    }
};

Variable describe(const char* name, matio_classes kind, const Matrix& matrix, void* data) {
    std::array<std::size_t, 2> size{static_cast<std::size_t>(matrix.rows()),
                                    static_cast<std::size_t>(matrix.cols())};
    return {Mat_VarCreate(name, kind, MAT_T_DOUBLE, 2, size.data(), data,
                          MAT_F_DONT_COPY_DATA | (matrix.is_complex() ? MAT_F_COMPLEX : 0)),
            Mat_VarFree};
}

void require_written(bool holds) {
    if (!holds) {
        refuse("The MAT file could not be written to the temporary folder. {}", logged_fault());
    }
}

void write_variable(mat_t* file, const std::string& name, const Matrix& matrix, bool dense) {
    const Matrix by_columns = transpose(matrix);
    const Vector values = dense ? to_dense(matrix, Order::by_columns) : by_columns.values();
    std::vector<double> real(values.size() + 1); // matio skips an array that is null.
    std::vector<double> imaginary(values.is_complex() ? real.size() : 0);
    for (Index k = 0; k < values.size(); ++k) {
        real[k] = values[k].real();
        if (values.is_complex()) {
            imaginary[k] = values[k].imag();
        }
    }
    mat_complex_split_t parts{real.data(), imaginary.data()};
    void* const data = values.is_complex() ? static_cast<void*>(&parts) : real.data();
    std::vector<mat_uint32_t> rows(by_columns.pattern().columns.begin(), by_columns.pattern().columns.end());
    rows.push_back(0);
    std::vector<mat_uint32_t> starts(by_columns.pattern().row_start.begin(),
                                     by_columns.pattern().row_start.end());
    const auto entries = static_cast<mat_uint32_t>(matrix.nnz());
    mat_sparse_t sparse{std::max(entries, 1U),
                        rows.data(),
                        entries,
                        starts.data(),
                        static_cast<mat_uint32_t>(starts.size()),
                        entries,
                        data};

    const Variable variable = dense ? describe(name.c_str(), MAT_C_DOUBLE, matrix, data)
                                    : describe(name.c_str(), MAT_C_SPARSE, matrix, &sparse);
    require_written(variable && Mat_VarWrite(file, variable.get(), MAT_COMPRESSION_NONE) == 0);
}

} // namespace

bool is_matlab(const Input& input) {
    const std::string_view head = input.head();
    return head.starts_with("MATLAB") && head.size() >= 128 &&
           (head.substr(126, 2) == "IM" || head.substr(126, 2) == "MI");
}

Contents read_matlab(Input& input, const ReadOptions& options, const Monitor& monitor) {
    const ScratchFile copy;
    {
        const Buffer<char> bytes = read_all(input, monitor);
        if (input.head().starts_with("MATLAB 5")) {
            check_mat5(bytes, monitor);
        }
        write_bytes(copy.path(), {bytes.data(), bytes.size()});
    }
    if (input.head().starts_with("MATLAB 7.3")) {
        terminate_class_names(copy.path());
    }
    start_log();
    const File file(Mat_Open(copy.path().c_str(), MAT_ACC_RDONLY), Mat_Close);
    require_sound(file != nullptr);
    std::vector<Variable> owned;
    Catalogue catalogue;
    while (Variable variable{Mat_VarReadNextInfo(file.get()), Mat_VarFree}) {
        monitor.report("Reading");
        catalogue.add(variable.get(), variable->name != nullptr ? variable->name : "", 0);
        owned.push_back(std::move(variable));
    }
    require_sound(true);
    const std::string name = choose_candidate(catalogue.candidates, options).name;
    Contents contents{.matrix = {}, .format = "MATLAB, variable " + name, .variable = name};
    contents.matrix = load(file.get(), *catalogue.variables.at(name), contents.warnings, monitor);
    if (!options.wants_vector) {
        find_rhs_among(contents, name, catalogue.candidates, [&](const std::string& other) {
            return load(file.get(), *catalogue.variables.at(other), contents.warnings, monitor);
        });
    }
    return contents;
}

void write_matlab(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor) {
    std::vector<std::string> names{options.variable};
    names.resize(options.rhs.empty() ? 1 : 2, "b");
    const Input earlier(open_bytes(options.earlier));
    require_extensible(earlier);
    const bool extends = is_matlab(earlier);
    const bool extends_hdf5 = extends && earlier.head().starts_with("MATLAB 7.3");
    const OtherVariables others =
        extends && !extends_hdf5 ? OtherVariables(options.earlier, names) : OtherVariables();

    // A variable of version 5 must stay under 2 GiB.
    const Count values = options.dense ? Count{matrix.rows()} * matrix.cols() : matrix.nnz();
    const Count largest =
        std::max(values * (matrix.is_complex() ? 16 : 8) + (options.dense ? 0 : 4 * (values + matrix.cols())),
                 16 * std::ssize(options.rhs) * matrix.rows());
    const bool large = largest >= 2'000'000'000;
    if (large && !others.empty()) {
        refuse("The matrix needs version 7.3 of the MAT format, and the file's other variables are in "
               "version 5. Choose another name.");
    }
    const ScratchFile draft;
    monitor.report("Writing");
    start_log();
    if (extends_hdf5) {
        write_bytes(draft.path(), {options.earlier.data(), options.earlier.size()});
        remove_hdf5_variables(draft.path(), names);
    }
    File mat(extends_hdf5 ? Mat_Open(draft.path().c_str(), MAT_ACC_RDWR)
                          : Mat_CreateVer(draft.path().c_str(), nullptr, large ? MAT_FT_MAT73 : MAT_FT_MAT5),
             Mat_Close);
    require_written(mat != nullptr);
    write_variable(mat.get(), options.variable, matrix, options.dense);
    if (!options.rhs.empty()) {
        write_variable(mat.get(), "b", as_matrix(options.rhs), true);
    }
    require_written(Mat_Close(mat.release()) == 0 &&
                    std::filesystem::file_size(draft.path()) >=
                        (values + options.rhs.size() * matrix.rows()) * sizeof(double));
    Input written(open_file(draft.path()));
    if (!others.empty()) { // They come first, under their own header.
        std::array<char, 128> header{};
        require_written(written.read(header) == header.size());
        others.write(file);
    }
    std::string piece(std::size_t{1} << 20, '\0');
    while (const std::size_t length = written.read(piece)) {
        monitor.report("Writing", written.fraction());
        file.write({piece.data(), length});
    }
}

} // namespace sparsescope
