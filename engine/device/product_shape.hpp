#pragma once

#include "engine/core/monitor.hpp"
#include "engine/core/timings.hpp"
#include "engine/storage/product.hpp"

namespace sparsescope {

/// Which product: Y = op(A) X, where the rows of A that are not selected count as zero.
struct ProductShape {
    Operation operation = Operation::plain;
    Index vectors = 1;
    SharedBuffer<std::uint8_t> selected{}; ///< A flag for each row; null for all.

    [[nodiscard]] bool is_simple() const {
        return operation == Operation::plain && vectors == 1 && !selected;
    }
    [[nodiscard]] Index x_rows(const Matrix& a) const {
        return operation == Operation::plain ? a.cols() : a.rows();
    }
    [[nodiscard]] Index y_rows(const Matrix& a) const {
        return operation == Operation::plain ? a.rows() : a.cols();
    }
};

/// The name of our kernel, which every storage has for every product.
inline constexpr std::string_view own_kernel = "own";

/// Values that are not zero.
struct NonzeroCounts {
    Buffer<Index> by_row;
    Buffer<Index> by_column;
};

/// Times `samples` batches, each long enough to drown the clock and the wait for the device.
/// `run(n)` does the work n times and returns when it is done. The results are seconds for doing it once.
template <class Run>
std::vector<double> sample_seconds(int samples, const Run& run, const Monitor& monitor) {
    constexpr double shortest_batch = 0.005;
    std::vector<double> seconds;
    for (int repeats = 1; std::ssize(seconds) < samples;) {
        monitor.check();
        const Stopwatch watch;
        run(repeats);
        const double elapsed = watch.seconds();
        if (seconds.empty() && elapsed < shortest_batch) {
            repeats *= 2;
        } else {
            seconds.push_back(elapsed / repeats);
        }
    }
    return seconds;
}

/// Bytes read and written in a second. `copy(n)` copies `bytes` n times.
template <class Copy>
double sample_bandwidth(Count bytes, const Copy& copy) {
    copy(1);
    return 2 * static_cast<double>(bytes) / std::ranges::min(sample_seconds(3, copy, {}));
}

} // namespace sparsescope
