#include "engine/api/gram.hpp"

#include "engine/core/triplets.hpp"
#include "engine/linalg/residual.hpp"

namespace sparsescope {

Parameters parameters(GramRequest& request) {
    return {flag_parameter({"unconjugated", "Unconjugated", "Transpose a complex A without conjugating it."},
                           request.unconjugated)};
}

GramResult gram_matrix(Engine& engine, const Matrix& matrix, const GramRequest& request,
                       const Monitor& monitor) {
    const Facts facts = engine.facts(matrix, monitor);
    require_finite(matrix, facts, monitor.origin);
    const Device wanted = request.execution.device;
    const Precision precision = request.execution.precision;
    GramResult result{.run = {.scalar = {precision, matrix.is_complex()}}};
    const Operation operation = request.unconjugated ? Operation::transpose : Operation::adjoint;
    engine.run_on(wanted == Device::automatic && facts.density() < 0.05 ? Device::cpu : wanted, result.run,
                  [&](Backend& backend) {
                      monitor.report("Multiplying");
                      result.gram =
                          backend.storage().gram(matrix, operation, precision, result.run.timings, monitor);
                  });
    result.size = result.gram.rows();
    result.nnz = result.gram.nnz();
    result.run.timings.measure(Phase::verify, [&] {
        const Matrix left = request.unconjugated ? transpose(matrix) : adjoint(matrix);
        const auto difference = [&](const Vector& z) {
            return norm(residual_of(result.gram, z, reference_product(left, reference_product(matrix, z))));
        };
        result.error = probe_error(result.gram, difference).relative;
    });
    // The check above is in a norm, which a column whose square underflows does not disturb.
    const double least = std::sqrt(precision == Precision::float32 ? std::numeric_limits<float>::min()
                                                                   : std::numeric_limits<double>::min());
    const Buffer<double> norms = column_norms(matrix);
    const auto lost =
        std::ranges::find_if(norms, [&](double length) { return length > 0 && length < least; });
    if (lost != norms.end()) {
        result.run.add_note(
            fmt::format("Column {} has a norm of {:.1e}, whose square is too small for this precision, so "
                        "the Gram matrix would lose it. Scale the column first.",
                        monitor.origin.shown(static_cast<Index>(lost - norms.begin())), *lost));
    } else if (result.error <= (precision == Precision::float32 ? 1e-3 : 1e-10)) {
        result.status = Status::multiplied;
    } else {
        result.run.add_note(
            "The Gram matrix failed its check: its entries overflow, underflow or cancel in this precision.");
    }
    return result;
}

} // namespace sparsescope
