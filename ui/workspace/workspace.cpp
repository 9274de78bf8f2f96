#include "ui/workspace/workspace.hpp"

#include "engine/io/binary/elements.hpp"
#include "ui/document/folders.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/workspace/consistency.hpp"
#include "ui/workspace/matrix_records.hpp"

#include <QFileInfo>

namespace sparsescope::ui {
namespace {

constexpr const char* indexName = "workspace.json";
constexpr const char* formatName = "SparseScope workspace";
/// Raised only when an older release would misread the file. New keys alone need no new version.
constexpr int formatVersion = 1;

Json unpack(const QString& path, ArrayStore& arrays, const Monitor& monitor) {
    Input input(open_file(path.toStdString()));
    if (packing_of(input) != Packing::zip) {
        refuse("{}", input.head().empty() ? "The file is empty." : "This is no workspace.");
    }
    Json index;
    for_each_member(input, Packing::zip, monitor, [&](const std::string& name, Input& member) {
        Buffer<char> bytes = read_all(member, monitor);
        if (name == indexName) {
            index = Json::parse(bytes.begin(), bytes.end(), nullptr, false);
        } else {
            arrays.add(name, std::move(bytes));
        }
    });
    if (!index.is_object() || index["format"] != formatName || !index["version"].is_number_unsigned()) {
        refuse("This is no workspace, or its {} is damaged.", indexName);
    }
    if (index["version"] > formatVersion) {
        refuse("It has version {} of the format, and this release reads up to {}. Open it with a newer "
               "SparseScope.",
               index["version"].dump(), formatVersion);
    }
    return index;
}

/// A run that was saved without its b shares the matrix's copy, which a later choice would replace.
void giveRunsTheirRhs(Work& work) {
    for (Run& run : work.runs) {
        const auto item = std::ranges::find(work.matrices, run.matrix, &MatrixItem::id);
        if (run.rhsName.empty() && !run.solutions.empty() && item != work.matrices.end() &&
            item->rhs.kept.size() == run.solutions.size() &&
            item->rhs.kept.front().size() == item->facts.rows &&
            std::ranges::count(run.command, item->rhs.chosen.file) > 0) {
            run.rhs = run.rhs.empty() ? item->rhs.kept : run.rhs;
        }
    }
}

} // namespace

bool isWorkspace(const QString& path) {
    constexpr int firstName = 30; // In a zip file.
    QFile file(path);
    return path.endsWith(workspaceExtension, Qt::CaseInsensitive) ||
           (QFileInfo(path).isFile() && SourceFile::at(path) && file.open(QIODevice::ReadOnly) &&
            file.read(2 * firstName).indexOf(indexName) == firstName);
}

void writeWorkspace(const QString& path, Workspace workspace, const Monitor& monitor) {
    std::vector<schema::MatrixRecord> records;
    records.reserve(workspace.work.matrices.size());
    for (const MatrixItem& item : workspace.work.matrices) {
        if (item.file && QFileInfo::exists(path) && QFileInfo(item.file->path()) == QFileInfo(path)) {
            refuse("Cannot write {}: one of the matrices was read from it.", path.toStdString());
        }
        records.push_back(recordOf(item, QFileInfo(path).absoluteDir(), workspace.embeds, monitor));
    }
    for (Run& run : workspace.work.runs) {
        if (workspace.embeds) {
            removeFolders(run);
        }
    }
    Json index{{"format", formatName}, {"version", formatVersion}, {"written_by", SPARSESCOPE_VERSION}};
    ArrayStore arrays;
    schema::transfer({index, arrays, false}, workspace, records);
    const std::string text = index.dump(1, ' ', false, Json::error_handler_t::replace);

    std::vector<ZipMember> members = arrays.members(monitor);
    members.insert(members.begin(), {indexName, std::ssize(text), [&](ByteSink& sink) { sink.write(text); }});
    monitor.report("Saving the workspace");
    OutputFile file(path.toStdString());
    write_zip(file, members, ZipMethod::store);
    file.commit();
}

Workspace readWorkspace(const QString& path, QStringList& remarks, Sources sources, const Monitor& monitor) {
    try {
        ArrayStore arrays;
        Json index = unpack(path, arrays, monitor);
        Workspace workspace;
        std::vector<schema::MatrixRecord> records;
        schema::transfer({index, arrays, true}, workspace, records);
        std::vector<MatrixItem>& items = workspace.work.matrices;
        for (const schema::MatrixRecord& record : records) {
            MatrixItem item = itemOf(record, items, QFileInfo(path).absoluteDir(), monitor);
            if (item.missing && !item.storage && sources == Sources::Read) {
                remarks << findSource(item, record, QFileInfo(path).absoluteDir(), monitor);
            }
            items.push_back(std::move(item));
        }
        remarks.removeAll(QString());
        giveRunsTheirRhs(workspace.work);
        checkConsistency(workspace.work);
        return workspace;
    } catch (const InputError& error) {
        refuse("{}: {}", QFileInfo(path).fileName().toStdString(), error.what());
    }
}

} // namespace sparsescope::ui
