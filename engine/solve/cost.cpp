#include "engine/solve/cost.hpp"

#include <cmath>

namespace sparsescope {

const FactorForecast& CostModel::forecast() {
    if (!forecast_) {
        forecast_ = resources_.forecast();
        if (facts_.square() && !facts_.looks_definite()) {
            forecast_ = forecast_->as_lu(facts_.rows);
        }
    }
    return *forecast_;
}

double CostModel::iteration_seconds() const {
    // Beside the matrix an iteration moves about ten vectors. Other methods than CG do thrice the work.
    const double bytes = (12.0 * facts_.nnz + 80.0 * facts_.rows) * (facts_.complex ? 2 : 1);
    const double seconds = resources_.gpu ? 1e-5 + bytes / (0.6 * resources_.gpu_speed.bytes_per_second)
                                          : bytes / (1e10 * std::sqrt(resources_.threads));
    return seconds * (facts_.hermitian ? 1 : 3) * resources_.right_hand_sides;
}

double CostModel::ordering_seconds() const {
    return 3e-8 * facts_.nnz + 4e-7 * facts_.rows;
}

double CostModel::analysis_seconds() const {
    const bool on_gpu = resources_.sparse_factors_on_gpu && facts_.square();
    return (!on_gpu ? 3 : facts_.looks_definite() ? 2 : 6) * ordering_seconds();
}

double CostModel::direct_seconds(const FactorForecast& factor) const {
    constexpr double with_workspace = 1.5;
    if (with_workspace * static_cast<double>(factor.bytes({resources_.precision, facts_.complex})) >
        static_cast<double>(resources_.free_bytes)) {
        return std::numeric_limits<double>::infinity();
    }
    const double flops = factor.flops * (facts_.complex ? 4 : 1) * (facts_.square() ? 1 : 10);
    if (resources_.sparse_factors_on_gpu && facts_.square()) {
        // The graph in several copies while it is dissected, and the factor's row indices.
        const double host_bytes =
            100.0 * facts_.nnz + 200.0 * facts_.rows + 0.5 * static_cast<double>(factor.nnz);
        const GpuSpeed& speed = resources_.gpu_speed;
        const double peak =
            resources_.precision == Precision::float32 ? speed.single_flops : speed.double_flops;
        return host_bytes > static_cast<double>(resources_.free_host_bytes)
                   ? std::numeric_limits<double>::infinity()
                   : analysis_seconds() + flops / (0.3 * peak);
    }
    // Eigen, which serves for single precision, has no dense kernels.
    const bool simplicial = resources_.precision == Precision::float32 && facts_.square();
    return analysis_seconds() +
           flops / (simplicial ? simplicial_flops_per_second : cpu_flops_per_second(resources_.threads));
}

bool CostModel::is_factoring_cheap(bool beside_multigrid) {
    // No factorization takes less than three orderings, so the forecast can often be spared.
    const double seconds = std::max(0.1, (!beside_multigrid  ? 200
                                          : facts_.hermitian ? 100
                                                             : 50) *
                                             iteration_seconds());
    return 3 * ordering_seconds() <= seconds && can_factor_within(seconds);
}

bool CostModel::is_factoring_worth_it_for_modes() {
    // Only factors prove that no mode was missed, which is worth a short wait.
    const double short_wait = resources_.gpu ? 3 : 30;
    const double seconds = std::max(short_wait, 150 * iteration_seconds());
    // The forecast is itself slow. It is spared if even the whole band is affordable, or if less than a third
    // of the time would be left for the arithmetic.
    const Count width = Count{facts_.lower_bandwidth} + 1;
    const Count band = width * facts_.rows;
    return direct_seconds({band, static_cast<double>(band) * static_cast<double>(width)}) <= seconds ||
           (1.5 * analysis_seconds() <= seconds && can_factor_within(seconds));
}

bool CostModel::can_factor_within(double seconds) {
    return analysis_seconds() <= seconds && direct_seconds(forecast()) <= seconds;
}

bool CostModel::should_give_up(std::span<const Step> history, double tolerance, const SolverType& solver) {
    const std::size_t half = history.size() / 2;
    const double then = std::ranges::min(history.first(half), {}, &Step::residual).residual;
    const double now = std::ranges::min(history, {}, &Step::residual).residual;
    const bool multilevel = solver.preconditioner->multilevel || solver.preconditioner->splits;
    if (multilevel && solver.method != method::cg && history.size() >= 128 && now > then / 2) {
        return true;
    }
    const double spent = static_cast<double>(history.size()) * iteration_seconds() *
                         (solver.preconditioner->splits ? 4
                          : multilevel                  ? 3
                                                        : 1);
    const double left = now < then ? spent / 2 * std::log(tolerance / now) / std::log(now / then)
                                   : std::numeric_limits<double>::infinity();
    constexpr double fair_share = 0.25;
    return spent > ordering_seconds() && left > 3 * ordering_seconds() &&
           spent > fair_share * direct_seconds(forecast()) && left > direct_seconds(forecast());
}

} // namespace sparsescope
