#include "engine/core/memory.hpp"

#include "engine/core/text.hpp"

#include <unistd.h>

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <optional>

namespace sparsescope {
namespace {

constexpr Count largest_count = std::numeric_limits<Count>::max();

/// The number after `key` in one of the kernel's "key value" files; with no key, the file's only number.
std::optional<Count> kernel_figure(const std::filesystem::path& file, std::string_view key = {}) {
    std::ifstream in(file);
    std::string word;
    while (!key.empty() && in >> word && word != key) {
    }
    Count value = 0;
    return in >> value ? std::optional(value) : std::nullopt;
}

/// The least room left in this process's control group (version 2) and its ancestors.
Count control_group_room() {
    std::string line;
    for (std::ifstream in("/proc/self/cgroup"); std::getline(in, line) && !line.starts_with("0::");) {
    }
    Count room = largest_count;
    std::filesystem::path group = line.starts_with("0::/") ? line.substr(4) : "";
    for (;; group = group.parent_path()) {
        const std::filesystem::path folder = "/sys/fs/cgroup" / group;
        if (const std::optional<Count> limit = kernel_figure(folder / "memory.max")) {
            // File cache counts against the limit too, but the kernel gives it back.
            room = std::min(room, *limit - kernel_figure(folder / "memory.stat", "anon").value_or(0));
        }
        if (!group.has_relative_path()) {
            return std::max<Count>(room, 0);
        }
    }
}

Count budget_from_environment() {
    const char* mebibytes = std::getenv("SPARSESCOPE_MEMORY_MIB");
    return mebibytes == nullptr
               ? largest_count
               : Count{parse_whole_setting(mebibytes, "SPARSESCOPE_MEMORY_MIB", 16, max_index)} << 20;
}

} // namespace

Count installed_memory() {
    return sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
}

Count available_memory() {
    const std::optional<Count> kibibytes = kernel_figure("/proc/meminfo", "MemAvailable:");
    return std::min({kibibytes ? *kibibytes * 1024 : installed_memory(), control_group_room(),
                     budget_from_environment()});
}

void require_memory(Count bytes, std::string_view what) {
    constexpr Count not_worth_asking = Count{16} << 20;
    if (bytes < not_worth_asking) {
        return;
    }
    if (const Count available = available_memory(); bytes > available) {
        throw MemoryError(fmt::format("{} would not fit in memory: it needs {}, and {} are free.", what,
                                      format_bytes(bytes), format_bytes(available)));
    }
}

Index require_index(Count count, std::string_view what) {
    if (count > max_index) {
        throw MemoryError(fmt::format("{} {} are more than the limit of {}.", format_count(count), what,
                                      format_count(max_index)));
    }
    return static_cast<Index>(count);
}

Count saturating_product(Count a, Count b) {
    Count product = 0;
    return __builtin_mul_overflow(a, b, &product) ? largest_count : product;
}

Count saturating_sum(Count a, Count b) {
    Count sum = 0;
    return __builtin_add_overflow(a, b, &sum) ? largest_count : sum;
}

} // namespace sparsescope
