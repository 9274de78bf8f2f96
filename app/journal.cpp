#include "app/journal.hpp"

#include "engine/io/output_file.hpp"
#include "ui/document/qt_text.hpp"

#include "engine/io/generators/generators.hpp"
#include <QFileInfo>
#include <QLockFile>

namespace sparsescope::app {
namespace {

bool is_same_source(const ui::MatrixItem& a, const ui::MatrixItem& b, const Monitor& monitor) {
    if (a.parent != ui::noId || b.parent != ui::noId || a.readingFlags != b.readingFlags) {
        return false;
    }
    return a.file && b.file
               ? a.file->holdsSameAs(*b.file, monitor)
               : !a.file && !b.file && a.source == b.source && a.source.starts_with(generator_prefix);
}

/// So that the command works from any folder.
void make_paths_absolute(std::vector<std::string>& words) {
    for (std::size_t k = 1; k < words.size(); ++k) {
        if (ui::takesFile(words[k - 1]) && QFileInfo::exists(ui::toQt(words[k]))) {
            words[k] = QFileInfo(ui::toQt(words[k])).absoluteFilePath().toStdString();
        }
    }
}

/// The newer item is the one that has its entries, and knows where its file is now.
void refresh(ui::MatrixItem& old, ui::MatrixItem fresh) {
    fresh.id = old.id;
    fresh.name = old.name;
    fresh.analysis = old.analysis;
    fresh.naming = fresh.naming ? fresh.naming : old.naming;
    if (!fresh.rhs.isChosen()) {
        fresh.rhs = {fresh.rhs.own, old.rhs.chosen, old.rhs.keptFrom, old.rhs.kept, old.rhs.madeUp};
    }
    // An embedded matrix stays so.
    fresh.file = old.missing || !old.file ? fresh.file : old.file;
    old = std::move(fresh);
}

} // namespace

Parameters Journal::parameters() {
    return {text_parameter({"save", "Workspace",
                            "Add the matrix and the run to this workspace, which the window can open."},
                           path_),
            flag_parameter({"embed", "Embed", "With --save, put a copy of each matrix into the workspace."},
                           embeds_)};
}

ui::Workspace Journal::read_existing(ui::Sources sources, const Monitor& monitor) const {
    QStringList remarks;
    return QFileInfo::exists(ui::toQt(path_)) ? ui::readWorkspace(ui::toQt(path_), remarks, sources, monitor)
                                              : ui::Workspace();
}

void Journal::prepare(const Monitor& monitor) {
    if (path_.empty() && embeds_) {
        refuse("--embed needs --save.");
    }
    if (!path_.empty()) {
        check_writable(path_);
        [[maybe_unused]] const ui::Workspace readable = read_existing(ui::Sources::LeaveMissing, monitor);
        open();
    }
}

void Journal::add(const ui::MatrixItem& item) {
    last_ = document_.addMatrix(item);
    document_.selectMatrix(last_);
}

void Journal::set_rhs(const VectorPlace& place, const Columns& columns) {
    document_.changeMatrix(last_, [&](ui::MatrixItem& item) {
        item.rhs.chosen = {QFileInfo(ui::toQt(place.file)).absoluteFilePath().toStdString(), place.variable};
        item.rhs.keptFrom = item.rhs.chosen;
        item.rhs.kept = columns;
    });
}

void Journal::set_naming(const Naming& naming) {
    if (naming.has_names(Side::rows) || naming.has_names(Side::columns)) {
        document_.setNaming(last_, naming);
    }
}

void Journal::add_child(ui::MatrixItem item) {
    item.parent = last_;
    add(item);
}

void Journal::keep(const std::function<ui::RunOutcome()>& outcome) {
    if (open_) {
        ui::RunOutcome made = outcome();
        make_paths_absolute(made.run.command);
        make_paths_absolute(made.run.rhsFlags);
        document_.finishRun(document_.addRun({.matrix = last_}), made);
    }
}

void Journal::save(const Monitor& monitor) {
    if (path_.empty()) {
        return;
    }
    if (document_.matrices().empty()) {
        refuse("This command has no matrix to save.");
    }
    QLockFile lock(ui::toQt(path_) + QStringLiteral(".lock"));
    lock.setStaleLockTime(0);
    if (!lock.tryLock(600'000)) {
        refuse("Cannot write {0}: {0}.lock is held by another program, or cannot be made.", path_);
    }
    ui::Workspace workspace = read_existing(embeds_ ? ui::Sources::Read : ui::Sources::LeaveMissing, monitor);
    ui::Document whole;
    whole.add(workspace.work);
    std::map<ui::Id, ui::Id> known;
    for (const ui::MatrixItem& item : document_.matrices()) {
        const auto same = std::ranges::find_if(whole.matrices(), [&](const ui::MatrixItem& other) {
            return is_same_source(item, other, monitor);
        });
        if (same != whole.matrices().end()) {
            known[item.id] = same->id;
            whole.changeMatrix(same->id, [&](ui::MatrixItem& old) { refresh(old, item); });
        } else if (item.parent == ui::noId) {
            document_.changeMatrix(item.id,
                                   [&](ui::MatrixItem& added) { added.name = whole.unusedName(added.name); });
        }
    }
    whole.add(document_.work(), known);
    workspace.work = whole.work();
    workspace.view.visible.reset();
    workspace.embeds = workspace.embeds || embeds_;
    ui::writeWorkspace(ui::toQt(path_), workspace, monitor);
}

} // namespace sparsescope::app
