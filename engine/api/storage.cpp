#include "engine/api/storage.hpp"

#include "engine/io/array_export.hpp"
#include "engine/storage/formats.hpp"

#include <cstring>

namespace sparsescope {
namespace {

/// The memory that a converted matrix may take. On the GPU, its CSR stays there too.
Count room_for(Format format, const Backend& backend, const Matrix& matrix, ScalarType type) {
    const bool gpu = backend.info().gpu;
    if (format == Format::csr && !gpu) {
        return std::numeric_limits<Count>::max(); // It is the matrix as loaded.
    }
    const Count beside = gpu && format != Format::csr ? forecast(matrix, {}).bytes(type) : 0;
    return std::max<Count>(0, backend.free_memory() - beside -
                                  (Count{matrix.rows()} + matrix.cols()) * type.bytes());
}

FormatReport forecast_format(const Matrix& matrix, const Storage& wanted, ScalarType type,
                             const Backend& backend) {
    FormatReport report{fit_storage(wanted, matrix.pattern())};
    try {
        report.footprint = forecast(matrix, report.storage);
    } catch (const MemoryError& error) {
        report.footprint.why_unsuitable =
            fmt::format("{} cannot be forecast. {}", storage_title(report.storage), error.what());
    }
    report.bytes = report.footprint.bytes(type);
    report.padding =
        std::max<Count>(0, report.footprint.slot_count + report.footprint.mirrored - matrix.nnz());
    report.why_not_fit = why_not_fit(matrix.pattern(), report.storage, report.footprint, type,
                                     room_for(wanted.format, backend, matrix, type));
    return report;
}

void time_format(Backend& backend, const ProductTimer& timer, Count csr_bytes, FormatReport& report,
                 RunRecord& run, const Monitor& monitor) {
    constexpr Count always_worth_it = Count{64} << 20;
    constexpr Count hopeless = 8;
    if (report.bytes > std::max(always_worth_it, hopeless * csr_bytes)) {
        report.why_not_timed =
            fmt::format("It takes over {} times the bytes of CSR, and was not timed.", hopeless);
        return;
    }
    try {
        for (const std::string_view kernel : backend.storage().kernels(report.storage, timer.shape())) {
            const ProductTimer::Timed timed = timer.time(backend, report.storage, kernel, run, monitor);
            report.kernels.push_back(timed.time);
            report.convert_seconds = report.storage.format == Format::csr ? 0 : timed.result.convert_seconds;
        }
    } catch (const MemoryError& error) {
        report.why_not_fit = error.what();
    }
}

void time_formats(Backend& backend, const ProductTimer& timer, SurveyResult& result, const Monitor& monitor) {
    monitor.report("Timing a copy");
    result.copy_bandwidth = backend.storage().copy_bandwidth();
    const FormatReport& csr = result.report_on(Format::csr);
    for (FormatReport& report : result.formats) {
        if (report.why_not_fit.empty()) {
            time_format(backend, timer, csr.bytes, report, result.run, monitor);
        }
    }
    const auto is_right = [](const FormatReport& format) {
        return std::ranges::all_of(format.kernels, &ProductTime::correct);
    };
    result.status = std::ranges::all_of(result.formats, is_right) ? Status::multiplied : Status::inaccurate;
    for (FormatReport& report : result.formats) {
        const ProductTime* const own = report.product();
        if (own == nullptr || csr.product() == nullptr || &report == &csr) {
            continue;
        }
        const double saved = csr.product()->seconds - own->seconds;
        report.never_repaid = saved <= 0;
        if (own->correct && saved > 0) {
            report.repaid_after = static_cast<Count>(std::ceil(report.convert_seconds / saved));
        }
    }
}

std::size_t best_format(const std::vector<FormatReport>& formats) {
    const auto rank = [](const FormatReport& format) {
        const bool timed = format.product() != nullptr && format.product()->correct;
        // CSR wins a tie, as it needs no conversion.
        return std::tuple(!timed, timed ? format.product()->seconds : 0,
                          !format.footprint.why_unsuitable.empty(), format.bytes,
                          format.storage.format != Format::csr);
    };
    return std::ranges::min_element(formats, {}, rank) - formats.begin();
}

bool is_restored(const Matrix& restored, const Matrix& source, ScalarType type) {
    return restored.pattern() == source.pattern() && dispatch(type, [&]<class T>() {
               const SharedBuffer<T> back = restored.values().as<T>();
               return back->empty() ||
                      std::memcmp(back->data(), source.values().as<T>()->data(), bytes_of(*back)) == 0;
           });
}

} // namespace

double FormatReport::padding_share() const {
    return padding == 0 ? 0 : static_cast<double>(padding) / static_cast<double>(footprint.slot_count);
}

const ProductTime* FormatReport::product() const {
    const auto best = std::ranges::min_element(
        kernels, {}, [](const ProductTime& time) { return std::pair(!time.correct, time.seconds); });
    return best != kernels.end() ? &*best : nullptr;
}

std::string ConvertResult::title() const {
    return "To " + storage_title(format.storage);
}

Parameters parameters(ConvertRequest& request) {
    return {storage_parameter(request.storage)};
}

void settle(ConvertRequest& request, const ConvertResult& result) {
    request.storage = result.format.storage;
}

Parameters inputs(SurveyRequest& request) {
    return {flag_parameter(
                {"bench", "Timed", "Also build each format that fits, check its product, and time it."},
                request.bench),
            rows_parameter(request.product),
            flag_parameter({"complex", "Complex", "Hold and multiply a real matrix in complex numbers too."},
                           request.complex)};
}

Parameters parameters(SurveyRequest& request) {
    Storage& sizes = request.sizes;
    const Parameter block{
        {"block", "BSR block", "BSR's block, such as 3 or 2x4; auto takes the shape with the fewest bytes."},
        Parameter::Kind::text,
        [&sizes] { return block_name(sizes); },
        [&sizes](std::string_view text) { parse_block(text, sizes); }};
    return Parameters{
               block,
               flag_parameter({"column-major", "Column-major", "Store each block column by column.", true},
                              sizes.column_major),
               whole_parameter(
                   {"slice", "Slice height", "Rows in each slice of sliced ELL: the C of SELL-C-σ.", true},
                   sizes.slice_height, 1, tallest_slice),
               whole_parameter({"sort-window", "Sorting window",
                                "Rows that are sorted together: the σ of SELL-C-σ.", true},
                               sizes.sort_window, 1, max_index)} +
           parameters(request.product);
}

SurveyResult survey_storage(Engine& engine, const Matrix& matrix, const SurveyRequest& request,
                            const Monitor& monitor) {
    SurveyResult result;
    result.run.scalar = {request.execution.precision, matrix.is_complex() || request.complex};
    result.block_size = natural_block_size(matrix.pattern());
    result.block_fits = survey_blocks(matrix.pattern());
    result.product = request.product;
    engine.run_on(request.execution.device, result.run, [&](Backend& backend) {
        result.formats.clear();
        for (const FormatRow& row : storage_formats()) {
            monitor.report("Forecasting the formats");
            Storage storage = request.sizes;
            storage.format = row.id;
            result.formats.push_back(forecast_format(matrix, storage, result.run.scalar, backend));
        }
        if (request.bench) {
            time_formats(backend, ProductTimer(matrix, request.product, result.run.scalar.complex), result,
                         monitor);
        }
    });
    result.recommended = best_format(result.formats);
    return result;
}

ConvertResult convert(Engine& engine, const Matrix& matrix, const ConvertRequest& request,
                      const Monitor& monitor) {
    ConvertResult result;
    RunRecord& run = result.run;
    run.scalar = {request.execution.precision, matrix.is_complex()};
    engine.run_on(request.execution.device, run, [&](Backend& backend) {
        FormatReport& format = result.format = forecast_format(matrix, request.storage, run.scalar, backend);
        if (!format.footprint.why_unsuitable.empty()) {
            throw InputError(format.why_not_fit);
        }
        if (!format.why_not_fit.empty()) {
            throw MemoryError(format.why_not_fit);
        }
        const ProductTimer::Timed timed =
            ProductTimer(matrix, {}, run.scalar.complex)
                .time(backend, format.storage, backend.storage().kernels(format.storage, {}).front(), run,
                      monitor);
        format.kernels = {timed.time};
        format.convert_seconds = timed.result.convert_seconds;
        monitor.report("Checking the way back");
        const bool exact = is_restored(
            backend.storage().restore(matrix, {format.storage, run.scalar.precision}, run.timings, monitor),
            matrix, run.scalar);
        if (!exact) {
            run.notes.emplace_back("Converting back did not give the same entries.");
        }
        result.status = exact && timed.time.correct ? Status::converted : Status::inaccurate;
    });
    return result;
}

ExportResult export_arrays(Engine& engine, const Matrix& matrix, const ConvertRequest& request,
                           const std::filesystem::path& path, const Monitor& monitor) {
    check_array_target(path);
    ExportResult result{{.scalar = {request.execution.precision, matrix.is_complex()}},
                        fit_storage(request.storage, matrix.pattern())};
    ArraySet set;
    engine.run_on(request.execution.device, result.run, [&](Backend& backend) {
        set = backend.storage().arrays(matrix, {result.storage, request.execution.precision},
                                       result.run.timings, monitor);
    });
    set.sizes.insert(set.sizes.begin(),
                     {{"rows", matrix.rows()}, {"cols", matrix.cols()}, {"nnz", matrix.nnz()}});
    write_arrays(path, set, result.storage, monitor);
    result.bytes = set.bytes();
    return result;
}

CountResult count_nonzeros(Engine& engine, const Matrix& matrix, Device device, const Monitor& monitor) {
    const bool dense = Count{2} * matrix.nnz() >= Count{matrix.rows()} * matrix.cols();
    RunRecord run{.scalar = {Precision::float64, matrix.is_complex()}};
    NonzeroCounts counts;
    engine.run_on(dense ? device : Device::cpu, run, [&](Backend& backend) {
        counts = backend.storage().count_nonzeros(matrix, run.timings, monitor);
    });
    return {std::move(counts), std::move(run)};
}

} // namespace sparsescope
