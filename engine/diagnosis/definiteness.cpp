#include "engine/diagnosis/definiteness.hpp"

#include "engine/diagnosis/algebra.hpp"

namespace sparsescope {

std::span<const Choice<Definiteness>> definiteness_kinds() {
    static constexpr auto table = std::to_array<Choice<Definiteness>>({
        {Definiteness::not_hermitian, "not_hermitian", "does not apply"},
        {Definiteness::unknown, "unknown", "not checked"},
        {Definiteness::positive_definite, "positive_definite", "positive definite"},
        {Definiteness::positive_semidefinite, "positive_semidefinite", "positive semidefinite"},
        {Definiteness::negative_definite, "negative_definite", "negative definite"},
        {Definiteness::negative_semidefinite, "negative_semidefinite", "negative semidefinite"},
        {Definiteness::indefinite, "indefinite", "indefinite"},
    });
    return table;
}

Definiteness Signs::verdict(std::optional<bool> singular) const {
    if (!hermitian || !evidence.empty()) {
        return hermitian ? Definiteness::indefinite : Definiteness::not_hermitian;
    }
    if (!semidefinite || !singular) {
        return Definiteness::unknown;
    }
    if (sign > 0) {
        return *singular ? Definiteness::positive_semidefinite : Definiteness::positive_definite;
    }
    return *singular ? Definiteness::negative_semidefinite : Definiteness::negative_definite;
}

Signs read_signs(const Examination& exam) {
    Signs signs{exam.facts.hermitian};
    if (!signs.hermitian) {
        return signs;
    }
    const Index size = exam.facts.rows;
    const Buffer<double> diagonal = real_parts(exam.diagonal);
    const IndexSet positive = IndexSet::where(size, [&](Index i) { return diagonal[i] > 0; });
    const IndexSet negative = IndexSet::where(size, [&](Index i) { return diagonal[i] < 0; });
    signs.sign = negative.size() > positive.size() ? -1 : 1;
    if (!positive.empty() && !negative.empty()) {
        signs.rows = signs.sign > 0 ? negative : positive;
        signs.evidence = signs.sign > 0 ? "the diagonal is negative in <rows>, and positive elsewhere"
                                        : "the diagonal is positive in <rows>, and negative elsewhere";
        return signs;
    }
    if (exam.dominant_rows == size) {
        signs.semidefinite = true;
        return signs;
    }
    signs.rows = IndexSet::where(size, [&](Index i) { return diagonal[i] == 0 && exam.rows.largest[i] > 0; });
    if (!signs.rows.empty()) {
        signs.evidence = "the diagonal is zero beside other entries in <rows>";
        return signs;
    }
    signs.rows = exam.a.visit([&](const auto& a) {
        return IndexSet::where(size, [&](Index i) {
            bool outweighed = false;
            for_each_nonzero(a, i, [&](Index j, auto value) {
                outweighed |= std::abs(value / diagonal[i]) * std::abs(value / diagonal[j]) > 1 + 1e-10;
            });
            return outweighed;
        });
    });
    signs.evidence = signs.rows.empty() ? "" : "an entry outweighs both of its diagonal entries in <rows>";
    return signs;
}

void search_for_curvature(const Examination& exam, Effort& effort, Signs& signs) {
    constexpr int most_steps = 300;
    const int steps = std::min(effort.allowed_products(exam.a), most_steps);
    // Rounding gives a singular matrix a little curvature of either sign.
    if (steps == 0 || !exam.zero_rows.empty()) {
        return;
    }
    const Matrix shifted = plus_diagonal(exam.a, times(1e-8, exam.diagonal));
    const KrylovJob job{.iteration = {.method = method::cg, .target = 1e-6, .limit = steps},
                        .preconditioner = {signs.sign > 0 ? precond::jacobi : precond::none},
                        .b = normalised(random_vector(exam.facts.rows))};
    Timings timings;
    const KrylovResult result =
        effort.engine().backend(Device::cpu).iterative().iterate(shifted, job, timings, effort.monitor());
    effort.monitor().check();
    if (result.end.outcome == StopReason::indefinite) {
        signs.evidence = "CG met curvature of both signs";
    }
}

} // namespace sparsescope
