#pragma once

#include "engine/backend/engine.hpp"
#include "engine/teaching/anatomy.hpp"
#include "engine/teaching/stage.hpp"

namespace sparsescope {

struct Frame {
    std::string sentence{};
    Figure figure{};
};

/// Its frames have the same layout. The first grid of the first one is the matrix.
struct Walkthrough {
    std::vector<Frame> frames{};
    /// What a lesson can quote or ask for, such as "fill".
    std::map<std::string, Count, std::less<>> measures{};
    /// What a lesson can ask to have marked in the last grid: the fill-in, or what is dropped.
    std::vector<Position> new_cells{};
    std::vector<Anatomy> anatomies{}; ///< For the topic `arrays`.
    std::optional<RunRecord> run{};   ///< Set if a back end computed the numbers.
    /// The matrix does not suit the topic. The only frame then says why.
    bool refused = false;
};

/// For the topics `arrays` and `build`, which need no back end.
Walkthrough walk(const Matrix& matrix, const Stage& stage);
[[nodiscard]] inline bool needs_engine(const Stage& stage) {
    return stage.topic != Topic::arrays && stage.topic != Topic::build;
}

/// For any topic, on a matrix that `is_small`.
Walkthrough walk(Engine& engine, const Matrix& matrix, const Stage& stage, const Execution& execution = {},
                 const Monitor& monitor = {});

} // namespace sparsescope
