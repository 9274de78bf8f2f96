#include "engine/direct/dense_layout.hpp"

#include "engine/core/build_rows.hpp"
#include "engine/core/triplets.hpp"
#include "engine/linalg/residual.hpp"

namespace sparsescope {
namespace {

/// The values that are not zero, among those for which `keeps(i, j)`, of the first `rows` rows.
template <class Keeps>
Matrix take(const Vector& dense, Index stride, Index rows, Index cols, const Keeps& keeps) {
    return dense.visit([&]<class T>(const Buffer<T>& values) {
        return build_rows<T>(rows, cols, [&](Index i, const auto& emit) {
            for (Index j = 0; j < cols; ++j) {
                if (const T value = values[Count{j} * stride + i]; value != T{} && keeps(i, j)) {
                    emit(j, value);
                }
            }
        });
    });
}

} // namespace

DenseLayout::DenseLayout(const Matrix& a, const DirectSettings& settings, Count free, bool gpu)
    : method(settings.method),
      flipped(a.rows() < a.cols()),
      rows(std::max(a.rows(), a.cols())),
      cols(std::min(a.rows(), a.cols())) {
    const Count bytes =
        saturating_product(size(), 2 * ScalarType{settings.precision, a.is_complex()}.bytes());
    require_room_for_factor(settings, size(), bytes, free, gpu);
    require_index(size(), "values of a dense array");
}

Matrix DenseLayout::upright(const Matrix& a) const {
    return flipped ? adjoint(a) : a;
}

Scales DenseLayout::upright(const Scales& scales) const {
    return flipped ? Scales{scales.cols, scales.rows} : scales;
}

void DenseLayout::judge_pivots(const Matrix& a, const DirectSettings& settings, DirectReport& report) const {
    // Without column pivoting, QR shows a dependent column by what is left of it.
    const double epsilon = settings.precision == Precision::float32 ? std::numeric_limits<float>::epsilon()
                                                                    : std::numeric_limits<double>::epsilon();
    const double negligible = 10 * std::sqrt(rows) * epsilon;
    const bool qr = method->factorization == Factorization::qr;
    const Buffer<double> norms = qr ? column_norms(upright(scaled(a, settings.scales))) : Buffer<double>();
    for (Index j = 0; j < cols && report.fault == Fault::none; ++j) {
        if (!(std::abs(report.pivots[j]) > (qr ? negligible * norms[j] : 0))) {
            report.fault = Fault::singular;
        }
    }
    if (qr && report.fault == Fault::none) {
        report.rank = cols;
    }
}

FactorSet DenseLayout::describe() const {
    const double m = rows;
    const double n = cols;
    const Count triangle = Count{cols} * (cols + Count{1}) / 2;
    if (method->factorization == Factorization::qr) {
        return {.nnz = triangle, .flops = 2 * n * n * (m - n / 3)};
    }
    return method->factorization == Factorization::lu ? FactorSet{.nnz = size(), .flops = 2 * n * n * n / 3}
                                                      : FactorSet{.nnz = triangle, .flops = n * n * n / 3};
}

std::vector<NamedMatrix> DenseLayout::parts(const Vector& packed, const Vector& q) const {
    const auto all = [](Index /*i*/, Index /*j*/) { return true; };
    if (method->factorization == Factorization::cholesky) {
        return {{"L", take(packed, rows, rows, cols, std::greater_equal{})}};
    }
    if (method->factorization == Factorization::lu) {
        const Factors factors = split_factors(take(packed, rows, rows, cols, all), false);
        return {{"L", factors.lower}, {"U", *factors.upper}};
    }
    const Matrix orthogonal = take(q, rows, rows, cols, all);
    const Matrix triangular = take(packed, rows, cols, cols, std::less_equal{});
    if (flipped) {
        return {{"L", adjoint(triangular)}, {"Q", adjoint(orthogonal)}};
    }
    return {{"Q", orthogonal}, {"R", triangular}};
}

} // namespace sparsescope
