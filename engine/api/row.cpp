#include "engine/api/row.hpp"

#include "engine/linalg/residual.hpp"

namespace sparsescope {
namespace {

/// Conjugated, and of norm 1 unless it is zero.
Vector direction_of(const Vector& row) {
    const double length = norm(row);
    return row.visit([&]<class T>(Buffer<T> values) {
        parallel_for(row.size(),
                     [&](Index j) { values[j] = length > 0 ? conjugate(values[j]) / length : T{}; });
        return Vector(std::move(values));
    });
}

std::vector<SimilarRow> most_similar(const Matrix& matrix, const Vector& products,
                                     const RowRequest& request) {
    const Pattern& pattern = matrix.pattern();
    std::vector<SimilarRow> rows;
    for (Index i = 0; i < pattern.rows; ++i) {
        if (i != request.row && products[i] != 0.0) {
            double length = 0;
            for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                length = std::hypot(length, std::abs(matrix.values()[k]));
            }
            rows.push_back({i, std::min(1.0, std::abs(products[i]) / length)});
        }
    }
    std::ranges::stable_sort(rows, std::greater{}, &SimilarRow::cosine);
    rows.resize(std::min<std::size_t>(rows.size(), request.most_similar));
    return rows;
}

} // namespace

Parameters parameters(RowRequest& request) {
    return {whole_parameter({"similar", "Similar rows", "How many rows to list."}, request.most_similar, 0,
                            max_index)};
}

Parameters inputs(RowRequest& request) {
    return {{{"row", "Row", "The row, counted from 1."},
             Parameter::Kind::positional,
             [&request] { return std::to_string(Count{request.row} + 1); },
             [&request](std::string_view text) {
                 request.row = parse_whole_setting(text, "The row", 1, max_index) - 1;
             }}};
}

RowResult inspect_row(Engine& engine, const Matrix& matrix, const RowRequest& request,
                      const Monitor& monitor) {
    if (request.row < 0 || request.row >= matrix.rows()) {
        refuse("There is no row {}: the matrix has {}.", monitor.origin.shown(request.row),
               format_count(matrix.rows(), "row", "rows"));
    }
    const Facts facts = engine.facts(matrix, monitor);
    require_finite(matrix, facts, monitor.origin);
    const Precision precision = request.execution.precision;
    RowResult result{.origin = monitor.origin,
                     .run = {.scalar = {precision, matrix.is_complex()}},
                     .row = request.row,
                     .nnz = matrix.pattern().row_length(request.row)};
    Vector products;
    engine.run_on(request.execution.device, result.run, [&](Backend& backend) {
        const StorageJob form{{backend.info().gpu ? Format::ellr : Format::csr}, precision};
        result.values = backend.storage().expand_row(matrix, request.row, form, result.run.timings, monitor);
        products = backend.storage()
                       .multiply(matrix, {form, direction_of(result.values)}, result.run.timings, monitor)
                       .y;
    });
    result.similar =
        result.run.timings.measure(Phase::analysis, [&] { return most_similar(matrix, products, request); });
    result.run.add_note(precision_note(facts, precision));
    return result;
}

} // namespace sparsescope
