#pragma once

#include "engine/linalg/state.hpp"

// Passes that more than one method or executor uses.
namespace sparsescope::krylov {

/// x += alpha direction
template <class T>
struct TakeStep {
    static constexpr int sum_count = 0;
    const T* direction;
    T* x;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* /*sums*/) const {
        x[i] += scalar_cast<T>(state.alpha) * direction[i];
    }
};

/// Runs a product's pass by itself, after a product that could not take it in.
template <class T, class Pass>
struct AfterProduct : Pass {
    const T* product;

    SPARSESCOPE_PORTABLE void operator()(const State<T>& state, Index i, double* sums) const {
        Pass::operator()(state, i, product[i], sums);
    }
};

template <class T>
SPARSESCOPE_PORTABLE T times(double factor, T value) {
    return static_cast<Real<T>>(factor) * value;
}

} // namespace sparsescope::krylov
