#include "engine/operations/storage.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/random.hpp"
#include "engine/solve/verdict.hpp"
#include "engine/storage/bsr.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

FormatReport forecast_format(const Matrix& matrix, const Storage& wanted, ScalarType type, Count free_bytes) {
    FormatReport report{fit_storage(wanted, matrix.pattern())};
    report.footprint = forecast(matrix.pattern(), report.storage);
    report.bytes = report.footprint.bytes(type);
    report.padding = report.footprint.slot_count - matrix.nnz();
    report.why_not_fit = why_not_fit(matrix.pattern(), report.storage, report.footprint, type, free_bytes);
    return report;
}

Vector probe_vector(Index size) {
    require_memory(size * Count{sizeof(double)}, "A vector to multiply by");
    Buffer<double> values(size);
    parallel_for(size, [&](Index i) { values[i] = 0.5 + uniform(0, i); });
    return Vector(std::move(values));
}

ProductTime time_product(Backend& backend, const Matrix& matrix, const Facts& facts, const Storage& storage,
                         RunRecord& run, const Monitor& monitor) {
    constexpr int samples = 7;
    monitor.report("Timing " + storage_title(storage));
    const ProductJob job{storage, run.scalar.precision, probe_vector(matrix.cols()), samples};
    ProductResult product = backend.multiply(matrix, job, run.timings, monitor);
    std::ranges::sort(product.seconds);
    const double error =
        run.timings.measure(Phase::verify, [&] { return product_error(matrix, job.x, product.y); });
    // A sum of n products is within about n roundings of the exact one.
    const double rounding = job.precision == Precision::float32 ? 0x1p-23 : 0x1p-52;
    const bool correct = facts.first_non_finite || error <= 4 * rounding * (facts.row_nnz.max + 2.0);
    if (!correct) {
        run.notes.push_back(fmt::format("The product in {} is off by {:.1e}, more than rounding explains.",
                                        storage_title(storage), error));
    }
    return {product.seconds[samples / 2], error, correct};
}

std::size_t best_format(const std::vector<FormatReport>& formats) {
    const auto rank = [](const FormatReport& format) {
        const bool timed = format.product && format.product->correct;
        // CSR wins a tie, as it needs no conversion.
        return std::tuple(!timed, timed ? format.product->seconds : 0, format.bytes,
                          format.storage.format != Format::csr);
    };
    return std::ranges::min_element(formats, {}, rank) - formats.begin();
}

} // namespace

double FormatReport::padding_share() const {
    return padding == 0 ? 0 : static_cast<double>(padding) / static_cast<double>(footprint.slot_count);
}

Parameters parameters(SurveyRequest& request) {
    Storage& sizes = request.sizes;
    const Parameter block{
        {"block", "BSR block", "BSR's block, such as 3 or 2x4; auto takes the one with the fewest bytes."},
        Parameter::Kind::text,
        [&sizes] { return block_name(sizes); },
        [&sizes](std::string_view text) { parse_block(text, sizes); }};
    return {block, whole_parameter({"slice", "Slice height", "Rows in each slice of sliced ELL.", true},
                                   sizes.slice_height, 1, tallest_slice)};
}

SurveyResult survey_storage(Engine& engine, const Matrix& matrix, const SurveyRequest& request,
                            const Monitor& monitor) {
    SurveyResult result;
    result.run.scalar = {request.execution.precision, matrix.is_complex()};
    result.block_size = natural_block_size(matrix.pattern());
    const auto survey = [&](Backend& backend) {
        result.formats.clear();
        for (const FormatRow& row : storage_formats()) {
            monitor.report("Forecasting the formats");
            Storage storage = request.sizes;
            storage.format = row.id;
            FormatReport report = forecast_format(matrix, storage, result.run.scalar, backend.free_memory());
            try {
                if (request.bench && report.why_not_fit.empty()) {
                    report.product = time_product(backend, matrix, engine.facts(matrix, monitor),
                                                  report.storage, result.run, monitor);
                }
            } catch (const MemoryError& error) {
                report.why_not_fit = error.what();
            }
            result.formats.push_back(std::move(report));
        }
    };
    engine.run_on(request.execution.device, result.run, survey);
    result.recommended = best_format(result.formats);
    return result;
}

ConvertResult convert(Engine& engine, const Matrix& matrix, const ConvertRequest& request,
                      const Monitor& monitor) {
    ConvertResult result;
    result.run.scalar = {request.execution.precision, matrix.is_complex()};
    engine.run_on(request.execution.device, result.run, [&](Backend& backend) {
        result.format = forecast_format(matrix, request.storage, result.run.scalar, backend.free_memory());
        if (!result.format.why_not_fit.empty()) {
            throw MemoryError(result.format.why_not_fit);
        }
        const ProductTime product = time_product(backend, matrix, engine.facts(matrix, monitor),
                                                 result.format.storage, result.run, monitor);
        result.format.product = product;
        result.status = product.correct ? Status::converted : Status::inaccurate;
    });
    return result;
}

} // namespace sparsescope
