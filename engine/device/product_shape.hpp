#pragma once

#include "engine/core/matrix.hpp"
#include "engine/storage/product.hpp"

namespace sparsescope {

/// Which product: Y = op(A) X, where the rows of A that are not selected count as zero.
struct ProductShape {
    Operation operation = Operation::plain;
    Index vectors = 1;
    SharedBuffer<std::uint8_t> selected{}; ///< A flag for each row; null for all.

    [[nodiscard]] bool is_simple() const {
        return operation == Operation::plain && vectors == 1 && !selected;
    }
    [[nodiscard]] Index x_rows(const Matrix& a) const {
        return operation == Operation::plain ? a.cols() : a.rows();
    }
    [[nodiscard]] Index y_rows(const Matrix& a) const {
        return operation == Operation::plain ? a.rows() : a.cols();
    }
};

/// The name of our kernel, which every storage has for every product.
inline constexpr std::string_view own_kernel = "own";

/// Values that are not zero.
struct NonzeroCounts {
    Buffer<Index> by_row;
    Buffer<Index> by_column;
};

} // namespace sparsescope
