#pragma once

#include "engine/krylov/table.hpp"

namespace sparsescope::krylov {

/// Looks at x come at intervals that grow with the run, and at the end of a period, when x is up to date.
/// They do not depend on the clock, since a look may end the run.
inline int next_look_after(int done, int period) {
    const int earliest = done + std::max(1, done / 6);
    return earliest + (period - earliest % period) % period;
}

template <class Executor, class Solver>
IterationEnd run_to_end(System<Executor>& system, Solver solver) {
    Executor& executor = system.executor;
    const Iteration& iteration = system.iteration;
    const std::stop_token& stop = executor.monitor.stop;
    State<typename Executor::Scalar> state;
    std::vector<double> norms;
    bool wanted = true;
    int next_look = iteration.on_iterate ? next_look_after(0, solver.period()) : iteration.limit;
    while (state.running() && wanted && !stop.stop_requested()) {
        executor.advance(solver, next_look - state.iteration);
        state = executor.read_state(norms);
        wanted = !iteration.on_norms || iteration.on_norms(norms);
        if (wanted && state.running() && state.iteration == next_look) {
            wanted = iteration.on_iterate([&] { return executor.fetch(system.x); });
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

/// Runs the system's method until it stops.
template <class Executor>
IterationEnd drive(System<Executor>& system) {
    const Iteration& iteration = system.iteration;
    const Array<double> weights =
        iteration.weights ? system.executor.upload(*iteration.weights) : Array<double>();
    system.executor.begin({.limit = iteration.limit,
                           .target = iteration.target,
                           .weights = weights.data(),
                           .history = system.template allocate<double>(iteration.limit)});
    IterationEnd end;
    Table::with_row(iteration.method->name, [&]<class Row>() {
        end = run_to_end(system, typename Row::template Solver<Executor>(system));
    });
    system.executor.finish();
    return end;
}

} // namespace sparsescope::krylov
