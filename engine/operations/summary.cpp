#include "engine/operations/summary.hpp"

#include "engine/storage/formats.hpp"

namespace sparsescope {
namespace {

std::string describe_diagonal(const Facts& facts) {
    if (facts.zero_diagonals > 0) {
        return format_count(facts.zero_diagonals, "zero", "zeros");
    }
    return fmt::format("{}{}", facts.positive_diagonal ? "positive" : "no zeros",
                       facts.diagonally_dominant ? ", dominant" : "");
}

SummaryLine status_line(Status status) {
    return {"Status", std::string(row_for(statuses, status).title)};
}

} // namespace

std::string describe_execution(const RunRecord& run) {
    return fmt::format("{}, {}", run.device.gpu ? "GPU" : "CPU", run.scalar.name());
}

std::string describe_share(double share) {
    // Not quite all must not read as all.
    return share > 0.999 && share < 1 ? ">99.9%" : fmt::format("{:.3g}%", 100 * share);
}

Summary summarise(const Facts& facts) {
    const RowLengths& lengths = facts.row_nnz;
    Summary summary{
        {"Size", fmt::format("{} × {}", format_count(facts.rows), format_count(facts.cols)),
         "Rows × columns."},
        {"Entries", format_count(facts.nnz),
         "Stored entries of the whole matrix, with both triangles counted."},
        {"Density", describe_share(facts.density()), "The share of all positions that hold an entry."},
        {"Field", facts.complex ? "complex" : "real"},
        {"Symmetry", std::string(facts.symmetry()), "Differences as small as rounding are ignored."},
        {"Per row",
         fmt::format("{} to {}, mean {:.1f}", format_count(lengths.min), format_count(lengths.max),
                     lengths.mean),
         "Entries in a row."},
        {"Bandwidth",
         facts.lower_bandwidth == facts.upper_bandwidth
             ? format_count(facts.lower_bandwidth)
             : fmt::format("{} below, {} above", format_count(facts.lower_bandwidth),
                           format_count(facts.upper_bandwidth)),
         "How far the farthest entry lies from the diagonal."},
        {"Diagonal", describe_diagonal(facts),
         "Dominant: no row's other entries outweigh its diagonal entry."},
        {"Magnitudes",
         facts.largest_magnitude == 0
             ? "none"
             : fmt::format("{:.2g} to {:.2g}", facts.smallest_magnitude, facts.largest_magnitude),
         "Of the entries that are not zero."},
    };
    if (lengths.empty > 0) {
        summary.push_back({"Empty rows", format_count(lengths.empty)});
    }
    if (facts.stored_zeros > 0) {
        summary.push_back({"Stored zeros", format_count(facts.stored_zeros), "Entries whose value is zero."});
    }
    return summary;
}

Summary summarise(const ConvertResult& result) {
    const FormatReport& format = result.format;
    Summary summary{
        status_line(result.status),
        {"Storage", storage_title(format.storage)},
        {"Bytes", format_bytes(format.bytes)},
        {"Padding", describe_share(format.padding_share()), "The share of its slots that hold no entry."},
    };
    if (const ProductTime* product = format.product()) {
        summary.push_back(
            {"Conversion", format_seconds(format.convert_seconds), "From CSR, on the same device."});
        summary.push_back({"Product", format_seconds(product->seconds), "The median time of one y = A x."});
    }
    return summary;
}

Summary summarise(const MultiplyResult& result) {
    return {status_line(result.status),
            {"Result", fmt::format("{} × {}", format_count(result.y.rows()), format_count(result.y.cols()))},
            {"Storage", storage_title(result.storage)},
            {"Kernel", kernel_title(result.time.kernel)},
            {"Product", format_seconds(result.time.seconds)},
            {"Error", fmt::format("{:.2e}", result.time.error)}};
}

Summary summarise(const FactorResult& result) {
    Summary summary{status_line(result.status),
                    {"Kind", std::string(row_for(preconditioners(), result.kind).title)}};
    if (result.error) {
        summary.push_back({"Entries", format_count(result.factor_nnz)});
        summary.push_back(
            {"Error",
             fmt::format("{}{:.2e}", result.error->estimated ? "about " : "", result.error->relative),
             "|A - LU| / |A| in the Frobenius norm: what was dropped, and any shift."});
    }
    if (result.report.shift > 0) {
        summary.push_back({"Shift", fmt::format("{} × diagonal", result.report.shift)});
    }
    return summary;
}

Summary summarise(const SolveResult& result) {
    Summary summary{
        status_line(result.status),
        {"Method", result.recipe.title()},
        {"Iterations", format_count(result.iterations)},
        {"Residual", fmt::format("{:.2e}", result.relative_residual),
         "|b - Ax| / |b|, recomputed in double precision from the matrix as loaded."},
        {"Backward error", fmt::format("{:.2e}", result.backward_error),
         "How much A and b would have to change, relatively, for x to be exact."},
    };
    if (result.storage) {
        summary.push_back({"Storage", storage_title(*result.storage), "The format that the products used."});
    }
    return summary;
}

} // namespace sparsescope
