#pragma once

#include "engine/teaching/stage.hpp"
#include "ui/document/document.hpp"

#include <QRectF>

namespace sparsescope::ui {

inline constexpr QLatin1String workspaceExtension(".sparsescope");

/// What the window showed. A name or a number that it does not know is ignored.
struct ViewState {
    QString tab{};
    QString panel{};
    std::optional<QRectF> visible{}; ///< In rows and columns; unset for all.
    Colouring colouring = Colouring::density;
    int bars = 0;
    Stage arrays{};
    Stage steps{.topic = Topic::build};
    QString lesson{};
    int page = 0;
};

struct Workspace {
    Work work{};
    ViewState view{};
    bool embeds = false; ///< It holds even the matrices that could be read from their files again.
    QString draftOf{};   ///< In a copy for recovery, the file that the work belongs to, if it has one.
};

/// By its name or by its first bytes.
bool isWorkspace(const QString& path);

/// Replaces the file only once the new one is whole.
void writeWorkspace(const QString& path, Workspace workspace, const Monitor& monitor = {});

/// Fills in a missing item from its generator, or from a file with the right checksum.
void readAgain(MatrixItem& item, const std::shared_ptr<const SourceFile>& file, const Monitor& monitor);

enum class Sources { Read, LeaveMissing };

/// Refuses a file that is damaged in any part. A matrix whose file is gone or has changed is `missing`, and
/// `remarks` gets a sentence on it, as on one that has moved.
Workspace readWorkspace(const QString& path, QStringList& remarks, Sources sources = Sources::Read,
                        const Monitor& monitor = {});

} // namespace sparsescope::ui
