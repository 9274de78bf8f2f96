#include "engine/device/cuda/library.hpp"
#include "engine/device/cuda/triangular_solve.hpp"
#include "engine/direct/cuda/device_direct.hpp"
#include "engine/linalg/blocks.hpp"

namespace sparsescope::gpu {
namespace {

template <class T>
class DeviceSubstitution final : public Substitution {
public:
    DeviceSubstitution(const Matrix& a, const DirectSettings& settings, const Monitor& /*monitor*/)
        : Substitution(a, settings, "cuSPARSE"), size_(a.rows()), a_(timings_.measure(Phase::upload, [&] {
              return DeviceCsr<T>(context_, pad_to_whole_blocks(a, settings.block).as<T>());
          })) {
        if (settings.block > 1) {
            timings_.measure(Phase::convert, [&] {
                blocks_ = LibraryBlocks<T>::from_csr(space_, a_.view(),
                                                     {Format::bsr, settings.block, settings.block});
                context_.synchronize();
            });
            report_.bytes += space_.built.bytes();
        }
    }

private:
    /// The analysis is kept for as long as the number of vectors stays the same.
    void prepare(Index count) {
        if (b_.size() == Count{a_.rows} * count && sweep_.enqueue) {
            return;
        }
        sweep_ = {};
        b_ = context_.zeros<T>(Count{a_.rows} * count);
        x_ = context_.zeros<T>(b_.size());
        const Triangle triangle{lower_ ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER,
                                CUSPARSE_DIAG_TYPE_NON_UNIT};
        sweep_ = blocks_ ? prepare_sweep(context_, *blocks_, triangle, count, b_.data(), x_.data())
                         : prepare_sweep(context_, a_.view(), triangle, count, b_.data(), x_.data());
    }

    Vector solve_joined(const Vector& b, Index count, bool /*adjoint*/) override {
        prepare(count);
        Buffer<T> values = *b.as<T>();
        const Count bytes = size_ * Count{sizeof(T)};
        for (Count k = 0; k < count; ++k) {
            context_.copy_to_device(b_.data() + k * a_.rows, values.data() + k * size_, bytes);
        }
        sweep_.enqueue(b_.data(), x_.data());
        for (Count k = 0; k < count; ++k) {
            context_.copy_to_host(values.data() + k * size_, x_.data() + k * a_.rows, bytes);
        }
        return Vector(std::move(values));
    }

    Index size_;
    Context context_;
    DeviceCsr<T> a_; ///< Padded to whole blocks.
    DeviceSpace space_{context_};
    std::optional<BsrView<T>> blocks_;
    DeviceArray<T> b_;
    DeviceArray<T> x_;
    Sweep<T> sweep_;
};

} // namespace

std::shared_ptr<Decomposition> prepare_sweeps(const Matrix& a, const DirectSettings& settings,
                                              const Monitor& monitor) {
    return make_typed<DeviceSubstitution>(a, settings, monitor);
}

} // namespace sparsescope::gpu
