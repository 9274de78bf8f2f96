#pragma once

#include "engine/api/product.hpp"
#include "engine/storage/bsr.hpp"

namespace sparsescope {

struct FormatReport {
    Storage storage{};
    Footprint footprint{};
    Count bytes = 0;
    Count padding = 0;           ///< Slots that hold no entry.
    std::string why_not_fit{};   ///< Empty if it fits.
    std::string why_not_timed{}; ///< Set if it fits, but is too wasteful to be worth building.
    std::vector<ProductTime> kernels{};
    double convert_seconds = 0;
    /// How many products repay the conversion, against CSR's best kernel. Unset if it is no faster.
    std::optional<Count> repaid_after{};
    bool never_repaid = false;

    [[nodiscard]] double padding_share() const;
    /// The fastest kernel that was right, else any; null if none was timed.
    [[nodiscard]] const ProductTime* product() const;
};

struct SurveyRequest {
    Storage sizes{}; ///< The block, the slice height and the like. Its format is ignored.
    bool bench = false;
    bool complex = false; ///< Even if the matrix is real.
    ProductSettings product{};
    Execution execution{};
};

struct SurveyResult {
    Status status = Status::multiplied; ///< Inaccurate if a product that was timed was wrong.
    RunRecord run{};
    std::vector<FormatReport> formats{}; ///< In the order of `Format`.
    /// The fastest if they were timed, else the smallest.
    std::size_t recommended = 0;
    Index block_size = 1; ///< The natural one; 1 if blocks would not save bytes.
    BlockFits block_fits{};
    ProductSettings product{};
    double copy_bandwidth = 0; ///< Measured if they were timed.

    [[nodiscard]] const FormatReport& report_on(Format format) const {
        return formats[static_cast<std::size_t>(format)];
    }
};

Parameters parameters(SurveyRequest& request);
Parameters inputs(SurveyRequest& request);

/// Forecasts every format without building it; with `bench`, also builds, checks and times those that fit.
SurveyResult survey_storage(Engine& engine, const Matrix& matrix, const SurveyRequest& request,
                            const Monitor& monitor = {});

struct ConvertRequest {
    Storage storage{};
    Execution execution{};
};

struct ConvertResult {
    Status status = Status::converted;
    RunRecord run{};
    FormatReport format{};

    [[nodiscard]] std::string title() const;
};

Parameters parameters(ConvertRequest& request);
void settle(ConvertRequest& request, const ConvertResult& result);

/// Converts the matrix on the device, where it stays for later solves. Checks that converting it back gives
/// every entry exactly, and times its product.
ConvertResult convert(Engine& engine, const Matrix& matrix, const ConvertRequest& request,
                      const Monitor& monitor = {});

struct ExportResult {
    RunRecord run{};
    Storage storage{};
    Count bytes = 0;
};

/// Converts on the device, and writes the format's arrays.
ExportResult export_arrays(Engine& engine, const Matrix& matrix, const ConvertRequest& request,
                           const std::filesystem::path& path, const Monitor& monitor = {});

struct CountResult : NonzeroCounts {
    RunRecord run{};
};

/// The GPU counts in a dense copy, so the CPU counts any matrix that is less than half full.
CountResult count_nonzeros(Engine& engine, const Matrix& matrix, Device device, const Monitor& monitor = {});

} // namespace sparsescope
