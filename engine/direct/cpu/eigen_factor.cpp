#include "engine/core/build_rows.hpp"
#include "engine/core/triplets.hpp"
#include "engine/direct/cpu/blas.hpp"
#include "engine/direct/cpu/host_direct.hpp"
#include "engine/linalg/eigen_view.hpp"
#include "engine/ordering/orderings.hpp"
#include "engine/ordering/symbolic.hpp"

#include <Eigen/SparseCholesky>
#include <Eigen/SparseLU>

namespace sparsescope {
namespace {

template <class T>
class EigenFactor final : public Decomposition {
public:
    EigenFactor(const Matrix& a, const DirectSettings& settings, const Monitor& monitor)
        : Decomposition(a, settings, "Eigen"), size_(a.rows()) {
        if (is_lu() && settings.weak_diagonal && structural_rank(a) < size_) {
            report_.fault = Fault::singular; // SparseLU may never return on such a matrix.
            return;
        }
        monitor.report("Ordering");
        const ByColumns ordered = timings_.measure(Phase::analysis, [&] { return order(a); });
        monitor.report("Factoring");
        timings_.measure(Phase::factor, [&] { is_lu() ? factor_lu(ordered) : factor_hermitian(ordered); });
    }

    [[nodiscard]] bool solves_adjoint() const override { return !is_lu(); }

private:
    using ByColumns = Eigen::SparseMatrix<T, Eigen::ColMajor, Index>;
    using Natural = Eigen::NaturalOrdering<Index>;
    using Lu = Eigen::SparseLU<ByColumns, Natural>;

    [[nodiscard]] bool is_lu() const { return settings_.method->factorization == Factorization::lu; }

    ByColumns order(const Matrix& a) {
        if (!settings_.keep_order) {
            const bool pivots_freely = is_lu() && settings_.weak_diagonal;
            order_ = compute_ordering(a.pattern(), pivots_freely ? Ordering::colamd : Ordering::amd).cols;
            report_.ordering = pivots_freely ? "COLAMD" : "AMD";
        }
        const Matrix ordered = permuted(a, {order_, order_});
        forecast_ = forecast_factor(ordered.pattern());
        if (is_lu()) {
            forecast_ = forecast_.as_lu(size_);
        }
        report_.bytes = saturating_product(forecast_.nnz, sizeof(T) + sizeof(Index));
        require_room_for_factor(settings_, forecast_.nnz, report_.bytes, available_memory(), false);
        require_index(forecast_.nnz, "entries of the factor");
        return eigen_view(ordered.as<T>());
    }

    /// Cholesky uses LDL' too, which shows which pivot is not positive.
    void factor_hermitian(const ByColumns& a) {
        const bool cholesky = settings_.method->factorization == Factorization::cholesky;
        hermitian_.compute(a);
        const EigenVector<T> d = hermitian_.vectorD();
        Buffer<double> pivots(size_);
        for (Index j = 0; j < size_; ++j) { // After a zero pivot, the rest are not set.
            const double pivot = real_part(d[j]);
            if (!is_good_pivot(pivot, cholesky)) {
                report_.fault = cholesky ? Fault::not_positive_definite : Fault::singular;
                report_.bad_pivot_row = old_index(order_, j);
                return;
            }
            pivots[j] = cholesky ? std::sqrt(pivot) : pivot;
        }
        report_.pivots = Vector(std::move(pivots));
    }

    void factor_lu(const ByColumns& a) {
        const BlasThreads threads(threads_for_sparse(forecast_.flops));
        lu_.setPivotThreshold(0.1F);
        lu_.compute(a);
        if (lu_.lastErrorMessage().find("MEMORY") != std::string::npos) {
            throw std::bad_alloc();
        }
        if (!lu_.lastErrorMessage().empty()) {
            report_.fault = Fault::singular;
            return;
        }
        Buffer<T> pivots(size_);
        walk_lu([&](Index i, Index j, T value) { pivots[j] = i == j ? value : pivots[j]; });
        report_.pivots = Vector(pivots);
        report_.bytes = (lu_.nnzL() + lu_.nnzU()) * Count{sizeof(T) + sizeof(Index)};
    }

