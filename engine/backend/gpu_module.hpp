#pragma once

#include "engine/backend/backend.hpp"

#include <filesystem>

namespace sparsescope {

/// Loads the CUDA back end from beside the program, never from the working directory.
/// Throws DeviceError with the reason if there is no usable GPU. This can take a second.
std::unique_ptr<Backend> load_gpu_backend(const std::filesystem::path& program_folder);

/// A digest of the engine's headers. The program and its module must agree on it.
const char* engine_build_id();

/// What a module exports, under the name `module_entry_name`. Its layout must never change.
struct ModuleEntry {
    const char* (*build_id)();
    Backend* (*create)();
};

inline constexpr const char* module_entry_name = "sparsescope_module";

} // namespace sparsescope
