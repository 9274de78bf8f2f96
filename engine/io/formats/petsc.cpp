#include "engine/io/formats/formats.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/table.hpp"
#include "engine/io/binary/elements.hpp"
#include "engine/io/raw_arrays.hpp"
#include "engine/io/right_hand_sides.hpp"

namespace sparsescope {

namespace {

using Kind = ElementType::Kind;

constexpr Index matrix_class = 1211216;
constexpr Index vector_class = 1211214;

constexpr Count dense_marker = -1;

/// A matrix is its class, rows, columns, entries, row lengths, columns and values. A vector is its class,
/// length and values. All is big-endian, and the sizes of an integer and of a scalar are not recorded.
struct Object {
    bool vector = false;
    bool dense = true;
    Count rows = 0;
    Count cols = 1;
    Bytes lengths{};
    Bytes columns{};
    Bytes values{};
};

ElementType integer_type(std::string_view head) {
    return {ElementType::Kind::signed_integer, head.starts_with(std::string_view("\0\0\0\0", 4)) ? 8 : 4,
            std::endian::big};
}

/// The file as it parses with one scalar type.
struct Reading {
    ElementType scalar;
    std::vector<Object> objects{}; ///< Each is followed by another of PETSc's objects, or by the file's end.
    std::string fault{};           ///< Why the rest could not be read; empty if there is no rest.
};

Reading split_objects(Bytes rest, ElementType integer, ElementType scalar) {
    const auto next_from = [&](Bytes& bytes) {
        return decode_indices(take_elements(bytes, 1, integer.bytes, "header field"), integer)[0];
    };
    Reading reading{scalar};
    try {
        while (!rest.empty()) {
            const Count id = next_from(rest);
            if (id != matrix_class && id != vector_class) {
                refuse("It holds a PETSc object that is neither a matrix nor a vector.");
            }
            Object object{.vector = id == vector_class, .rows = next_from(rest)};
            object.cols = object.vector ? 1 : next_from(rest);
            check_size(object.rows, object.cols);
            const Count entries = object.vector ? dense_marker : next_from(rest);
            object.dense = entries == dense_marker;
            if (!object.dense) {
                object.lengths = take_elements(rest, object.rows, integer.bytes, "rows");
                object.columns = take_elements(rest, entries, integer.bytes, "entries");
            }
            object.values = take_elements(rest, object.dense ? object.rows * object.cols : entries,
                                          scalar.bytes, "values");
            // The classes of all PETSc's objects share their leading digits.
            if (Bytes ahead = rest; !rest.empty() && next_from(ahead) / 100 != matrix_class / 100) {
                refuse("The file is truncated or damaged: its length fits no scalar type.");
            }
            reading.objects.push_back(object);
        }
    } catch (const InputError& error) {
        reading.fault = error.what();
    }
    return reading;
}

/// The scalar type is the one that accounts for the most objects.
Reading find_objects(Bytes bytes, ElementType integer, const ReadOptions& options) {
    const ElementType eight{options.petsc_complex_float ? Kind::complex : Kind::real, 8, std::endian::big};
    const std::array readings{split_objects(bytes, integer, eight),
                              split_objects(bytes, integer, {Kind::complex, 16, std::endian::big}),
                              split_objects(bytes, integer, {Kind::real, 4, std::endian::big})};
    const Reading& best = *std::ranges::max_element(
        readings, {}, [](const Reading& reading) { return reading.objects.size(); });
    if (best.objects.empty()) {
        throw InputError(best.fault);
    }
    return best;
}

Matrix decode(const Object& object, ElementType integer, ElementType scalar, Warnings& warnings,
              const Monitor& monitor) {
    const Vector values = decode_values(object.values, scalar);
    if (object.dense) {
        return from_dense(object.rows, object.cols, values, Order::by_rows, monitor);
    }
    Buffer<Count> pointers{0};
    for (const Count length : decode_indices(object.lengths, integer)) {
        pointers.push_back(pointers.back() + std::clamp<Count>(length, -1, max_index));
    }
    return from_coordinates({object.rows, object.cols,
                             expand_pointers(pointers, object.rows, values.size(), 0, "row"),
                             decode_indices(object.columns, integer), values},
                            warnings, monitor);
}

} // namespace

bool is_petsc(const Input& input) {
    const ElementType integer = integer_type(input.head());
    if (std::ssize(input.head()) < integer.bytes) {
        return false;
    }
    const Count id = decode_indices(input.head().substr(0, integer.bytes), integer)[0];
    return id == matrix_class || id == vector_class;
}

std::pair<Count, Count> petsc_shape(const Input& input) {
    const ElementType integer = integer_type(input.head());
    Bytes head = input.head();
    const Buffer<Count> header =
        decode_indices(take_elements(head, 3, integer.bytes, "header field"), integer);
    return {header[1], header[0] == matrix_class ? header[2] : 1};
}

Contents read_petsc(Input& input, const ReadOptions& options, const Monitor& monitor) {
    const ElementType integer = integer_type(input.head());
    const Buffer<char> bytes = read_all(input, monitor);
    const auto [scalar, objects, fault] = find_objects(bytes, integer, options);
    // PETSc's own examples take the first matrix as A, and the first vector as b.
    std::vector<Candidate> candidates;
    std::array<int, 2> seen{};
    for (const Object& object : objects) {
        const int number = ++seen[object.vector ? 1 : 0];
        candidates.push_back(
            {fmt::format("{}{}", object.vector ? 'b' : 'A', number > 1 ? std::to_string(number) : ""),
             object.vector ? Candidate::Rank::vector : Candidate::Rank::sparse});
    }
    const Object& chosen = objects[&choose_candidate(candidates, options) - candidates.data()];
    const bool complex = scalar.kind == ElementType::Kind::complex;
    const ScalarType type{scalar.bytes == (complex ? 8 : 4) ? Precision::float32 : Precision::float64,
                          complex};
    Contents contents{.matrix = {},
                      .format = fmt::format("PETSc, {}-bit indices, {}", 8 * integer.bytes, type.name())};
    contents.warnings.push_back(fmt::format(
        "A PETSc file does not record its scalar type. By its length, it was read as {}.", type.name()));
    if (seen[0] > 1 && options.variable.empty() && !chosen.vector) {
        contents.warnings.push_back(
            fmt::format("The file holds {}. The first matrix was read.", list_names(candidates)));
    }
    if (seen[1] > 1 && options.variable.empty() && chosen.vector) {
        contents.warnings.push_back(
            fmt::format("The file holds {}. The first vector was read.", list_names(candidates)));
    }
    if (!fault.empty()) {
        contents.warnings.push_back("The end of the file was left out. " + fault);
    }
    contents.matrix = decode(chosen, integer, scalar, contents.warnings, monitor);
    if (const auto b = std::ranges::find_if(objects, &Object::vector); b != objects.end() && !chosen.vector) {
        offer_rhs(contents, "b", decode(*b, integer, scalar, contents.warnings, monitor));
    }
    return contents;
}

void write_petsc_vector(ByteSink& file, const Vector& vector, const Monitor& monitor) {
    write_array(file, std::array{vector_class, vector.size()}, std::endian::big, monitor);
    vector.visit([&](const auto& values) { write_array(file, values, std::endian::big, monitor); });
}

void write_petsc(ByteSink& file, const Matrix& matrix, const WriteOptions& options, const Monitor& monitor) {
    const auto put = [&](const auto& array) { write_array(file, array, std::endian::big, monitor); };
    const Pattern& pattern = matrix.pattern();
    if (options.dense && pattern.cols == 1) {
        write_petsc_vector(file, as_vector(matrix), monitor);
        return;
    }
    Buffer<Index> lengths(pattern.rows);
    std::transform(pattern.row_start.begin() + 1, pattern.row_start.end(), pattern.row_start.begin(),
                   lengths.begin(), std::minus{});
    put(std::array{matrix_class, pattern.rows, pattern.cols, pattern.nnz()});
    put(lengths);
    put(pattern.columns);
    matrix.values().visit(put);
    for (const Vector& b : options.rhs) {
        write_petsc_vector(file, matrix.is_complex() ? Vector(*b.as<Complex>()) : b, monitor);
    }
}

} // namespace sparsescope
