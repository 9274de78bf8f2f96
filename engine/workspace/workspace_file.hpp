#pragma once

#include "engine/teaching/stage.hpp"
#include "engine/workspace/workspace.hpp"

namespace sparsescope {

inline constexpr std::string_view workspace_extension = ".sparsescope";

/// In rows and columns.
struct ViewRectangle {
    double left = 0;
    double top = 0;
    double width = 0;
    double height = 0;
};

/// What the window showed. A name or a number that it does not know is ignored.
struct ViewState {
    std::string tab{};
    std::string panel{};
    std::optional<ViewRectangle> visible{}; ///< Unset for all.
    Colouring colouring = Colouring::density;
    int bars = 0;
    Stage arrays{};
    Stage steps{.topic = Topic::build};
    std::string lesson{};
    int page = 0;
};

struct WorkspaceFile {
    Workspace workspace{};
    ViewState view{};
    bool embeds = false;    ///< It holds even the matrices that could be read from their files again.
    std::string draft_of{}; ///< In a copy for recovery, the file that the work belongs to, if it has one.
};

/// By its name or by its first bytes.
bool is_workspace(const std::filesystem::path& path);

/// Replaces the file only once the new one is whole.
void write_workspace(const std::filesystem::path& path, WorkspaceFile contents, const Monitor& monitor = {});

/// Fills in a missing item from its generator, or from a file with the right checksum.
void read_again(MatrixItem& item, const std::shared_ptr<const SourceFile>& file, const Monitor& monitor);

enum class Sources { read, leave_missing };

/// Refuses a file that is damaged in any part. A matrix whose file is gone or has changed is `missing`, and
/// `remarks` gets a sentence on it, as on one that has moved.
WorkspaceFile read_workspace(const std::filesystem::path& path, Warnings& remarks,
                             Sources sources = Sources::read, const Monitor& monitor = {});

/// Adds to the file, or creates it. A matrix that is there already is not added again. Programs that do so at
/// the same time take turns.
void add_to_workspace(const std::filesystem::path& path, Workspace more, bool embeds,
                      const Monitor& monitor = {});

} // namespace sparsescope
