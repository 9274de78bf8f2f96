#include "engine/direct/decompose.hpp"

namespace sparsescope {

Substitution::Substitution(const Matrix& a, const DirectSettings& settings, std::string library)
    : Decomposition(a, settings, std::move(library)),
      lower_(parallel_find(a.rows(), [&](Index i) {
                 return a.pattern().lower_bound(i, i + 1) < a.pattern().row_start[i + 1];
             }) == a.rows()) {
    report_.pivots = a.visit([&]<class T>(const Csr<T>& csr) {
        Buffer<T> diagonal(a.rows());
        parallel_for(a.rows(), [&](Index i) { diagonal[i] = csr.at(i, i); });
        return Vector(std::move(diagonal));
    });
    if (const Index row = parallel_find(a.rows(), [&](Index i) { return report_.pivots[i] == 0.0; });
        row < a.rows()) {
        report_.fault = Fault::singular;
        report_.bad_pivot_row = row;
    }
    report_.bytes = a.nnz() * (ScalarType{settings.precision, a.is_complex()}.bytes() + Count{sizeof(Index)});
}

FactorSet Substitution::extract(const Matrix& a, Count /*most_entries*/) {
    return {.parts = {{lower_ ? "L" : "U", a}}, .nnz = a.nnz(), .error = FactorError{}};
}

} // namespace sparsescope
