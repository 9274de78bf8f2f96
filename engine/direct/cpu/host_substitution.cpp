#include "engine/direct/cpu/host_direct.hpp"
#include "engine/linalg/eigen_view.hpp"

namespace sparsescope {
namespace {

template <class T>
class HostSubstitution final : public Substitution {
public:
    HostSubstitution(const Matrix& a, const DirectSettings& settings, const Monitor& /*monitor*/)
        : Substitution(a, settings, "Eigen"), a_{a.shared_pattern(), share(Buffer<T>(*a.values().as<T>()))} {}

private:
    Vector solve_joined(const Vector& b, Index count, bool /*adjoint*/) override {
        Buffer<T> values = *b.as<T>();
        parallel_tasks(count, [&](int k) {
            Eigen::Map<EigenVector<T>> x(values.data() + Count{k} * a_.pattern->rows, a_.pattern->rows);
            if (lower_) {
                eigen_view(a_).template triangularView<Eigen::Lower>().solveInPlace(x);
            } else {
                eigen_view(a_).template triangularView<Eigen::Upper>().solveInPlace(x);
            }
        });
        return Vector(std::move(values));
    }

    Csr<T> a_;
};

} // namespace

std::shared_ptr<Decomposition> prepare_substitution(const Matrix& a, const DirectSettings& settings,
                                                    const Monitor& monitor) {
    return make_typed<HostSubstitution>(a, settings, monitor);
}

} // namespace sparsescope