    /// L's supernodes hold the part of U that is within them.
    template <class Visit>
    void walk_lu(const Visit& visit) const {
        const auto u = lu_.matrixU();
        for (Index j = 0; j < size_; ++j) {
            for (typename Lu::SCMatrix::InnerIterator entry(u.m_mapL, j); entry; ++entry) {
                visit(static_cast<Index>(entry.row()), j, entry.value());
            }
            for (Index k = u.m_mapU.outerIndexPtr()[j]; k < u.m_mapU.outerIndexPtr()[j + 1]; ++k) {
                visit(u.m_mapU.innerIndexPtr()[k], j, u.m_mapU.valuePtr()[k]);
            }
        }
    }

    Vector solve_joined(const Vector& b, Index count, bool /*adjoint*/) override {
        Buffer<T> values = *b.as<T>();
        for (Index k = 0; k < count; ++k) {
            T* const column = values.data() + Count{k} * size_;
            EigenVector<T> x(size_);
            parallel_for(size_, [&](Index i) { x[i] = column[old_index(order_, i)]; });
            const BlasThreads alone(1);
            x = is_lu() ? EigenVector<T>(lu_.solve(x)) : EigenVector<T>(hermitian_.solve(x));
            parallel_for(size_, [&](Index i) { column[old_index(order_, i)] = x[i]; });
        }
        return Vector(values);
    }

    FactorSet extract_lu(Count most_entries) const {
        const auto undone = [&](const auto& moves) {
            return composed(order_,
                            inverted({moves.indices().data(), moves.indices().data() + moves.size()}));
        };
        FactorSet set{.order = {undone(lu_.rowsPermutation()), undone(lu_.colsPermutation())}};
        Buffer<double> below(size_, 0.0);
        Buffer<double> beyond(size_, 0.0);
        walk_lu([&](Index i, Index j, T value) {
            set.nnz += value != T{} ? 1 : 0;
            (i > j ? below[j] : beyond[i]) += i != j && value != T{} ? 1 : 0;
        });
        for (Index k = 0; k < size_; ++k) {
            set.flops += below[k] * (1 + 2 * beyond[k]);
        }
        if (set.nnz <= most_entries) {
            Triplets<Wide<T>> combined{size_, size_};
            walk_lu([&](Index i, Index j, T value) { value != T{} ? combined.add(i, j, value) : void(); });
            const Factors factors = split_factors(assemble(std::move(combined)), false);
            set.parts = {{"L", factors.lower}, {"U", *factors.upper}};
        }
        return set;
    }

    FactorSet extract(const Matrix& /*a*/, Count most_entries) override {
        if (is_lu()) {
            return extract_lu(most_entries);
        }
        FactorSet set{.order = {order_, order_}, .nnz = forecast_.nnz, .flops = forecast_.flops};
        if (set.nnz > most_entries) {
            return set;
        }
        const bool cholesky = settings_.method->factorization == Factorization::cholesky;
        Triplets<Wide<T>> lower{size_, size_};
        for (Index j = 0; j < size_; ++j) {
            const double diagonal = cholesky ? report_.pivots[j].real() : 1;
            lower.add(j, j, diagonal);
            for (typename ByColumns::InnerIterator entry(hermitian_.matrixL().nestedExpression(), j); entry;
                 ++entry) {
                lower.add(entry.index(), j, Wide<T>(entry.value()) * diagonal);
            }
        }
        set.parts = {{"L", assemble(std::move(lower))}};
        if (!cholesky) {
            set.parts.push_back({"D", diagonal_matrix(report_.pivots)});
        }
        return set;
    }

    Index size_;
    Permutation order_;
    FactorForecast forecast_;
    Eigen::SimplicialLDLT<ByColumns, Eigen::Lower, Natural> hermitian_;
    Lu lu_;
};

} // namespace

std::shared_ptr<Decomposition> factor_by_eigen(const Matrix& a, const DirectSettings& settings,
                                               const Monitor& monitor) {
    return make_in<EigenFactor, float>(a, settings, monitor);
}

} // namespace sparsescope
