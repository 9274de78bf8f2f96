#pragma once

#include "engine/operations/engine.hpp"
#include "engine/operations/status.hpp"

namespace sparsescope {

struct ProductTime {
    double seconds = 0;  ///< The median for one product.
    double error = 0;    ///< |y - A x| / (|A| |x|), against an independent product.
    bool correct = true; ///< The error is within what rounding explains.
};

struct FormatReport {
    Storage storage;
    Footprint footprint{};
    Count bytes = 0;
    Count padding = 0;         ///< Slots that hold no entry.
    std::string why_not_fit{}; ///< Empty if it fits.
    std::optional<ProductTime> product{};

    [[nodiscard]] double padding_share() const;
};

struct SurveyRequest {
    Storage sizes{}; ///< The block and the slice height to use. Its format is ignored.
    bool bench = false;
    Execution execution{};
};

struct SurveyResult {
    RunRecord run{};
    std::vector<FormatReport> formats{};
    /// The fastest if they were timed, else the smallest.
    std::size_t recommended = 0;
    Index block_size = 1; ///< The natural one; 1 if blocks would not save bytes.
};

Parameters parameters(SurveyRequest& request);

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
};

/// Builds the form on the device, where it stays for later solves, and checks and times its product.
ConvertResult convert(Engine& engine, const Matrix& matrix, const ConvertRequest& request,
                      const Monitor& monitor = {});

} // namespace sparsescope
