#include "engine/core/memory.hpp"
#include "engine/direct/cpu/blas.hpp"
#include "engine/direct/cpu/host_direct.hpp"
#include "engine/direct/cpu/suitesparse.hpp"
#include "engine/linalg/eigen_view.hpp"
#include "engine/linalg/residual.hpp"
#include "engine/ordering/orderings.hpp"
#include "engine/ordering/symbolic.hpp"

#include <SuiteSparseQR.hpp>

namespace sparsescope {
namespace {

/// M E = Q R, where R has as many rows as M's rank. Both solves apply a pseudo-inverse. For that, a wide R
/// needs either a basis of its null space, or a QR factorization of R'. The second is the more stable, but
/// fills in.
template <class T>
class Householder {
public:
    /// `tolerance` is the norm below which what is left of a column counts as zero.
    Householder(const Matrix& m_adjoint, int ordering, double tolerance, double likely_flops)
        : rows_(m_adjoint.cols()) {
        LongColumns<T> columns = LongColumns<T>::adjoint_of(m_adjoint);
        const Buffer<double> units = normalise(columns);
        cholmod_sparse m = columns.view();
        cholmod_sparse* r = nullptr;
        cholmod_sparse* vectors = nullptr;
        cholmod_dense* coefficients = nullptr;
        Long* column_order = nullptr;
        Long* row_order = nullptr;
        {
            const BlasThreads threads(threads_for_sparse(likely_flops));
            SuiteSparseQR<T>(ordering, tolerance, Long{0}, &m, &r, &column_order, &vectors, &row_order,
                             &coefficients, common_.get());
        }
        // After a failure they are all null.
        const auto owned_order = own_indices(column_order, m.ncol);
        row_order_ = own_indices(row_order, m.nrow);
        vectors_ = common_.own(vectors, cholmod_l_free_sparse);
        coefficients_ = common_.own(coefficients, cholmod_l_free_dense);
        const auto owned_r = common_.own(r, cholmod_l_free_sparse);
        require_index(static_cast<Count>(r->nzmax), "entries of the factor");
        order_ = column_order != nullptr ? Permutation(column_order, column_order + m.ncol) : Permutation();
        r_ = from_columns<T>(*r,
                             [&](Index /*i*/, Index j, T& value) { value *= units[old_index(order_, j)]; });
        const double nullity = r_.cols() - rank();
        if (rank() == 0 || nullity == 0) {
            return;
        }
        constexpr Index small = 3000;
        constexpr double affordable = 2e9;
        if (r_.cols() > small && nullity * (nullity * r_.cols() + r_.nnz()) <= affordable) {
            find_null_space();
        } else {
            inner_ = std::make_unique<Householder>(r_, SPQR_ORDERING_DEFAULT, SPQR_NO_TOL, likely_flops);
        }
    }

    [[nodiscard]] Index rank() const { return r_.rows(); }
    [[nodiscard]] const Matrix& r() const { return r_; }
    [[nodiscard]] const Permutation& order() const { return order_; }
    [[nodiscard]] double flops() { return common_->SPQR_flopcount_bound; }
    [[nodiscard]] Count bytes() const {
        return static_cast<Count>(vectors_->nzmax * (sizeof(T) + sizeof(Long))) +
               r_.nnz() * Count{sizeof(T) + sizeof(Index)} +
               std::ssize(null_space_) * r_.cols() * Count{sizeof(T)} + (inner_ ? inner_->bytes() : 0);
    }

    /// Q x, where x is padded with zeros.
    [[nodiscard]] Buffer<T> rotate(Buffer<T> x) const {
        x.resize(rows_, T{});
        for (auto k = static_cast<Long>(vectors_->ncol); k-- > 0;) {
            reflect(k, false, x);
        }
        Buffer<T> y(rows_);
        parallel_for(rows_, [&](Index i) { y[i] = x[row_order_.get()[i]]; });
        return y;
    }

    /// Q'y
    [[nodiscard]] Buffer<T> rotate_back(const Buffer<T>& y) const {
        Buffer<T> x(rows_);
        parallel_for(rows_, [&](Index i) { x[row_order_.get()[i]] = y[i]; });
        for (Long k = 0; k < static_cast<Long>(vectors_->ncol); ++k) {
            reflect(k, true, x);
        }
        return x;
    }

