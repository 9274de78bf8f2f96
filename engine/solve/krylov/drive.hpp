#pragma once

#include "engine/solve/iteration.hpp"
#include "engine/solve/krylov/bicgstab.hpp"
#include "engine/solve/krylov/cg.hpp"
#include "engine/solve/krylov/gmres.hpp"

#include <algorithm>
#include <stop_token>
#include <vector>

// To be driven, an executor also supplies
//   write_state(state)
//   advance(method)            takes steps for about `seconds_between_reports`, or until the state stops;
//   read_state(norms)          waits for them, and also returns the norms recorded since the last call.
namespace sparsescope::krylov {

inline constexpr double seconds_between_reports = 0.025;

template <class Executor, class Solver>
IterationEnd run_to_end(Executor& executor, Solver solver, const Iteration& iteration,
                        const std::stop_token& stop) {
    State<typename Executor::Scalar> state;
    std::vector<double> norms;
    while (state.running() && !stop.stop_requested()) {
        executor.advance(solver);
        state = executor.read_state(norms);
        if (iteration.on_norms) {
            iteration.on_norms(norms);
        }
    }
    const IterationEnd end{state.running() ? Outcome::cancelled : state.outcome, state.iteration};
    // The passes that bring x up to date would do nothing on a stopped state.
    state.outcome = Outcome::running;
    executor.write_state(state);
    solver.conclude(state);
    return end;
}

/// Solves A x = b. `x` must be zero, and `b` is overwritten.
template <class Executor, class T>
IterationEnd drive(Executor& executor, T* b, T* x, const Iteration& iteration, const std::stop_token& stop) {
    executor.write_state({.limit = iteration.limit,
                          .target = iteration.target,
                          .history = executor.template allocate<double>(iteration.limit)});
    if (iteration.method == Method::cg) {
        return run_to_end(executor, Cg(executor, b, x), iteration, stop);
    }
    if (iteration.method == Method::bicgstab) {
        return run_to_end(executor, Bicgstab(executor, b, x), iteration, stop);
    }
    const int restart = std::min({iteration.restart, executor.size(), iteration.limit});
    return run_to_end(executor, Gmres(executor, b, x, restart), iteration, stop);
}

} // namespace sparsescope::krylov
