#include "tests/support/dense.hpp"

#include <Eigen/Eigenvalues>
#include <Eigen/LU>

#include <cstring>
#include <random>

namespace sparsescope::test {

Dense dense(const Matrix& matrix) {
    Dense a = Dense::Zero(matrix.rows(), matrix.cols());
    for (Index i = 0, k = 0; i < matrix.rows(); ++i) {
        for (const Index j : matrix.pattern().row(i)) {
            a(i, j) += matrix.values()[k++];
        }
    }
    return a;
}

Column dense(const Vector& vector) {
    return Column::NullaryExpr(vector.size(), [&](Eigen::Index i) { return vector[static_cast<Index>(i)]; });
}

Vector toVector(const Column& x, bool complex) {
    if (complex) {
        return Vector(Buffer<Complex>(x.begin(), x.end()));
    }
    const Eigen::VectorXd real = x.real();
    return Vector(Buffer<double>(real.begin(), real.end()));
}

Matrix sparse(const Dense& a, bool complex) {
    Pattern pattern{static_cast<Index>(a.rows()), static_cast<Index>(a.cols())};
    std::vector<Complex> values;
    for (Index i = 0; i < pattern.rows; ++i) {
        for (Index j = 0; j < pattern.cols; ++j) {
            if (a(i, j) != 0.0) {
                pattern.columns.push_back(j);
                values.push_back(a(i, j));
            }
        }
        pattern.row_start.push_back(static_cast<Index>(values.size()));
    }
    return {std::move(pattern), toVector(Column::Map(values.data(), std::ssize(values)), complex)};
}

Dense randomDense(int rows, int cols, double density, bool complex, unsigned seed) {
    std::mt19937 random(seed);
    std::uniform_real_distribution<double> value(-1, 1);
    Dense a = Dense::Zero(rows, cols);
    for (Complex& entry : a.reshaped()) {
        if (std::bernoulli_distribution(density)(random)) {
            entry = {value(random), complex ? value(random) : 0};
        }
    }
    return a;
}

Dense randomDominant(int size, bool complex, unsigned seed) {
    Dense a = randomDense(size, size, std::min(1.0, 6.0 / size), complex, seed);
    a.diagonal() =
        (a.cwiseAbs().rowwise().sum().array() + 0.1).cast<Complex>() * (complex ? Complex(0.8, 0.6) : 1.0);
    return a;
}

Dense randomPositiveDefinite(int size, bool complex, unsigned seed) {
    const Dense half = randomDense(size, size, std::min(1.0, 3.0 / size), complex, seed);
    Dense a = half + half.adjoint();
    a.diagonal() = (a.cwiseAbs().rowwise().sum().array() + 0.1).cast<Complex>();
    return a;
}

Column solveByLu(const Dense& a, const Column& b) {
    return a.partialPivLu().solve(b);
}

Dense inverseByLu(const Dense& a) {
    return a.inverse();
}

Dense pseudoInverse(const Dense& a) {
    const Eigen::SelfAdjointEigenSolver<Dense> gram(a.adjoint() * a);
    const Eigen::ArrayXd squares = gram.eigenvalues();
    const Column inverses =
        (squares > 1e-10 * squares.maxCoeff()).select(squares.inverse(), 0).cast<Complex>();
    return gram.eigenvectors() * inverses.asDiagonal() * gram.eigenvectors().adjoint() * a.adjoint();
}

double smallestEigenvalue(const Dense& hermitian) {
    return Eigen::SelfAdjointEigenSolver<Dense>(hermitian, Eigen::EigenvaluesOnly).eigenvalues()[0];
}

double leastKrylovResidual(const Dense& a, const Column& b, int k) {
    // What is left of b after projecting on an orthonormal basis of A b, ..., A^k b.
    Dense basis(b.size(), k);
    Column direction = b;
    for (int j = 0; j < k; ++j) {
        direction = a * direction;
        for (int pass = 0; pass < 2; ++pass) {
            direction -= basis.leftCols(j) * (basis.leftCols(j).adjoint() * direction);
        }
        basis.col(j) = direction = direction.normalized();
    }
    return (b - basis * (basis.adjoint() * b)).norm() / b.norm();
}

double difference(const Dense& a, const Dense& b) {
    if (a.rows() != b.rows() || a.cols() != b.cols()) {
        return std::numeric_limits<double>::infinity();
    }
    return b.norm() == 0 ? a.norm() : (a - b).norm() / b.norm();
}

bool identical(const Matrix& a, const Matrix& b) {
    return a.pattern() == b.pattern() && a.is_complex() == b.is_complex() &&
           a.visit([&]<class T>(const Csr<T>& first) {
               return a.nnz() == 0 || std::memcmp(first.values->data(), b.as<T>().values->data(),
                                                  bytes_of(*first.values)) == 0;
           });
}

} // namespace sparsescope::test