    /// M⁺ b
    [[nodiscard]] Buffer<T> solve(const Buffer<T>& b) const {
        Buffer<T> x(r_.cols(), T{});
        if (rank() == 0) {
            return x;
        }
        Buffer<T> z = rotate_back(b);
        z.resize(rank());
        if (inner_) {
            z = inner_->solve_adjoint(z);
        } else {
            z.resize(r_.cols(), T{});
            substitute_back(z);
            remove_null_part(z);
        }
        for (Index j = 0; j < r_.cols(); ++j) {
            x[old_index(order_, j)] = z[j];
        }
        return x;
    }

    /// M'⁺ c
    [[nodiscard]] Buffer<T> solve_adjoint(const Buffer<T>& c) const {
        if (rank() == 0) {
            return Buffer<T>(rows_, T{});
        }
        Buffer<T> y(c.size());
        for (Index j = 0; j < r_.cols(); ++j) {
            y[j] = c[old_index(order_, j)];
        }
        if (inner_) {
            return rotate(inner_->solve(y));
        }
        remove_null_part(y);
        const CsrView<T> r = view_of(r_.as<T>());
        for (Index i = 0; i < rank(); ++i) { // Row i of R is column i of R'.
            y[i] /= conjugate(r.values[r.row_start[i]]);
            for (Index k = r.row_start[i] + 1; k < r.row_start[i + 1]; ++k) {
                y[r.columns[k]] -= conjugate(r.values[k]) * y[i];
            }
        }
        y.resize(rank());
        return rotate(std::move(y));
    }

private:
    /// Solves R z = c for the first `rank()` unknowns, which hold c. The others are given.
    void substitute_back(Buffer<T>& z) const {
        const CsrView<T> r = view_of(r_.as<T>());
        for (Index i = rank() - 1; i >= 0; --i) {
            for (Index k = r.row_start[i] + 1; k < r.row_start[i + 1]; ++k) {
                z[i] -= r.values[k] * z[r.columns[k]];
            }
            z[i] /= r.values[r.row_start[i]];
        }
    }

    /// Gram-Schmidt, twice.
    void remove_null_part(Buffer<T>& z) const {
        for (int pass = 0; pass < 2; ++pass) {
            for (const Buffer<T>& direction : null_space_) {
                eigen_view(z) -= eigen_view(direction).dot(eigen_view(z)) * eigen_view(direction);
            }
        }
    }

    void find_null_space() {
        for (Index free = rank(); free < r_.cols(); ++free) {
            Buffer<T> direction(r_.cols(), T{});
            direction[free] = 1;
            substitute_back(direction);
            remove_null_part(direction);
            eigen_view(direction) /= eigen_view(direction).stableNorm();
            null_space_.push_back(std::move(direction));
        }
    }

    /// SPQR has one tolerance for all columns. With norms near 1, the rank does not depend on their units.
    /// Returns the powers of two that they were divided by.
    static Buffer<double> normalise(LongColumns<T>& m) {
        Buffer<double> units(m.cols);
        parallel_for(m.cols, [&](Index j) {
            auto column = eigen_view(m.values).segment(m.starts[j], m.starts[j + 1] - m.starts[j]);
            const double length = column.stableNorm();
            units[j] = std::isnormal(length) ? std::ldexp(1.0, std::ilogb(length)) : 1;
            column *= 1 / units[j];
        });
        return units;
    }

    /// x -= tau v v'x. For one vector, SPQR's own routine spends far longer on forming dense panels.
    void reflect(Long k, bool adjoint, Buffer<T>& x) const {
        const auto* const starts = static_cast<const Long*>(vectors_->p);
        const auto* const rows = static_cast<const Long*>(vectors_->i);
        const auto* const v = static_cast<const T*>(vectors_->x);
        T share{};
        for (Long at = starts[k]; at < starts[k + 1]; ++at) {
            share += conjugate(v[at]) * x[rows[at]];
        }
        const T tau = static_cast<const T*>(coefficients_->x)[k];
        share *= adjoint ? conjugate(tau) : tau;
        for (Long at = starts[k]; at < starts[k + 1]; ++at) {
            x[rows[at]] -= share * v[at];
        }
    }

    std::shared_ptr<Long> own_indices(Long* indices, std::size_t count) {
        return {indices,
                [this, count](Long* array) { cholmod_l_free(count, sizeof(Long), array, common_.get()); }};
    }

