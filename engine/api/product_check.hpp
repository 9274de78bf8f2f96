#pragma once

#include "engine/backend/backend.hpp"

namespace sparsescope {

/// Judges a product element by element, against one that is taken in double precision from the matrix as
/// loaded.
class ProductCheck {
public:
    ProductCheck(const Matrix& a, const ProductShape& shape, const Vector& x);

    struct Finding {
        double error = 0;    ///< The largest |y - A x| / (|A| |x|) of any element.
        bool correct = true; ///< Each is within what rounding explains.
    };

    /// How many elements a NaN or an infinity reaches.
    [[nodiscard]] Count unchecked() const;

    /// Those are left out.
    [[nodiscard]] Finding judge(const Vector& y, Precision precision) const;

private:
    struct Element {
        Complex sum;
        double magnitude; ///< Of |A| |x|.
        Index terms;
    };

    Buffer<Element> expected_;
};

} // namespace sparsescope
