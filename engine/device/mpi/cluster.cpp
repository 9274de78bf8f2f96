#include "engine/device/mpi/cluster.hpp"

#include "engine/core/text.hpp"

#include <unistd.h>

#include <cstring>
#include <utility>

namespace sparsescope {
namespace {

std::string setting_or(const std::string& given, const char* variable, const std::string& otherwise) {
    const char* const value = std::getenv(variable);
    return !trim(given).empty() ? given : value != nullptr && !trim(value).empty() ? value : otherwise;
}

bool is_runnable(const std::filesystem::path& path) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0;
}

/// Empty if there is no such program.
std::string find_program(const std::string& name) {
    if (name.find('/') != std::string::npos) {
        return is_runnable(name) ? name : "";
    }
    const std::string folders = setting_or({}, "PATH", "/usr/bin:/bin");
    for (const std::filesystem::path folder : split(folders, ':')) {
        if (folder.is_absolute() && is_runnable(folder / name)) {
            return folder / name;
        }
    }
    return {};
}

} // namespace

Cluster Cluster::settled() const {
    const std::string beside =
        program_folder.empty() ? "" : find_program(program_folder / "sparsescope-petsc");
    return {setting_or(launcher, "SPARSESCOPE_LAUNCHER", "mpiexec"),
            setting_or(work_folder, "SPARSESCOPE_WORK_FOLDER", setting_or({}, "TMPDIR", "/tmp")),
            setting_or(program, "SPARSESCOPE_PETSC_PROGRAM", beside)};
}

std::vector<std::string> Cluster::command(int ranks) const {
    const Cluster whole = settled();
    if (whole.program.empty()) {
        throw DeviceError(
            "sparsescope-petsc was not built, since PETSc was not found. Install petsc-dev and build again.");
    }
    std::vector<std::string> words = split_words(whole.launcher);
    const std::string name = std::exchange(words.front(), find_program(words.front()));
    if (words.front().empty()) {
        throw DeviceError(
            fmt::format("The launcher {} was not found. Install MPI, or set another launcher.", quote(name)));
    }
    constexpr std::string_view placeholder = "{ranks}";
    bool placed = false;
    for (std::string& word : words) {
        if (const std::size_t at = word.find(placeholder); at != std::string::npos) {
            word.replace(at, placeholder.size(), std::to_string(ranks));
            placed = true;
        }
    }
    if (!placed) {
        words.insert(words.end(), {"-n", std::to_string(ranks)});
    }
    words.push_back(whole.program); // It is not checked, since it may exist only where the ranks run.
    return words;
}

std::string Cluster::why_unusable() const {
    try {
        require();
        return {};
    } catch (const Error& error) {
        return error.what();
    }
}

std::vector<std::string> split_words(std::string_view text) {
    std::vector<std::string> words;
    char open_quote = 0;
    bool in_word = false;
    for (const char c : text) {
        if (open_quote == 0 && std::isspace(static_cast<unsigned char>(c)) != 0) {
            in_word = false;
            continue;
        }
        if (!std::exchange(in_word, true)) {
            words.emplace_back();
        }
        if (open_quote == 0 ? c == '"' || c == '\'' : c == open_quote) {
            open_quote = open_quote == 0 ? c : '\0';
        } else {
            words.back() += c;
        }
    }
    if (open_quote != 0) {
        refuse("A quote is not closed in {}.", quote(text));
    }
    return words;
}

JobFolder::JobFolder(const Cluster& cluster) {
    const std::string parent = cluster.settled().work_folder;
    std::string name = std::filesystem::absolute(parent) / "sparsescope-XXXXXX";
    if (mkdtemp(name.data()) == nullptr) {
        refuse("Cannot write to the work folder {}: {}.", parent, std::strerror(errno));
    }
    path_ = name;
}

JobFolder::~JobFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

} // namespace sparsescope
