#include "engine/solve/snippet.hpp"

#include <fmt/format.h>

namespace sparsescope {

std::string fill_in(std::string_view spelling, std::string_view title, std::span<const OptionSpec> specs,
                    const Options& options) {
    std::string text(spelling);
    const auto put = [&](const std::string& placeholder, std::string_view value) {
        for (std::size_t at = 0; (at = text.find(placeholder, at)) != std::string::npos; at += value.size()) {
            text.replace(at, placeholder.size(), value);
        }
    };
    put("{title}", title);
    for (const OptionSpec& spec : specs) {
        const double value = options.find(spec).value_or(1);
        put(fmt::format("{{{}}}", spec.name), fmt::format("{}", value));
        put(fmt::format("{{{}+1}}", spec.name), fmt::format("{}", value + 1));
    }
    return text;
}

} // namespace sparsescope
