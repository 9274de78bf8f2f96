#pragma once

#include "engine/core/pattern.hpp"
#include "engine/core/vector.hpp"

namespace sparsescope {

/// A matrix in one scalar type, for numeric code. Copies share the arrays.
template <class T>
struct Csr {
    std::shared_ptr<const Pattern> pattern;
    SharedBuffer<T> values;

    /// Zero where nothing is stored.
    [[nodiscard]] T at(Index i, Index j) const {
        const Index position = pattern->find(i, j);
        return position == Pattern::absent ? T{} : (*values)[position];
    }
};

/// The working format of every matrix: immutable compressed rows in double precision, cheap to copy.
class Matrix {
public:
    Matrix() : Matrix(Pattern{}, Vector{}) {}
    Matrix(std::shared_ptr<const Pattern> pattern, Vector values)
        : pattern_(std::move(pattern)), values_(std::move(values)) {}
    Matrix(Pattern pattern, Vector values)
        : Matrix(std::make_shared<const Pattern>(std::move(pattern)), std::move(values)) {}

    [[nodiscard]] const Pattern& pattern() const { return *pattern_; }
    [[nodiscard]] const std::shared_ptr<const Pattern>& shared_pattern() const { return pattern_; }
    [[nodiscard]] const Vector& values() const { return values_; }

    [[nodiscard]] Index rows() const { return pattern_->rows; }
    [[nodiscard]] Index cols() const { return pattern_->cols; }
    [[nodiscard]] Index nnz() const { return pattern_->nnz(); }
    [[nodiscard]] bool is_complex() const { return values_.is_complex(); }

    template <class T>
    [[nodiscard]] Csr<T> as() const {
        return {pattern_, values_.as<T>()};
    }

    /// Calls `work` with the Csr<double> or Csr<Complex>.
    template <class Work>
    decltype(auto) visit(const Work& work) const {
        return is_complex() ? work(as<Complex>()) : work(as<double>());
    }

private:
    std::shared_ptr<const Pattern> pattern_;
    Vector values_;
};

} // namespace sparsescope
