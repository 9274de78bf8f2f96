#include "engine/diagnosis/effort.hpp"

#include "engine/ordering/graph.hpp"
#include "engine/solve/attempts.hpp"

namespace sparsescope {

int Effort::allowed_products(const Matrix& a) const {
    constexpr double entries_per_second = 3e8;
    return static_cast<int>(std::min(seconds_ * entries_per_second / (a.nnz() + 10.0 * a.rows() + 1), 1e6));
}

bool Effort::allows_factoring(const Matrix& a) {
    CostModel costs(engine_.facts(a, monitor_), usual_resources(engine_, a, {Device::cpu}, monitor_));
    return costs.can_factor_within(seconds_);
}

std::optional<Factored> Effort::factor(const Matrix& a, Method method) {
    try {
        if (!allows_factoring(a)) {
            return std::nullopt;
        }
        RunRecord run;
        return factor_directly(engine_.backend(Device::cpu),
                               preprocess(engine_, a, {}, {method, precond::none}, run.timings, monitor_),
                               {.method = method,
                                .stretches = method == method::lu && engine_.facts(a, monitor_).row_nnz.max >
                                                                         dense_row_length(a.pattern())},
                               run, monitor_);
    } catch (const MemoryError&) {
        return std::nullopt;
    }
}

InverseProduct Effort::inverse(const Factored& factored) const {
    return
        [decomposition = factored.decomposition, monitor = monitor_](const Vector& b, Operation operation) {
            monitor.check();
            return decomposition->solve({b}, operation, monitor).front();
        };
}

Parameter effort_parameter(double& seconds) {
    return number_parameter(
        {"effort", "Effort", "Checks that are forecast to take more seconds than this are left out."},
        seconds, 0, 1e6);
}

} // namespace sparsescope
