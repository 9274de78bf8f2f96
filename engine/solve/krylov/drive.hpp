#pragma once

#include "engine/solve/iteration.hpp"
#include "engine/solve/krylov/bicgstab.hpp"
#include "engine/solve/krylov/cg.hpp"
#include "engine/solve/krylov/cocg.hpp"
#include "engine/solve/krylov/gmres.hpp"
#include "engine/solve/krylov/lsmr.hpp"
#include "engine/solve/krylov/minres.hpp"

#include <algorithm>
#include <stop_token>
#include <vector>

// To be driven, an executor also supplies
//   write_state(state)
//   advance(method, most)      takes steps for about `seconds_between_reports`, and at most so many;
//   read_state(norms)          waits for them, and also returns the norms recorded since the last call;
//   fetch(x)                   a copy of x on the host.
namespace sparsescope::krylov {

inline constexpr double seconds_between_reports = 0.025;

/// Looks at x come at intervals that grow with the run, and at the end of a period, when x is up to date.
/// They do not depend on the clock, since a look may end the run.
inline int next_look_after(int done, int period) {
    const int earliest = done + std::max(1, done / 6);
    return earliest + (period - earliest % period) % period;
}

template <class Executor, class Solver, class T>
IterationEnd run_to_end(Executor& executor, Solver solver, const T* x, const Iteration& iteration,
                        const std::stop_token& stop) {
    State<T> state;
    std::vector<double> norms;
    bool wanted = true;
    int next_look = iteration.on_iterate ? next_look_after(0, solver.period()) : iteration.limit;
    while (state.running() && wanted && !stop.stop_requested()) {
        executor.advance(solver, next_look - state.iteration);
        state = executor.read_state(norms);
        wanted = !iteration.on_norms || iteration.on_norms(norms);
        if (wanted && state.running() && state.iteration == next_look) {
            wanted = iteration.on_iterate([&] { return executor.fetch(x); });
            next_look = next_look_after(next_look, solver.period());
        }
    }
    const StopReason interrupted = stop.stop_requested() ? StopReason::cancelled : StopReason::given_up;
    const IterationEnd end{state.running() ? interrupted : state.outcome, state.iteration};
    // The passes that bring x up to date would do nothing on a stopped state.
    state.outcome = StopReason::running;
    executor.write_state(state);
    solver.conclude(state);
    return end;
}

/// Solves A x = b. `x` must be zero, and `b` is overwritten.
template <class Executor, class T>
IterationEnd drive(Executor& executor, T* b, T* x, const Iteration& iteration, const std::stop_token& stop) {
    executor.write_state({.limit = iteration.limit,
                          .target = iteration.target,
                          .history = executor.template allocate<double>(iteration.limit),
                          .weights = iteration.weights ? executor.place(*iteration.weights) : nullptr});
    const bool weighted = iteration.weights != nullptr;
    const auto run = [&](auto solver) { return run_to_end(executor, solver, x, iteration, stop); };
    const int restart = std::min({iteration.restart, executor.size(), iteration.limit});
    switch (iteration.method) {
    case Method::cg:
        return run(Cg(executor, b, x));
    case Method::minres:
        return run(Minres(executor, b, x));
    case Method::cocg:
        return run(Cocg(executor, b, x));
    case Method::bicgstab:
        return run(Bicgstab(executor, b, x));
    case Method::lsmr:
        return run(Lsmr(executor, b, x, iteration.slope_target));
    case Method::fgmres:
        return run(Gmres(executor, b, x, restart, weighted, iteration.inner_steps));
    default:
        return run(Gmres(executor, b, x, restart, weighted, std::nullopt));
    }
}

} // namespace sparsescope::krylov
