#pragma once

#include "engine/device/cuda/context.hpp"
#include "engine/storage/space.hpp"

namespace sparsescope::gpu {

/// The GPU's memory. Work is ordered on the context's stream, and freeing memory waits for it.
class DeviceSpace : public Space {
public:
    explicit DeviceSpace(Context& context, Count budget = std::numeric_limits<Count>::max())
        : Space(budget), context_(context) {}

    [[nodiscard]] Context& context() const { return context_; }

    void clear(void* memory, Count bytes) override;
    void copy_in(void* memory, const void* host, Count bytes) override;
    void copy_out(void* host, const void* memory, Count bytes) override;
    Index scan(Index* lengths, Count count) override;

private:
    std::shared_ptr<void> allocate(Count bytes) override;

    Context& context_;
};

} // namespace sparsescope::gpu
