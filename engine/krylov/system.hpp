#pragma once

#include "engine/krylov/iteration.hpp"
#include "engine/linalg/operator.hpp"
#include "engine/linalg/passes.hpp"

namespace sparsescope::krylov {

/// A x = b with its preconditioner, as a method sees it. A method's constructor takes this, and it has
///   period()        after how many steps its passes repeat;
///   step(j)         enqueues one iteration, the j-th of a period;
///   conclude(last)  brings x up to date, given the state at which it stopped.
template <class Executor>
struct System {
    using T = typename Executor::Scalar;

    Executor& executor;
    const Iteration& iteration;
    SharedOperator<Executor> a;
    SharedOperator<Executor> adjoint; ///< Only a least-squares method has it.
    SharedOperator<Executor> inverse; ///< M⁻¹; null for the identity.
    Array<T> b;                       ///< A method may overwrite it.
    Array<T> x;                       ///< It starts as zero.
    std::vector<std::shared_ptr<void>> workspace{};

    [[nodiscard]] Index size() const { return a->rows(); }
    [[nodiscard]] Index columns() const { return a->cols(); }

    /// Zeros that last as long as the system.
    template <class U>
    U* allocate(Count count) {
        return static_cast<U*>(workspace.emplace_back(executor.template zeros<U>(count).memory).get());
    }
    T* new_vector() { return allocate<T>(size()); }

    template <class Pass>
    void run(const Pass& pass, std::optional<Index> length = {}) {
        executor.run(pass, length.value_or(size()));
    }
    void multiply(const T* in, T* out) { a->apply(executor, in, out); }
    template <class Pass>
    void multiply(const T* in, T* out, const Pass& pass) {
        executor.apply(*a, in, out, pass);
    }

    /// Returns where M⁻¹ in is: in `out`, or in `in` if M is the identity.
    const T* precondition(const T* in, T* out) {
        if (!inverse) {
            return in;
        }
        inverse->apply(executor, in, out);
        return out;
    }
    /// Room for M⁻¹ in: a new vector, or `in` itself if M is the identity.
    T* twin_of(T* in) { return inverse ? new_vector() : in; }
    /// Null unless M is diagonal and not the identity.
    [[nodiscard]] const T* inverse_diagonal() const { return inverse ? inverse->diagonal() : nullptr; }
};

} // namespace sparsescope::krylov
