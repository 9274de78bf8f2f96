
#include "engine/present/summary.hpp"
#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

struct Entrant {
    const FormatReport* format = nullptr;
    const ProductTime* time = nullptr;

    [[nodiscard]] bool is_ours() const { return time->kernel == own_kernel; }

    /// Names our kernel only where that tells it from `other`.
    [[nodiscard]] std::string title_beside(const Entrant& other) const {
        const std::string storage = storage_title(format->storage);
        return is_ours() && format != other.format
                   ? storage
                   : fmt::format("{} by {}", storage, kernel_title(time->kernel));
    }
};

/// The fastest of the right ones that `admits`; its time is null if there is none.
Entrant fastest_of(const SurveyResult& result, const std::function<bool(const Entrant&)>& admits) {
    Entrant best;
    for (const FormatReport& format : result.formats) {
        for (const ProductTime& time : format.kernels) {
            if (time.correct && admits({&format, &time}) &&
                (best.time == nullptr || time.seconds < best.time->seconds)) {
                best = {&format, &time};
            }
        }
    }
    return best;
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
    const std::string rows = product.rows.empty() ? "" : ", " + Naming().describe(Side::rows, product.rows);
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
    if (format.never_repaid) {
        return "never";
    }
    return format.repaid_after ? format_count(*format.repaid_after) : "";
}

std::string describe_recommendation(const SurveyResult& result) {
    const FormatReport& best = result.formats[result.recommended];
    const FormatReport& csr = result.report_on(Format::csr);
    const auto share_of = [&](const FormatReport& other) {
        return fmt::format("{:.0f}%",
                           100 * static_cast<double>(best.bytes) / static_cast<double>(other.bytes));
    };
    if (best.product() == nullptr || !best.product()->correct) {
        return fmt::format("{} takes the fewest bytes{}.", storage_title(best.storage),
                           &best == &csr ? "" : fmt::format(", {} of CSR's", share_of(csr)));
    }
    const Entrant winner{&best, best.product()};
    const Entrant second =
        fastest_of(result, [&](const Entrant& other) { return other.time != winner.time; });
    // The measure is the best of the other side: a library's kernel if ours won, and ours if a library's did.
    const Entrant across =
        fastest_of(result, [&](const Entrant& other) { return other.is_ours() != winner.is_ours(); });
    const Entrant rival = across.time != nullptr ? across : second;
    const std::string opening =
        fmt::format("{} is fastest on the {}", winner.title_beside(rival), device_title(result.run.device));
    if (rival.time == nullptr) {
        return opening + ".";
    }
    const auto ties = [&](const Entrant& other) { return winner.time->slowest >= other.time->fastest; };
    if (ties(rival)) {
        return fmt::format("{}, but {} is within the spread of the timings.", opening,
                           rival.title_beside(winner));
    }
    // Reading alone can pass a copy's bandwidth by a little. Beyond that, memory is not what bounds the
    // product.
    std::string why = "by its kernel and not by reading less";
    if (winner.time->bandwidth > 1.15 * result.copy_bandwidth) {
        why = "on data that stays in a cache";
    } else if (10 * best.bytes < 9 * rival.format->bytes) {
        why = fmt::format("since it reads {} of the bytes", share_of(*rival.format));
    }
    return fmt::format("{}{}, {:.2f} times as fast as {}, {}{}.", opening,
                       ties(second) ? fmt::format(" (level with {})", second.title_beside(winner)) : "",
                       rival.time->seconds / winner.time->seconds, rival.title_beside(winner), why,
                       best.repaid_after
                           ? fmt::format("; converting pays after {}",
                                         format_count(*best.repaid_after, "product", "products"))
                           : "");
}

} // namespace sparsescope
