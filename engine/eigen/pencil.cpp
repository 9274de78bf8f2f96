#include "engine/eigen/pencil.hpp"

#include "engine/analysis/measures.hpp"
#include "engine/core/build_rows.hpp"
#include "engine/linalg/residual.hpp"
#include "engine/linalg/sparse_algebra.hpp"

#include <numbers>
#include <numeric>

namespace sparsescope {
namespace {

constexpr double epsilon = std::numeric_limits<double>::epsilon();

/// Rounding leaves a Hermitian matrix's diagonal not quite real, which Cholesky would take for a bad pivot.
Matrix in_field(const Matrix& a, bool complex, bool hermitian) {
    if (!complex) {
        return a;
    }
    Buffer<Complex> values = *a.values().as<Complex>();
    parallel_for(hermitian ? a.rows() : 0, [&](Index i) {
        if (const Index at = a.pattern().find(i, i); at != Pattern::absent) {
            values[at].imag(0);
        }
    });
    return {a.shared_pattern(), Vector(std::move(values))};
}

Vector scaled_by(const Vector& vector, Complex factor) {
    return vector.visit([&]<class T>(Buffer<T> values) {
        parallel_for(vector.size(), [&](Index i) { values[i] *= scalar_cast<T>(factor); });
        return Vector(std::move(values));
    });
}

Buffer<double> sizes_of(const Matrix& a, const Vector& diagonal) {
    Buffer<double> sizes = sum_rows(a).sum;
    parallel_for(a.rows(),
                 [&](Index i) { sizes[i] = diagonal[i] != 0.0 ? std::abs(diagonal[i]) : sizes[i]; });
    return sizes;
}

/// Sums over the rows, for one mode. The first three are weighted squares.
struct RowSums {
    double residual = 0;
    double inertia = 0; ///< Of M x.
    double terms = 0;   ///< Of |K| |x| + |λ| |M| |x|.
    double energy = 0;  ///< |x|' times those terms.
    Complex mass{};     ///< x' M x

