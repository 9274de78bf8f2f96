#include "engine/backend/cpu/host_factor.hpp"

#include "engine/core/parallel.hpp"

namespace sparsescope {
namespace {

/// Returns the first row whose reciprocal is not a good pivot, if there is one.
template <class T>
std::optional<Index> invert_diagonal(const Matrix& matrix, bool must_be_positive, Buffer<T>& inverse) {
    inverse.resize(matrix.rows());
    matrix.visit([&](const auto& a) {
        parallel_for(matrix.rows(), [&](Index i) { inverse[i] = scalar_cast<T>(1.0 / a.at(i, i)); });
    });
    const Index row =
        parallel_find(matrix.rows(), [&](Index i) { return !is_good_pivot(inverse[i], must_be_positive); });
    return row < matrix.rows() ? std::optional(row) : std::nullopt;
}

/// Factors one block in place, without pivoting, and inverts it. Both are held column by column.
template <class T>
void invert_block(T* lu, T* inverse, Index size) {
    const auto eliminate = [&](T* column, Index steps) {
        for (Index k = 0; k < steps; ++k) {
            for (Index i = k + 1; i < size; ++i) {
                column[i] -= lu[k * size + i] * column[k];
            }
        }
    };
    for (Index j = 0; j < size; ++j) {
        eliminate(lu + j * size, j);
        for (Index i = j + 1; i < size; ++i) {
            lu[j * size + i] /= lu[j * size + j];
        }
    }
    for (Index j = 0; j < size; ++j) {
        T* const column = inverse + j * size;
        std::fill_n(column, size, T{});
        column[j] = 1;
        eliminate(column, size);
        for (Index k = size - 1; k >= 0; --k) {
            column[k] /= lu[k * size + k];
            for (Index i = 0; i < k; ++i) {
                column[i] -= lu[k * size + i] * column[k];
            }
        }
    }
}

} // namespace

template <class T>
HostFactor<T>::HostFactor(const Matrix& a, const FactorSettings& settings, Timings& timings,
                          const Monitor& monitor) {
    if (settings.kind == Preconditioner::none) {
        return;
    }
    FactorAttempt attempt = [&](double /*shift*/) {
        return invert_diagonal(a, settings.needs_positive_diagonal(), inverse_);
    };
    if (settings.kind == Preconditioner::block_jacobi) {
        attempt = [&](double shift) { return invert_blocks(a, settings.block, shift); };
    } else if (!settings.is_diagonal()) {
        // A block factorization without pivoting is the plain one on the pattern of the blocks.
        const Matrix filled = timings.measure(Phase::analysis, [&] {
            Matrix whole = settings.has_blocks() ? fill_blocks(a, settings.block) : a;
            incomplete_.emplace(whole.shared_pattern(), settings.is_cholesky());
            return whole;
        });
        attempt = [&, values = filled.values().as<T>()](double shift) {
            return incomplete_->factor(*values, shift, monitor);
        };
    }
    timings.measure(Phase::factor, [&] {
        report_ = factor_with_shifts(a, settings, attempt, monitor);
        polynomial_ = fit_polynomial(a, settings);
    });
    if (!report_.succeeded) {
        incomplete_.reset();
    }
}

template <class T>
std::optional<Index> HostFactor<T>::invert_blocks(const Matrix& a, Index block, double shift) {
    blocks_.emplace(a, block, shift);
    inverse_.resize(blocks_->values.size());
    parallel_for(blocks_->count(), [&](Index k) {
        const Count first = Count{k} * block * block;
        invert_block(blocks_->values.data() + first, inverse_.data() + first, block);
    });
    return blocks_->first_bad_pivot();
}

template <class T>
Count HostFactor<T>::bytes() const {
    return bytes_of(inverse_) * (blocks_ ? 2 : 1) + (incomplete_ ? incomplete_->bytes() : 0);
}

template <class T>
Preconditioning<T> HostFactor<T>::preconditioning() const {
    if (blocks_) {
        return {.inverse_blocks = inverse_.data(), .block = blocks_->block};
    }
    return {.inverse_diagonal = inverse_.empty() ? nullptr : inverse_.data(),
            .polynomial = polynomial_,
            .has_factors = incomplete_.has_value()};
}

SPARSESCOPE_INSTANTIATE(HostFactor)

} // namespace sparsescope
