#include "engine/direct/stepwise.hpp"

namespace sparsescope {
namespace {

template <class T>
class Reducer {
public:
    Reducer(DenseTableau<T>& tableau, Index rows) : slate_(tableau), rows_(rows), a_(tableau.read()) {}

    void eliminate(Index k, bool seeks_largest) {
        Index best = k;
        for (Index i = k + 1; i < rows_; ++i) {
            best = std::abs(at(i, k)) > std::abs(at(best, k)) ? i : best;
        }
        if (at(best, k) == T{}) {
            record(DenseStep::Kind::no_pivot, k, k);
            return;
        }
        if (best != k && (seeks_largest || at(k, k) == T{})) {
            slate_.swap_rows(k, best);
            record(DenseStep::Kind::swap, k, best);
        }
        const std::span<const T> below = std::span(a_).subspan(k * rows_ + k + 1, rows_ - k - 1);
        if (std::ranges::any_of(below, [](T value) { return value != T{}; })) {
            slate_.scale_column(k, T(1) / at(k, k));
            record(DenseStep::Kind::scale, k, k);
            slate_.update(k);
            record(DenseStep::Kind::update, k, k);
        }
    }

    // The rotation keeps the pivot's phase, so that its cosine is real.
    void rotate_column(Index k) {
        for (Index i = k + 1; i < rows_; ++i) {
            const T f = at(k, k);
            const T g = at(i, k);
            if (g == T{}) {
                continue;
            }
            const Real<T> length = std::hypot(std::abs(f), std::abs(g));
            const T phase = f == T{} ? T(1) : f / std::abs(f);
            slate_.rotate(k, i, std::abs(f) / length, phase * conjugate(g) / length);
            // What is left there is rounding. No later step reads it.
            cleared_.push_back(k * rows_ + i);
            record(DenseStep::Kind::rotate, k, i);
        }
    }

    std::vector<DenseStep> steps;

private:
    [[nodiscard]] T at(Index i, Index j) const { return a_[j * rows_ + i]; }

    void record(DenseStep::Kind kind, Index pivot, Index other) {
        a_ = slate_.read();
        for (const Index position : cleared_) {
            a_[position] = T{};
        }
        steps.push_back({kind, pivot, other, Vector(a_)});
    }

    DenseTableau<T>& slate_;
    Index rows_;
    Buffer<T> a_;
    std::vector<Index> cleared_;
};

} // namespace

template <class T>
std::vector<DenseStep> Stepwise<T>::run(DenseTableau<T>& tableau, Index rows, Index cols, Reduction reduction,
                                        const Monitor& monitor) {
    Reducer<T> reducer(tableau, rows);
    for (Index k = 0; k < std::min(rows, cols); ++k) {
        monitor.check();
        if (reduction == Reduction::givens) {
            reducer.rotate_column(k);
        } else {
            reducer.eliminate(k, reduction == Reduction::partial_pivoting);
        }
    }
    return std::move(reducer.steps);
}

SPARSESCOPE_INSTANTIATE(Stepwise)

} // namespace sparsescope
