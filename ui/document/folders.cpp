#include "ui/document/folders.hpp"

#include "engine/io/generators/generators.hpp"
#include "ui/document/qt_text.hpp"

#include <QRegularExpression>

#include <filesystem>

namespace sparsescope::ui {
namespace {

/// Cuts paths down to their names, and remembers their folders, which messages may quote.
class FolderRemover {
public:
    void fromPath(std::string& text) {
        const std::filesystem::path path(text);
        if (path.has_parent_path() && path.parent_path() != "/") {
            m_folders << toQt(path.parent_path().string()) + u'/';
        }
        text = path.filename();
    }

    void fromCommand(std::vector<std::string>& words) {
        for (std::size_t k = 1; k < words.size(); ++k) {
            takesFile(words[k - 1]) ? fromPath(words[k])
                                    : void(words[k] = fromText(toQt(words[k])).toStdString());
        }
    }

    /// Any other word that starts at the root is taken for a path too.
    [[nodiscard]] QString fromText(QString text) const {
        static const QRegularExpression folders(QStringLiteral(R"((?<![^\s"'(=:])/(?:[^/\s"']+/)+)"));
        QStringList known = m_folders;
        std::ranges::sort(known, std::greater{}, &QString::size);
        for (const QString& folder : known) {
            text.remove(folder);
        }
        return text.remove(folders);
    }

    void fromText(std::string& text) const { text = fromText(toQt(text)).toStdString(); }

private:
    QStringList m_folders;
};

} // namespace

void removeFolders(MatrixItem& item) {
    FolderRemover remover;
    if (!item.source.starts_with(generator_prefix)) {
        remover.fromPath(item.source);
    }
    for (VectorPlace& place : item.rhs.own.choices) {
        remover.fromPath(place.file);
    }
    remover.fromPath(item.rhs.chosen.file);
    remover.fromPath(item.rhs.keptFrom.file);
    remover.fromText(item.rhs.own.doubt);
    for (QStringList* texts : {&item.warnings, &item.analysis.notes}) {
        for (QString& text : *texts) {
            text = remover.fromText(text);
        }
    }
}

void removeFolders(Run& run) {
    FolderRemover remover;
    remover.fromCommand(run.command);
    remover.fromCommand(run.rhsFlags);
    for (std::string& note : run.record.notes) {
        remover.fromText(note);
    }
    for (Summary* lines : {&run.settings, &run.summary}) {
        for (SummaryLine& line : *lines) {
            remover.fromText(line.value);
        }
    }
}

} // namespace sparsescope::ui
