#include "engine/operations/advice.hpp"

#include "engine/operations/summary.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

struct Entrant {
    const FormatReport* format = nullptr;
    const ProductTime* time = nullptr;

    [[nodiscard]] std::string title() const {
        const std::string storage = storage_title(format->storage);
        return time->kernel == own_kernel ? storage
                                          : fmt::format("{} by {}", storage, kernel_title(time->kernel));
    }
};

/// The fastest kernel of the other side: a library's if ours won, and ours if a library's did. Without one,
/// CSR.
Entrant rival_of(const Entrant& winner, const SurveyResult& result) {
    Entrant rival;
    for (const FormatReport& format : result.formats) {
        for (const ProductTime& time : format.kernels) {
            if (time.correct && (time.kernel == own_kernel) != (winner.time->kernel == own_kernel) &&
                (rival.time == nullptr || time.seconds < rival.time->seconds)) {
                rival = {&format, &time};
            }
        }
    }
    const FormatReport& csr = result.report_on(Format::csr);
    return rival.time != nullptr ? rival : Entrant{&csr, csr.product()};
}

std::string percent(double part, double whole) {
    return fmt::format("{:.0f}%", 100 * part / whole);
}

} // namespace

std::string describe_bytes(const FormatReport& format) {
    return format.footprint.why_unsuitable.empty() ? format_bytes(format.bytes) : "unsuited";
}

std::string describe_padding(const FormatReport& format) {
    return format.footprint.why_unsuitable.empty() ? describe_share(format.padding_share()) : "";
}

std::string describe_timed_product(const SurveyResult& result) {
    const ProductSettings& product = result.product;
    constexpr std::array matrices{"A", "A transposed", "A conjugate-transposed"};
    std::string rows;
    for (const RowRange& range : product.rows) {
        rows += fmt::format("{} {} to {}", rows.empty() ? ", rows" : " and", format_count(range.begin + 1),
                            format_count(range.end));
    }
    return fmt::format("{} times {}{}, in {}, on {}. A copy there reaches {} GB/s.",
                       matrices[static_cast<std::size_t>(product.operation)],
                       format_count(product.vectors, "vector", "vectors"), rows, result.run.scalar.name(),
                       result.run.device.name, format_count(std::llround(result.copy_bandwidth / 1e9)));
}

std::string describe_product(const FormatReport& format) {
    if (const ProductTime* time = format.product()) {
        return time->correct ? format_seconds(time->seconds) : "wrong";
    }
    if (!format.why_not_timed.empty()) {
        return "not timed";
    }
    return format.why_not_fit.empty() || !format.footprint.why_unsuitable.empty() ? "" : "too large";
}

std::string describe_repayment(const FormatReport& format) {
    if (format.storage.format == Format::csr || format.product() == nullptr) {
        return {};
    }
    return format.repaid_after ? format_count(*format.repaid_after) : "never";
}

std::string describe_recommendation(const SurveyResult& result) {
    const FormatReport& best = result.formats[result.recommended];
    const FormatReport& csr = result.report_on(Format::csr);
    const auto share_of = [&](const FormatReport& other) {
        return percent(static_cast<double>(best.bytes), static_cast<double>(other.bytes));
    };
    if (best.product() == nullptr || !best.product()->correct) {
        return fmt::format("{} takes the fewest bytes{}.", storage_title(best.storage),
                           &best == &csr ? "" : fmt::format(", {} of CSR's", share_of(csr)));
    }
    const Entrant winner{&best, best.product()};
    const Entrant rival = rival_of(winner, result);
    const std::string opening =
        fmt::format("{} is fastest on the {}", winner.title(), result.run.device.gpu ? "GPU" : "CPU");
    if (rival.time == nullptr || rival.time == winner.time) {
        return opening + ".";
    }
    if (winner.time->slowest >= rival.time->fastest) {
        return fmt::format("{}, but {} is within the spread of the timings.", opening, rival.title());
    }
    const std::string why = 10 * best.bytes < 9 * rival.format->bytes
                                ? fmt::format("it reads {} of the bytes", share_of(*rival.format))
                                : fmt::format("it reaches {} of the copy bandwidth against {}",
                                              percent(winner.time->bandwidth, result.copy_bandwidth),
                                              percent(rival.time->bandwidth, result.copy_bandwidth));
    return fmt::format("{}, {:.2f} times as fast as {}, since {}{}.", opening,
                       rival.time->seconds / winner.time->seconds, rival.title(), why,
                       best.repaid_after
                           ? fmt::format("; converting pays after {}",
                                         format_count(*best.repaid_after, "product", "products"))
                           : "");
}

} // namespace sparsescope
