#pragma once

#include "engine/backend/backend.hpp"

namespace sparsescope {

std::unique_ptr<Backend> make_cpu_backend();

} // namespace sparsescope
