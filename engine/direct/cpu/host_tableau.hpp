#pragma once

#include "engine/direct/stepwise.hpp"
#include "engine/storage/dense.hpp"

namespace sparsescope {

template <class T>
class HostTableau final : public DenseTableau<T> {
public:
    explicit HostTableau(const DenseView<T>& a)
        : rows_(a.rows), cols_(a.cols), values_(a.values, a.values + Count{a.rows} * a.cols) {}

    Buffer<T> read() override { return values_; }

    void swap_rows(Index k, Index other) override {
        for (Index j = 0; j < cols_; ++j) {
            std::swap(at(k, j), at(other, j));
        }
    }

    void scale_column(Index k, T factor) override {
        for (Index i = k + 1; i < rows_; ++i) {
            at(i, k) *= factor;
        }
    }

    void update(Index k) override {
        for (Index j = k + 1; j < cols_; ++j) {
            for (Index i = k + 1; i < rows_; ++i) {
                at(i, j) -= at(i, k) * at(k, j);
            }
        }
    }

    void rotate(Index k, Index other, Real<T> c, T s) override {
        for (Index j = k; j < cols_; ++j) {
            const T upper = at(k, j);
            at(k, j) = c * upper + s * at(other, j);
            at(other, j) = c * at(other, j) - conjugate(s) * upper;
        }
    }

private:
    T& at(Index i, Index j) { return values_[j * rows_ + i]; }

    Index rows_;
    Index cols_;
    Buffer<T> values_;
};

} // namespace sparsescope
