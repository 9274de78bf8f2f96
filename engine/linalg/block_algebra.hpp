#pragma once

#include "engine/core/interface.hpp"
#include "engine/linalg/operator.hpp"
#include "engine/linalg/vector_block.hpp"

#include <functional>

namespace sparsescope {

/// The residuals r = A x - λ M x of a block of approximate modes. All but the spans lie on the device.
template <class T>
struct BlockResiduals {
    VectorBlock<T> x;
    VectorBlock<T> ax;
    VectorBlock<T> mx;
    std::span<const double> values;
    const double* a_sizes; ///< Of the rows.
    const double* m_sizes;
    /// Row i of mode k is weighted by 1 / √(a_sizes[i] + mass_weights[k] m_sizes[i]).
    std::span<const double> mass_weights;
    VectorBlock<T> r;
};

struct ResidualNorms {
    double energy;   ///< The sum of a_sizes |x|².
    double residual; ///< Of r, weighted.
    double inertia;  ///< Of M x, weighted.
};

/// Work on blocks of long vectors, which stay on one device beside a preconditioner. Only small matrices and
/// norms come to the host.
template <class T>
class BlockAlgebra : public Interface {
public:
    using Vectors = VectorBlock<T>;
    /// y = A x
    using Product = std::function<void(Vectors x, Vectors y)>;

    virtual Array<T> zeros(Count count) = 0;
    virtual Array<double> upload(const Buffer<double>& values) = 0;
    virtual Buffer<T> download(const Array<T>& array) = 0;

    /// Fills the block with seeded values, where those of row i lie within ±√sizes[i].
    virtual void draw(const double* sizes, Vectors block) = 0;
    /// c = a' b, where c lies on the host and has no gaps.
    virtual void inner(Vectors a, Vectors b, Vectors c) = 0;
    /// c = a mixture + kept c, where the mixture lies on the host and has no gaps.
    virtual void combine(Vectors a, Vectors mixture, T kept, Vectors c) = 0;
    virtual Product product_with(const Matrix& a) = 0;
    virtual std::vector<ResidualNorms> find_residuals(const BlockResiduals<T>& block) = 0;
    /// z = diag(after) M⁻¹ diag(before) r, where null stands for ones. It overwrites r.
    virtual void precondition(const double* before, T* r, const double* after, T* z) = 0;
};

} // namespace sparsescope
