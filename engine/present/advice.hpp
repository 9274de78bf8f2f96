#pragma once

#include "engine/api/storage.hpp"

// A survey of the formats, in words.
namespace sparsescope {

/// The bytes, or why there are none to give: "unsuited".
std::string describe_bytes(const FormatReport& format);
std::string describe_padding(const FormatReport& format);
/// The product's time, or in a word or two why there is none. Empty if it was not asked for.
std::string describe_product(const FormatReport& format);
/// A number of products, "never", or nothing for CSR itself.
std::string describe_repayment(const FormatReport& format);

/// Which product was timed, and where.
std::string describe_timed_product(const SurveyResult& result);

/// One sentence on what wins, and why.
std::string describe_recommendation(const SurveyResult& result);

} // namespace sparsescope
