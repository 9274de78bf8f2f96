#pragma once

#include "engine/backend/cuda/runtime.hpp"
#include "engine/core/buffer.hpp"

#include <array>

struct cusparseContext;

namespace sparsescope::gpu {

/// The GPU in use, with the one stream on which all our work is ordered.
class Context {
public:
    /// Takes the first visible GPU. Throws DeviceError with the reason if there is none.
    Context();

    [[nodiscard]] const cudaDeviceProp& properties() const { return properties_; }
    [[nodiscard]] cudaStream_t stream() const { return stream_.get(); }
    /// Made on first use: our own kernels should not wait for cuSPARSE to start.
    cusparseContext* sparse();

    void synchronize() const;

    /// Both return when the copy is complete.
    void copy_to_device(void* device, const void* host, Count bytes);
    void copy_to_host(void* host, const void* device, Count bytes);

    template <class T>
    DeviceArray<T> upload(const Buffer<T>& host) {
        DeviceArray<T> device(std::ssize(host));
        copy_to_device(device.data(), host.data(), device.bytes());
        return device;
    }

    template <class T>
    Buffer<T> download(const DeviceArray<T>& device) {
        Buffer<T> host(device.size());
        copy_to_host(host.data(), device.data(), device.bytes());
        return host;
    }

    template <class T>
    [[nodiscard]] DeviceArray<T> zeros(Count size) const {
        DeviceArray<T> device(size);
        check(cudaMemsetAsync(device.data(), 0, device.bytes(), stream()), "clearing memory");
        return device;
    }

private:
    /// Large copies pass through two pinned buffers: threads fill or empty one while the other crosses the
    /// bus.
    struct Stage {
        PinnedMemory memory;
        Event crossed;
    };

    Stage& stage(Count piece);

    cudaDeviceProp properties_{};
    Stream stream_;
    std::shared_ptr<cusparseContext> sparse_;
    std::array<Stage, 2> stages_;
};

} // namespace sparsescope::gpu
