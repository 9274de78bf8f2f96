#pragma once

#include "engine/io/symmetry.hpp"
#include "engine/storage/storage.hpp"

namespace sparsescope {

/// The kind of value that a file holds.
enum class Field { automatic, real, complex, integer, pattern };

struct FieldName {
    Field id;
    std::string_view name;
};

inline constexpr std::array fields{
    FieldName{Field::automatic, "auto"},  FieldName{Field::real, "real"},
    FieldName{Field::complex, "complex"}, FieldName{Field::integer, "integer"},
    FieldName{Field::pattern, "pattern"},
};

struct WriteOptions {
    Storage storage{};          ///< The order of the entries.
    bool keep_symmetry = false; ///< Write only one triangle if the matrix has an exact symmetry.
    bool dense = false;         ///< Write every value, zeros included.
    Field field = Field::automatic;
    std::string variable = "A";      ///< The matrix's name, in a format that has names.
    Columns rhs{};                   ///< For a format that has a place for them.
    std::span<const char> earlier{}; ///< The file that is being replaced, whose other variables must stay.
};

/// Resolves `automatic`, and refuses a field that would change a value. A pattern drops values on purpose.
Field field_to_write(const Matrix& matrix, Field wanted);

/// The symmetry by which the lower triangle gives back the whole matrix, value for value.
Symmetry exact_symmetry(const Matrix& matrix);

/// With the diagonal.
Matrix lower_triangle(const Matrix& matrix);

} // namespace sparsescope
