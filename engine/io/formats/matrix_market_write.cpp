#include "engine/core/table.hpp"
#include "engine/io/formats/formats.hpp"
#include "engine/io/text/line_writer.hpp"
#include "engine/storage/formats.hpp"
#include "engine/storage/stored_matrix.hpp"

namespace sparsescope {
namespace {

constexpr Count numbers_per_entry = 4;

template <class T>
void put_value(TextCursor& cursor, T value, Field field) {
    if (field == Field::complex) {
        cursor.put(real_part(value), ' ');
        cursor.put(imaginary_part(value), '\n');
    } else if (field == Field::integer) {
        cursor.put_integer(real_part(value), '\n');
    } else if (field == Field::real) {
        cursor.put(real_part(value), '\n');
    }
}

template <class T>
void put_entry(TextCursor& cursor, Index row, Index column, T value, Field field) {
    cursor.put(row + 1, ' ');
    cursor.put(column + 1, field == Field::pattern ? '\n' : ' ');
    put_value(cursor, value, field);
}

template <class T>
void write_by_rows(ByteSink& file, const Csr<T>& a, Field field, const Monitor& monitor) {
    const Pattern& pattern = *a.pattern;
    const auto format = [&](Count begin, Count end, TextCursor& cursor) {
        Index row = pattern.row_of(static_cast<Index>(begin));
        for (Count k = begin; k < end; ++k) {
            while (k >= pattern.row_start[row + 1]) {
                ++row;
            }
            put_entry(cursor, row, pattern.columns[k], (*a.values)[k], field);
        }
    };
    write_lines(file, pattern.nnz(), numbers_per_entry, format, monitor);
}

template <class T>
void write_as_stored(ByteSink& file, const Csr<T>& a, const Storage& storage, Field field,
                     const Monitor& monitor) {
    monitor.report("Converting");
    const Triplets<T> entries = HostStorage<T>::entries(HostStorage<T>::build(a, storage), a);
    const auto format = [&](Count begin, Count end, TextCursor& cursor) {
        for (Count k = begin; k < end; ++k) {
            put_entry(cursor, entries.row[k], entries.column[k], entries.value[k], field);
        }
    };
    write_lines(file, entries.size(), numbers_per_entry, format, monitor);
}

template <class T>
void write_array(ByteSink& file, const Csr<T>& a, Symmetry symmetry, Field field, const Monitor& monitor) {
    const Count rows = a.pattern->rows;
    const auto format = [&](Count begin, Count end, TextCursor& cursor) {
        for (Count cell = begin; cell < end; ++cell) {
            const auto i = static_cast<Index>(cell % rows);
            const auto j = static_cast<Index>(cell / rows);
            if (symmetry == Symmetry::general || i > j || (i == j && symmetry != Symmetry::skew)) {
                put_value(cursor, a.at(i, j), field);
            }
        }
    };
    write_lines(file, require_index(rows * a.pattern->cols, "values of a dense array"), 2, format, monitor);
}

} // namespace

void write_matrix_market(ByteSink& file, const Matrix& matrix, const WriteOptions& options,
                         const Monitor& monitor) {
    const Field field = field_to_write(matrix, options.field);
    if (options.dense && field == Field::pattern) {
        refuse("A dense array lists values, so its field cannot be pattern.");
    }
    const Symmetry symmetry = options.keep_symmetry ? exact_symmetry(matrix) : Symmetry::general;
    // A pattern has no values that could be negated or conjugated.
    const Symmetry named =
        field == Field::pattern && symmetry != Symmetry::general ? Symmetry::symmetric : symmetry;
    const Matrix listed = symmetry == Symmetry::general ? matrix : lower_triangle(matrix);
    const bool reordered = !options.dense && options.storage.format != Format::csr;
    Storage storage = fit_storage(options.storage, matrix.pattern());
    if (storage.format == Format::sdia && symmetry != Symmetry::general) { // One triangle is not symmetric.
        storage.format = Format::dia;
    }
    if (reordered) {
        require_fit(listed, storage, {Precision::float64, matrix.is_complex()}, available_memory());
    }

    file.write(fmt::format("%%MatrixMarket matrix {} {} {}\n", options.dense ? "array" : "coordinate",
                           row_for(fields, field).name, row_for(symmetries, named).name));
    if (reordered) {
        file.write(fmt::format("% Entries are in the order of {} storage, without its padding.\n",
                               storage_name(storage)));
    }
    file.write(options.dense ? fmt::format("{} {}\n", matrix.rows(), matrix.cols())
                             : fmt::format("{} {} {}\n", matrix.rows(), matrix.cols(), listed.nnz()));
    listed.visit([&](const auto& a) {
        if (options.dense) {
            write_array(file, a, symmetry, field, monitor);
        } else if (reordered) {
            write_as_stored(file, a, storage, field, monitor);
        } else {
            write_by_rows(file, a, field, monitor);
        }
    });
}

} // namespace sparsescope
