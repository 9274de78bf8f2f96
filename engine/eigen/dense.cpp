#include "engine/eigen/dense.hpp"

#include "engine/backend/cpu/block_products.hpp"
#include "engine/core/error.hpp"
#include "engine/core/parallel.hpp"
#include "engine/core/random.hpp"
#include "engine/direct/cpu/blas.hpp"

// NOLINTBEGIN(readability-identifier-naming): LAPACKE asks for these names.
#define lapack_complex_float std::complex<float>
#define lapack_complex_double std::complex<double>
// NOLINTEND(readability-identifier-naming)
#include <lapacke.h>

namespace sparsescope::eigen {
namespace {

/// False for a positive status, which is a fault of the numbers.
bool succeeds(int status) {
    if (status == LAPACK_WORK_MEMORY_ERROR) {
        throw MemoryError("LAPACK ran out of memory.");
    }
    if (status < 0) {
        throw DeviceError("LAPACK refused a small eigenproblem.");
    }
    return status == 0;
}

void require_success(int status) {
    if (!succeeds(status)) {
        throw DeviceError("LAPACK did not converge on a small eigenproblem.");
    }
}

} // namespace

template <class T>
auto Dense<T>::room(Eigen::Index rows, Eigen::Index cols) -> Block {
    Block block(rows, cols);
    prefer_huge_pages(block.data(), block.size() * sizeof(T));
    return block;
}

template <class T>
auto Dense<T>::from(const Columns& columns) -> Block {
    Block block = room(columns.empty() ? 0 : columns.front().size(), std::ssize(columns));
    parallel_tasks(static_cast<int>(columns.size()),
                   [&](int k) { std::ranges::copy(*columns[k].as<T>(), block.col(k).data()); });
    return block;
}

template <class T>
Columns Dense<T>::columns(View block) {
    Columns all(block.cols());
    parallel_tasks(static_cast<int>(block.cols()), [&](int k) {
        all[k] = Vector(Buffer<T>(block.col(k).data(), block.col(k).data() + block.rows()));
    });
    return all;
}

template <class T>
auto Dense<T>::random(Index rows, Eigen::Index cols, std::uint64_t seed) -> Block {
    Block block = room(rows, cols);
    for (Eigen::Index k = 0; k < cols; ++k) {
        parallel_for(rows, [&](Index i) { block(i, k) = 2 * uniform(seed, k * rows + i) - 1; });
    }
    return block;
}

template <class T>
VectorBlock<T> Dense<T>::vectors(View block) {
    return {const_cast<T*>(block.data()), static_cast<Index>(block.rows()), static_cast<Index>(block.cols()),
            static_cast<Index>(block.outerStride())};
}

template <class T>
auto Dense<T>::inner(View a, View b) -> Block {
    Block c(a.cols(), b.cols());
    BlockProducts<T>::inner(vectors(a), vectors(b), vectors(c));
    return c;
}

template <class T>
auto Dense<T>::times(View a, View b) -> Block {
    Block c = b.rows() > 0 ? room(a.rows(), b.cols()) : Block::Zero(a.rows(), b.cols());
    BlockProducts<T>::combine(1, vectors(a), vectors(b), 0, vectors(c));
    return c;
}

template <class T>
auto Dense<T>::times(const Matrix& a, View b) -> Block {
    Block c = room(a.rows(), b.cols());
    BlockProducts<T>::multiply(a.as<T>(), vectors(b), vectors(c));
    return c;
}

template <class T>
void Dense<T>::subtract(Eigen::Ref<Block>&& c, View a, View b) {
    BlockProducts<T>::combine(-1, vectors(a), vectors(b), 1, vectors(c));
}

template <class T>
auto Dense<T>::hermitian_pairs(Block a, Block b) -> std::optional<Pairs> {
    const auto n = static_cast<int>(a.rows());
    Eigen::VectorXd values(n);
    if (!a.allFinite() || !b.allFinite()) {
        return std::nullopt;
    }
    if (b.size() == 0) {
        b.setIdentity(n, n);
    }
    const BlasThreads alone(1);
    const auto solve = std::get<is_complex<T> ? 1 : 0>(std::pair(&LAPACKE_dsygv, &LAPACKE_zhegv));
    if (n > 0 &&
        !succeeds(solve(LAPACK_COL_MAJOR, 1, 'V', 'L', n, a.data(), n, b.data(), n, values.data()))) {
        return std::nullopt;
    }
    return Pairs{std::move(values), std::move(a)};
}

template <class T>
auto Dense<T>::graded_pairs(const Block& a, const Block& b) -> std::optional<Pairs> {
    std::optional<Pairs> pairs = hermitian_pairs(a, b);
    if (!pairs || a.rows() == 0) {
        return pairs;
    }
    const double bound = 1e-6 * pairs->values.cwiseAbs().maxCoeff();
    const Eigen::Index first = (pairs->values.array() <= -bound).count();
    const Eigen::Index count = (pairs->values.array().abs() < bound).count();
    const Block small = pairs->vectors.middleCols(first, count);
    if (const auto again = graded_pairs(inner(small, times(a, small)), inner(small, times(b, small)))) {
        pairs->values.segment(first, count) = again->values;
        pairs->vectors.middleCols(first, count) = times(small, again->vectors);
    }
    return pairs;
}

// LAPACK gives a block equal diagonal entries.
template <class T>
Complex Dense<T>::Schur::value(Eigen::Index k) const {
    const auto spread = [&](Eigen::Index first) {
        return std::sqrt(std::abs(t(first + 1, first))) * std::sqrt(std::abs(t(first, first + 1)));
    };
    return t(k, k) + Complex(0, whole(k + 1) > k + 1 ? spread(k) : whole(k) > k ? -spread(k - 1) : 0);
}

template <class T>
auto Dense<T>::ordered_schur(Block h, const Rank& rank, Eigen::Index leading) -> std::optional<Schur> {
    const auto n = static_cast<int>(h.rows());
    if (!h.allFinite()) {
        return std::nullopt;
    }
    Schur schur{std::move(h), Block(n, n)};
    T* const t = schur.t.data();
    T* const z = schur.z.data();
    Block values(n, 2);
    const BlasThreads alone(1);
    int sorted = 0;
    if constexpr (is_complex<T>) {
        require_success(
            LAPACKE_zgees(LAPACK_COL_MAJOR, 'V', 'N', nullptr, n, t, n, &sorted, values.data(), z, n));
    } else {
        require_success(LAPACKE_dgees(LAPACK_COL_MAJOR, 'V', 'N', nullptr, n, t, n, &sorted, values.data(),
                                      values.data() + n, z, n));
    }
    for (Eigen::Index place = 0; place < std::min<Eigen::Index>(leading, n); place = schur.whole(place + 1)) {
        Eigen::Index best = place;
        for (Eigen::Index k = place; k < n; k = schur.whole(k + 1)) {
            best = rank(schur.value(k)) > rank(schur.value(best)) ? k : best;
        }
        int from = static_cast<int>(best) + 1;
        int to = static_cast<int>(place) + 1;
        if constexpr (is_complex<T>) {
            require_success(LAPACKE_ztrexc_work(LAPACK_COL_MAJOR, 'V', n, t, n, z, n, from, to));
        } else { // It fails only between blocks that are too close for their order to matter.
            succeeds(LAPACKE_dtrexc_work(LAPACK_COL_MAJOR, 'V', n, t, n, z, n, &from, &to, values.data()));
        }
    }
    return schur;
}

template struct Dense<double>;
template struct Dense<Complex>;

GeneralPairs general_pairs(Eigen::MatrixXd a) {
    const auto n = static_cast<int>(a.rows());
    Eigen::VectorXd real(n);
    Eigen::VectorXd imaginary(n);
    Eigen::MatrixXd parts(n, n);
    if (const BlasThreads alone(1); n > 0) {
        require_success(LAPACKE_dgeev(LAPACK_COL_MAJOR, 'N', 'V', n, a.data(), n, real.data(),
                                      imaginary.data(), nullptr, 1, parts.data(), n));
    }
    GeneralPairs pairs{Eigen::VectorXcd(n), parts.cast<Complex>()};
    for (int k = 0; k < n; ++k) {
        pairs.values[k] = {real[k], imaginary[k]};
        if (imaginary[k] > 0) { // The next column holds the imaginary part.
            pairs.vectors.col(k).imag() = parts.col(k + 1);
            pairs.vectors.col(k + 1) = pairs.vectors.col(k).conjugate();
        }
    }
    return pairs;
}

GeneralPairs general_pairs(Eigen::MatrixXcd a) {
    const auto n = static_cast<int>(a.rows());
    GeneralPairs pairs{Eigen::VectorXcd(n), Eigen::MatrixXcd(n, n)};
    if (const BlasThreads alone(1); n > 0) {
        require_success(LAPACKE_zgeev(LAPACK_COL_MAJOR, 'N', 'V', n, a.data(), n, pairs.values.data(),
                                      nullptr, 1, pairs.vectors.data(), n));
    }
    return pairs;
}

} // namespace sparsescope::eigen
