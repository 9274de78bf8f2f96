#include "engine/petsc/launch.hpp"

#include "engine/io/binary/elements.hpp"
#include "engine/io/formats/formats.hpp"

namespace sparsescope {
namespace {

Vector in_field(const Vector& values, bool complex) {
    return complex && !values.is_complex() ? Vector(Buffer<Complex>(*values.as<Complex>())) : values;
}

} // namespace

void write_petsc_matrix(ByteSink& file, const Matrix& matrix, bool complex, const Monitor& monitor) {
    write_petsc(file, {matrix.shared_pattern(), in_field(matrix.values(), complex)}, {}, monitor);
}

void write_petsc_vectors(ByteSink& file, const Columns& vectors, bool complex, const Monitor& monitor) {
    for (const Vector& vector : vectors) {
        write_petsc_vector(file, in_field(vector, complex), monitor);
    }
}

Columns read_petsc_vectors(const std::filesystem::path& path, std::size_t count, Index length, bool complex) {
    const ElementType scalar{complex ? ElementType::Kind::complex : ElementType::Kind::real, complex ? 16 : 8,
                             std::endian::big};
    try {
        Input input(open_file(path));
        const Buffer<char> file = read_all(input, {});
        Bytes rest = file;
        Columns vectors;
        while (!rest.empty()) {
            take_elements(rest, 2, sizeof(Index), "header field");
            vectors.push_back(decode_values(take_elements(rest, length, scalar.bytes, "values"), scalar));
        }
        if (vectors.size() != count) {
            refuse("It holds {}.", format_count(std::ssize(vectors), "vector", "vectors"));
        }
        return vectors;
    } catch (const InputError& error) {
        throw DeviceError(
            fmt::format("The ranks' solution, {}, cannot be read. {}", path.string(), error.what()));
    }
}

} // namespace sparsescope
