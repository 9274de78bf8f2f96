#pragma once

#include "app/command.hpp"

namespace sparsescope::app {

/// The flag --permutation, which the commands that take an ordering share.
struct PermutationFile {
    std::string path;

    Argument argument() {
        return {"--permutation",
                "A file with your own ordering: indices from 0 or from 1, or a permutation matrix.", path};
    }

    void apply_to(Arrangement& arrangement, const Monitor& monitor) const {
        if (path.empty() && arrangement.ordering == Ordering::file) {
            refuse("--ordering file needs --permutation.");
        }
        if (path.empty()) {
            return;
        }
        if (arrangement.ordering != Ordering::automatic && arrangement.ordering != Ordering::file) {
            refuse("--permutation is an ordering itself. Leave --ordering out.");
        }
        arrangement.ordering = Ordering::file;
        arrangement.permutation = load_permutation(path, monitor);
    }
};

} // namespace sparsescope::app
