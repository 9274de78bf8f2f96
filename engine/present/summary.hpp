#pragma once

#include "engine/api/execute.hpp"

// Results in words, the same in the window and on the command line.
namespace sparsescope {

struct SummaryLine {
    std::string label;
    std::string value;
    std::string help{};
    bool lists_options = false; ///< The value is like "-a_b 1 -c_d", and long.
};

using Summary = std::vector<SummaryLine>;

/// "about 6 correct digits"
std::string describe_digits(int digits);

Summary summarise(const Facts& facts);
Summary summarise(const ConvertResult& result);
Summary summarise(const MultiplyResult& result);
Summary summarise(const RowResult& result);
Summary summarise(const GramResult& result);
Summary summarise(const ReorderResult& result);
Summary summarise(const FactorResult& result);
Summary summarise(const SolveResult& result);
Summary summarise(const SurveyResult& result);
Summary summarise(const RaceResult& result);

/// "GPU", or "4 MPI ranks"
std::string device_title(const DeviceInfo& device);
/// "on the GPU", or "on 4 MPI ranks"
std::string describe_place(const DeviceInfo& device);
/// "GPU, double"
std::string describe_execution(const RunRecord& run);
/// "3 blocks" or "2 colours"; empty for an ordering that has neither.
std::string describe_groups(const OrderingReport& report);
/// "0%", "3.1%"
std::string describe_share(double share);

} // namespace sparsescope
