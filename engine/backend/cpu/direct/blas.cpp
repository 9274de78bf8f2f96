#include "engine/backend/cpu/direct/blas.hpp"

#include "engine/core/parallel.hpp"

#include <dlfcn.h>
#include <omp.h>

#include <cstdlib>
#include <mutex>

namespace sparsescope {
namespace {

/// Null with any BLAS but OpenBLAS.
template <class Function>
Function* openblas(const char* name) {
    return reinterpret_cast<Function*>(dlsym(RTLD_DEFAULT, name));
}

/// Null if the kernels in use are the best.
const char* better_kernels([[maybe_unused]] std::string_view in_use) {
#ifdef __x86_64__
    const bool mistaken = in_use == "Prescott";
    if (__builtin_cpu_supports("avx512vl") && (mistaken || in_use == "Zen" || in_use == "Haswell")) {
        return "SkylakeX";
    }
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") && mistaken) {
        return "Haswell";
    }
#endif
    return nullptr;
}

} // namespace

void choose_blas_kernels() {
    static std::once_flag once;
    std::call_once(once, [] {
        constexpr const char* variable = "OPENBLAS_CORETYPE";
        auto* const name = openblas<const char*()>("openblas_get_corename");
        auto* const forget = openblas<void()>("gotoblas_dynamic_quit");
        auto* const choose = openblas<void()>("gotoblas_dynamic_init");
        if (name == nullptr || forget == nullptr || choose == nullptr || std::getenv(variable) != nullptr) {
            return;
        }
        if (const char* const better = better_kernels(name());
            better != nullptr && setenv(variable, better, 0) == 0) {
            forget();
            choose();
        }
    });
}

BlasThreads::BlasThreads() : active_levels_(omp_get_max_active_levels()) {
    static auto* const threading = openblas<int()>("openblas_get_parallel");
    static auto* const set_threads = openblas<void(int)>("openblas_set_num_threads");
    constexpr int own_pool = 1;
    if (threading != nullptr && set_threads != nullptr && threading() == own_pool) {
        set_threads(thread_count());
        omp_set_max_active_levels(0);
    }
}

BlasThreads::~BlasThreads() {
    omp_set_max_active_levels(active_levels_);
}

} // namespace sparsescope
