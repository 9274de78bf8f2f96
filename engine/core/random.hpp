#pragma once

#include <cstdint>

// Counter-based random numbers: a value depends on its key alone, not on threads or the standard library.
namespace sparsescope {

/// The output function of SplitMix64 (Steele, Lea and Flood, 2014).
constexpr std::uint64_t scramble(std::uint64_t key) {
    key += 0x9E3779B97F4A7C15U;
    key = (key ^ (key >> 30)) * 0xBF58476D1CE4E5B9U;
    key = (key ^ (key >> 27)) * 0x94D049BB133111EBU;
    return key ^ (key >> 31);
}

/// Uniform in [0, 1).
constexpr double uniform(std::uint64_t stream, std::uint64_t counter) {
    return static_cast<double>(scramble(scramble(stream) + counter) >> 11) * 0x1p-53;
}

} // namespace sparsescope