    Index rows_;
    Cholmod common_;
    std::shared_ptr<cholmod_sparse> vectors_;
    std::shared_ptr<cholmod_dense> coefficients_;
    std::shared_ptr<Long> row_order_;
    Matrix r_;
    Permutation order_;
    std::vector<Buffer<T>> null_space_; ///< Orthonormal.
    std::unique_ptr<Householder> inner_;
};

/// Factors A, or A' if A is wide.
template <class T>
class SpqrFactor final : public Decomposition {
public:
    SpqrFactor(const Matrix& a, const DirectSettings& settings, const Monitor& monitor)
        : Decomposition(a, settings, "SPQR"), flipped_(a.rows() < a.cols()) {
        report_.precision = Precision::float64;
        monitor.report("Ordering");
        const Matrix ordered = timings_.measure(Phase::analysis, [&] { return order(a); });
        monitor.report("Factoring");
        timings_.measure(Phase::factor, [&] {
            qr_.emplace(flipped_ ? ordered : adjoint(ordered), SPQR_ORDERING_NATURAL, SPQR_DEFAULT_TOL,
                        likely_flops_);
        });
        report_.rank = qr_->rank();
        report_.bytes = qr_->bytes();
        Buffer<T> pivots(qr_->rank());
        const Csr<T> r = qr_->r().template as<T>();
        parallel_for(qr_->rank(), [&](Index i) { pivots[i] = r.at(i, i); });
        report_.pivots = Vector(std::move(pivots));
    }

    [[nodiscard]] bool solves_adjoint() const override { return true; }

private:
    /// Orders the shorter side here, since SPQR would not tell the size of its factor beforehand.
    Matrix order(const Matrix& a) {
        if (!settings_.keep_order) {
            const ComputedOrdering found = compute_ordering(a.pattern(), Ordering::colamd);
            order_ = flipped_ ? found.rows : found.cols;
            report_.ordering = "COLAMD";
        }
        Matrix ordered = permuted(a, on_shorter_side(order_));
        const FactorForecast forecast = forecast_qr(ordered.pattern());
        likely_flops_ = 2 * forecast.flops * std::max(a.rows(), a.cols()) / std::min(a.rows(), a.cols());
        constexpr Count copies = 4; // R in SPQR's form and in ours, with indices.
        require_room_for_factor(settings_, forecast.nnz, saturating_product(forecast.nnz, copies * sizeof(T)),
                                available_memory(), false);
        return ordered;
    }

    [[nodiscard]] Renumbering on_shorter_side(const Permutation& order) const {
        return flipped_ ? Renumbering{.rows = order} : Renumbering{.cols = order};
    }

    Vector solve_one(const Buffer<T>& b, bool adjoint) {
        if (adjoint != flipped_) {
            Buffer<T> c(b.size());
            parallel_for(static_cast<Index>(c.size()), [&](Index j) { c[j] = b[old_index(order_, j)]; });
            return Vector(qr_->solve_adjoint(c));
        }
        const Buffer<T> z = qr_->solve(b);
        Buffer<T> x(z.size());
        parallel_for(static_cast<Index>(x.size()), [&](Index j) { x[old_index(order_, j)] = z[j]; });
        return Vector(std::move(x));
    }

    Vector solve_joined(const Vector& b, Index count, bool adjoint) override {
        Columns columns = split(b, count);
        parallel_tasks(count, [&](int k) { columns[k] = solve_one(*columns[k].as<T>(), adjoint); });
        return join(columns);
    }

    FactorSet extract(const Matrix& a, Count most_entries) override {
        const Matrix& r = qr_->r();
        FactorSet set{
            .order = on_shorter_side(composed(order_, qr_->order())), .nnz = r.nnz(), .flops = qr_->flops()};
        const Matrix m = flipped_ ? adjoint(permuted(a, set.order)) : permuted(a, set.order);
        set.error = probe_error(m, [&](const Vector& z) {
            return norm(residual_of(m, z, Vector(qr_->rotate(*reference_product(r, z).template as<T>()))));
        });
        if (set.nnz <= most_entries) {
            set.parts = {flipped_ ? NamedMatrix{"L", adjoint(r)} : NamedMatrix{"R", r}};
        }
        return set;
    }

    bool flipped_;
    double likely_flops_ = 0;
    Permutation order_;
    std::optional<Householder<T>> qr_;
};

} // namespace

std::shared_ptr<Decomposition> factor_by_spqr(const Matrix& a, const DirectSettings& settings,
                                              const Monitor& monitor) {
    return make_in<SpqrFactor, double>(a, settings, monitor);
}

} // namespace sparsescope
