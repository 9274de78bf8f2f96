#pragma once

#include <filesystem>
#include <string>
#include <vector>

namespace sparsescope {

/// How MPI ranks are started. It belongs to the machine, and is never read from a workspace.
/// What is empty comes from the environment, or else has a default.
struct Cluster {
    std::string launcher{};                 ///< A program with its arguments.
    std::string work_folder{};              ///< The ranks must see it under the same path.
    std::string program{};                  ///< The path of sparsescope-petsc.
    std::filesystem::path program_folder{}; ///< Where that is looked for otherwise.

    /// A copy with every default filled in. `program` stays empty if it was not built.
    [[nodiscard]] Cluster settled() const;
    /// The words that start the program. Throws DeviceError if it or the launcher is missing.
    [[nodiscard]] std::vector<std::string> command(int ranks) const;
    void require() const { static_cast<void>(command(1)); }
    /// The message with which `require` would fail; empty if it would not.
    [[nodiscard]] std::string why_unusable() const;
};

/// Cuts at blanks outside quotes. Nothing else means anything: there is no shell.
std::vector<std::string> split_words(std::string_view text);

/// A new private folder in the work folder, which is removed with this object.
class JobFolder {
public:
    explicit JobFolder(const Cluster& cluster);
    JobFolder(const JobFolder&) = delete;
    JobFolder& operator=(const JobFolder&) = delete;
    ~JobFolder();

    std::filesystem::path operator/(std::string_view name) const { return path_ / name; }

private:
    std::filesystem::path path_;
};

} // namespace sparsescope
