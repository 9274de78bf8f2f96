#pragma once

#include "engine/linalg/descriptor.hpp"

#include <vector>

namespace sparsescope {

/// Settings in the words of another tool.
struct Snippet {
    std::string code{};
    std::vector<std::string> caveats{}; ///< Where there is no exact counterpart.

    /// With the caveats as comments, which a shell, PETSc's options files and Python all start with #.
    [[nodiscard]] std::string text() const {
        std::string comments;
        for (const std::string& caveat : caveats) {
            comments += "# " + caveat + '\n';
        }
        return comments + code + '\n';
    }
};

/// A descriptor's spelling, with its {title} and the values of its options put in. {name+1} is one more.
std::string fill_in(std::string_view spelling, std::string_view title, std::span<const OptionSpec> specs,
                    const Options& options);

} // namespace sparsescope
