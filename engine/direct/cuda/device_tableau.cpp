#include "engine/direct/cuda/device_direct.hpp"

#include "engine/device/cuda/dense_api.hpp"

namespace sparsescope::gpu {
namespace {

constexpr const char* doing = "taking a step of elimination";

template <class T>
class DeviceTableau final : public DenseTableau<T> {
public:
    DeviceTableau(Context& context, const DenseView<T>& a)
        : context_(context), rows_(a.rows), cols_(a.cols), values_(Count{a.rows} * a.cols) {
        context.copy_within(values_.data(), a.values, values_.size());
    }

    Buffer<T> read() override { return context_.download(values_); }

    void swap_rows(Index k, Index other) override {
        check(BLAS(swap)(context_.blas(), cols_, at(k, 0), rows_, at(other, 0), rows_), doing);
    }

    void scale_column(Index k, T factor) override {
        const VendorScalar<T> alpha = aligned(factor);
        check(BLAS(scal)(context_.blas(), rows_ - k - 1, &alpha, at(k + 1, k), 1), doing);
    }

    void update(Index k) override {
        if (k + 1 == cols_) {
            return;
        }
        const VendorScalar<T> alpha = aligned(T(-1));
        check(pick<T>(cublasSger, cublasDger, cublasCgeru,
                      cublasZgeru)(context_.blas(), rows_ - k - 1, cols_ - k - 1, &alpha, at(k + 1, k), 1,
                                   at(k, k + 1), rows_, at(k + 1, k + 1), rows_),
              doing);
    }

    void rotate(Index k, Index other, Real<T> c, T s) override {
        const auto call = [&](auto routine, const auto sine) {
            check(routine(context_.blas(), cols_ - k, at(k, k), rows_, at(other, k), rows_, &c, &sine),
                  doing);
        };
        if (imaginary_part(s) == 0) {
            call(pick<T>(cublasSrot, cublasDrot, cublasCsrot, cublasZdrot), std::real(s));
        } else {
            call(BLAS(rot), aligned(s));
        }
    }

private:
    auto* at(Index i, Index j) { return vendor(values_.data() + Count{j} * rows_ + i); }

    Context& context_;
    Index rows_;
    Index cols_;
    DeviceArray<T> values_;
};

} // namespace

template <class T>
std::unique_ptr<DenseTableau<T>> make_tableau(Context& context, const DenseView<T>& a) {
    return std::make_unique<DeviceTableau<T>>(context, a);
}

// NOLINTNEXTLINE(bugprone-macro-parentheses): T is a type.
#define INSTANTIATE(T) template std::unique_ptr<DenseTableau<T>> make_tableau(Context&, const DenseView<T>&);
SPARSESCOPE_FOR_EACH_SCALAR(INSTANTIATE)
#undef INSTANTIATE

} // namespace sparsescope::gpu
