#pragma once

#include "engine/backend/backend.hpp"

namespace sparsescope {

class HostMatrices;

std::unique_ptr<Backend> make_cpu_backend();

// Its parts.
std::unique_ptr<StorageOperations> make_host_storage(HostMatrices& matrices);
std::unique_ptr<IterativeSolvers> make_host_iterative(HostMatrices& matrices);

} // namespace sparsescope
