#include "engine/api/product_check.hpp"

#include "engine/core/memory.hpp"
#include "engine/core/triplets.hpp"

namespace sparsescope {
namespace {

template <class T>
double rough_magnitude(T value) {
    return std::abs(real_part(value)) + std::abs(imaginary_part(value));
}

} // namespace

ProductCheck::ProductCheck(const Matrix& a, const ProductShape& shape, const Vector& x) {
    const bool plain = shape.operation == Operation::plain;
    const Matrix m = plain ? a : transpose(a);
    const Pattern& pattern = m.pattern();
    const Index size = require_index(Count{m.rows()} * shape.vectors, "values of the product");
    require_memory(size * Count{sizeof(Element)}, "The check of the product");
    expected_.resize(size);
    const auto multiply = [&](const auto& values, const auto& factors) {
        parallel_for(size, [&](Index at) {
            const Index i = at % m.rows();
            Element element{{}, 0, pattern.row_length(i)};
            for (Index k = pattern.row_start[i]; k < pattern.row_start[i + 1]; ++k) {
                const Index j = pattern.columns[k];
                if (!shape.selected || (*shape.selected)[plain ? i : j] != 0) {
                    const auto factor = factors[at / m.rows() * m.cols() + j];
                    element.sum +=
                        (shape.operation == Operation::adjoint ? conjugate(values[k]) : values[k]) * factor;
                    element.magnitude += rough_magnitude(values[k]) * rough_magnitude(factor);
                }
            }
            expected_[at] = element;
        });
    };
    m.values().visit(
        [&](const auto& values) { x.visit([&](const auto& factors) { multiply(values, factors); }); });
}

Count ProductCheck::unchecked() const {
    return std::ranges::count_if(expected_,
                                 [](const Element& element) { return !std::isfinite(element.magnitude); });
}

ProductCheck::Finding ProductCheck::judge(const Vector& y, Precision precision) const {
    const bool single = precision == Precision::float32;
    const double rounding = single ? 0x1p-23 : 0x1p-52;
    const double underflow = single ? std::numeric_limits<float>::min() : std::numeric_limits<double>::min();
    const auto worse = [](Finding left, Finding right) {
        return Finding{std::max(left.error, right.error), left.correct && right.correct};
    };
    const auto judge_range = [&](Index begin, Index end) {
        Finding worst;
        for (Index at = begin; at < end; ++at) {
            const Element& expected = expected_[at];
            const Complex found = y[at];
            const double off = is_finite(found) ? rough_magnitude(found - expected.sum)
                                                : std::numeric_limits<double>::infinity();
            if (std::isfinite(expected.magnitude) && off > 0) {
                // A sum of n products is within about n roundings of the exact one.
                worst = worse(
                    worst, {off / std::max(expected.magnitude, underflow),
                            off <= 4 * (expected.terms + 2.0) * (rounding * expected.magnitude + underflow)});
            }
        }
        return worst;
    };
    return parallel_reduce(Ranges(y.size()), Finding{}, judge_range, worse);
}

} // namespace sparsescope