    RowSums operator+(const RowSums& more) const {
        return {residual + more.residual, inertia + more.inertia, terms + more.terms, energy + more.energy,
                mass + more.mass};
    }
};

template <class T, class X>
RowSums sum_over_rows(const Pencil& pencil, const Csr<T>& k, const Buffer<X>& x, Complex value) {
    const Csr<T> m = pencil.m.as<T>();
    const double mass_weight = pencil.mass_weight(value);
    const auto row_of = [&](const Csr<T>& a, Index i) {
        std::pair<decltype(T{} * X{}), double> row{};
        for (Index at = a.pattern->row_start[i]; at < a.pattern->row_start[i + 1]; ++at) {
            const auto term = (*a.values)[at] * x[a.pattern->columns[at]];
            row.first += term;
            row.second += std::abs(real_part(term)) + std::abs(imaginary_part(term));
        }
        return row;
    };
    const auto of_rows = [&, size = std::abs(value)](Index begin, Index end) {
        RowSums sums;
        for (Index i = begin; i < end; ++i) {
            const auto [kx, k_terms] = row_of(k, i);
            const auto [mx, m_terms] = row_of(m, i);
            const double terms = k_terms + size * m_terms;
            const double row = pencil.k_sizes[i] + mass_weight * pencil.m_sizes[i];
            const double weight = row > 0 ? 1 / std::sqrt(row) : 0;
            sums = sums + RowSums{std::norm(weight * (kx - value * mx)), squared_magnitude(weight * mx),
                                  std::pow(weight * terms, 2), std::abs(x[i]) * terms, conjugate(x[i]) * mx};
        }
        return sums;
    };
    return parallel_reduce(Ranges(k.pattern->rows), RowSums{}, of_rows, std::plus{});
}

RowSums sums_of(const Pencil& pencil, const Mode& mode) {
    return pencil.k.visit([&]<class T>(const Csr<T>& k) {
        return mode.shape.visit([&](const auto& x) { return sum_over_rows(pencil, k, x, mode.value); });
    });
}

} // namespace

double Mode::frequency() const {
    return std::sqrt(std::max(value.real(), 0.0)) / (2 * std::numbers::pi);
}

Pencil::Pencil(const Matrix& stiffness, const std::optional<Matrix>& mass, bool is_hermitian, bool in_complex)
    : k(in_field(stiffness, in_complex, is_hermitian)),
      m(in_field(mass ? *mass : diagonal_matrix(Vector(Buffer<double>(stiffness.rows(), 1.0))), in_complex,
                 is_hermitian)),
      hermitian(is_hermitian) {
    const Vector k_diagonal = diagonal_of(k);
    const Vector m_diagonal = diagonal_of(m);
    k_sizes = sizes_of(k, k_diagonal);
    m_sizes = sizes_of(m, m_diagonal);
    for (Index i = 0; i < size(); ++i) {
        if (k_sizes[i] > 0 && m_sizes[i] > 0 && (softest == 0 || k_sizes[i] / m_sizes[i] < softest)) {
            softest = k_sizes[i] / m_sizes[i];
        }
        if (m_diagonal[i].real() > 0) {
            const double ratio = k_diagonal[i].real() / m_diagonal[i].real();
            least_ratio = masses++ == 0 ? ratio : std::min(least_ratio, ratio);
        } else {
            has_negative_mass |= m_sizes[i] > 0;
            constraints += m_sizes[i] == 0 && k_diagonal[i].real() <= 0 ? 1 : 0;
        }
    }
}

double Pencil::scale() const {
    std::vector<double> sizes;
    for (Index i = 0; i < size(); i += size() / 997 + 1) {
        if (k_sizes[i] > 0 && m_sizes[i] > 0) {
            sizes.push_back(k_sizes[i] / m_sizes[i]);
        }
    }
    std::ranges::sort(sizes);
    // Penalties may hold more than half of a small model.
    const double any = std::ranges::max(k_sizes) / std::ranges::max(m_sizes);
    return !sizes.empty() ? sizes[sizes.size() / 4] : any > 0 ? any : 1;
}

Matrix Pencil::shifted(Complex shift) const {
    return shift.imag() == 0 ? sum(k, -shift.real(), m)
                             : sum(k, -1, {m.shared_pattern(), scaled_by(m.values(), shift)});
}

double Pencil::reference(const Mode& mode, double largest) const {
    // One that dwarfs the mode's own terms, as that of a tiny mass does, would let any shape pass.
    const double beside = std::min(largest, std::max(mode.rounding / epsilon, softest));
    return std::max(std::abs(mode.value), (mode.may_be_zero() ? 1 : 1e-4) * beside);
}

void Pencil::judge(Modes& modes) const {
    double largest = 0;
    for (const Mode& mode : modes) {
        largest = std::max(largest, std::abs(mode.value));
    }
    for (Mode& mode : modes) {
        const RowSums sums = sums_of(*this, mode);
        const auto share_of = [&](double size) {
            return sums.residual == 0 ? 0 : std::sqrt(sums.residual) / size;
        };
        mode.rounding = std::abs(sums.mass) > 0 ? epsilon * sums.energy / std::abs(sums.mass) : 0;
        mode.backward_error = share_of(std::sqrt(sums.terms));
        // If all are zero, nothing gives them a scale but the matrix.
        mode.residual = largest <= 4 * mode.rounding
                            ? mode.backward_error
                            : share_of(reference(mode, largest) * std::sqrt(sums.inertia));
    }
}

void normalise(Mode& mode, const Pencil& pencil, bool by_mass) {
    const Complex peak = mode.shape.visit([](const auto& values) {
        return Complex(std::ranges::max(values, {}, [](auto value) { return squared_magnitude(value); }));
    });
    mode.shape = scaled_by(mode.shape, 1.0 / peak);
    if (by_mass) {
        const double mass =
            reference_product(pencil.m, mode.shape).visit([&]<class T>(const Buffer<T>& inertia) {
                const auto term = [](T force, T move) { return real_part(conjugate(move) * force); };
                return std::inner_product(inertia.begin(), inertia.end(), mode.shape.as<T>()->begin(), 0.0,
                                          std::plus{}, term);
            });
        mode.shape = scaled_by(mode.shape, mass > 0 ? 1 / std::sqrt(mass) : 1);
    }
}

} // namespace sparsescope
