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

    void apply_to(Preprocessing& preprocessing, const Monitor& monitor) const {
        if (path.empty() && preprocessing.ordering == Ordering::file) {
            refuse("--ordering file needs --permutation.");
        }
        if (path.empty()) {
            return;
        }
        if (preprocessing.ordering != Ordering::automatic && preprocessing.ordering != Ordering::file) {
            refuse("--permutation is an ordering itself. Leave --ordering out.");
        }
        preprocessing.ordering = Ordering::file;
        preprocessing.permutation = load_permutation(path, monitor);
    }
};

} // namespace sparsescope::app
