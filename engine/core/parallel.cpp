#include "engine/core/parallel.hpp"

#include <omp.h>

#include <atomic>
#include <exception>

namespace sparsescope {

int thread_count() {
    return omp_get_max_threads();
}

void set_thread_count(int threads) {
    omp_set_num_threads(threads);
}

void parallel_tasks(int count, const std::function<void(int)>& task) {
    if (count == 1) {
        task(0);
        return;
    }
    std::atomic<bool> failed = false;
    std::exception_ptr failure;
#pragma omp parallel for schedule(dynamic) default(shared) if (count > 1)
    for (int i = 0; i < count; ++i) {
        try {
            if (!failed) {
                task(i);
            }
        } catch (...) {
            if (!failed.exchange(true)) {
                failure = std::current_exception();
            }
        }
    }
    if (failure) {
        std::rethrow_exception(failure);
    }
}

} // namespace sparsescope
