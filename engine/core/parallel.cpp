#include "engine/core/parallel.hpp"

#include <omp.h>
#include <tbb/parallel_for.h>
#include <tbb/task_arena.h>

#include <optional>

namespace sparsescope {

// OpenMP keeps the count, so that Eigen, CHOLMOD and OMP_NUM_THREADS agree with it.
int thread_count() {
    return omp_get_max_threads();
}

void set_thread_count(int threads) {
    omp_set_num_threads(threads);
}

// An OpenMP loop waits for every thread of its team, even one that another program has pushed off its core.
// In oneTBB the caller takes whatever tasks are left, and idle threads yield.
void parallel_tasks(int count, const std::function<void(int)>& task) {
    thread_local bool in_task = false;
    if (count <= 1 || in_task || thread_count() == 1) {
        for (int i = 0; i < count; ++i) {
            task(i);
        }
        return;
    }
    struct Nesting {
        Nesting() { in_task = true; }
        Nesting(const Nesting&) = delete;
        Nesting& operator=(const Nesting&) = delete;
        ~Nesting() { in_task = false; }
    };
    thread_local std::optional<tbb::task_arena> arena;
    const int threads = std::min(thread_count(), tbb::info::default_concurrency());
    if (!arena || arena->max_concurrency() != threads) {
        arena.emplace(threads);
    }
    arena->execute([&] {
        tbb::parallel_for(0, count, [&](int i) {
            const Nesting nesting;
            task(i);
        });
    });
}

} // namespace sparsescope
