#pragma once

#include "engine/backend/cuda/kernels.hpp"
#include "engine/core/timings.hpp"

#include <functional>

namespace sparsescope::gpu {

/// A matrix in one of the storage formats, on the device.
template <class T>
class DeviceForm {
public:
    DeviceForm() = default;
    DeviceForm(const DeviceForm&) = delete;
    DeviceForm& operator=(const DeviceForm&) = delete;
    virtual ~DeviceForm() = default;

    /// The bytes of the format's arrays. It equals the forecast.
    [[nodiscard]] virtual Count bytes() const = 0;
    /// Enqueues y = A x. It may be recorded into a graph.
    virtual void multiply(const T* x, T* y) const = 0;
    /// Set for sliced ELL, whose product a Krylov pass can be fused into.
    [[nodiscard]] virtual const SellView<T>* slices() const { return nullptr; }
};

template <class T>
using SharedForm = std::shared_ptr<DeviceForm<T>>;

/// `resident` gives the matrix's CSR copy on the device, for the formats that are made from it there.
template <class T>
SharedForm<T> make_device_form(Context& context, const Matrix& a, const Storage& storage,
                               const std::function<SharedCsr<T>()>& resident, Timings& timings);

/// The storage for a solver's products, chosen without timing anything.
Storage storage_for_solving(const Pattern& pattern);

} // namespace sparsescope::gpu
