#include "ui/workspace/matrix_records.hpp"

#include "engine/api/files.hpp"
#include "engine/core/memory.hpp"
#include "engine/io/generators/generators.hpp"
#include "engine/present/snippets.hpp"
#include "engine/storage/formats.hpp"
#include "ui/document/folders.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/jobs/job_inputs.hpp"

#include <fmt/ranges.h>

namespace sparsescope::ui {
namespace {

void listNames(const MatrixItem& item, schema::MatrixRecord& record) {
    const Naming naming = item.naming.value_or(Naming());
    const Side side = naming.has_names(Side::columns) ? Side::columns : Side::rows;
    record.fields.assign(naming.fields().begin(), naming.fields().end());
    if (record.fields.empty() && naming.has_names(side)) {
        for (Index i = 0; i < (side == Side::rows ? item.facts.rows : item.facts.cols); ++i) {
            record.names.push_back(naming.name(side, i));
        }
    }
}

/// A file that cannot be read keeps its name, and a solve then says what is wrong with it.
Columns columnsOfRhsFile(const MatrixItem& item, const Monitor& monitor) {
    try {
        Warnings ignored;
        return item.rhs.isChosen() ? readRightHandSides(item, ignored, monitor) : Columns();
    } catch (const InputError&) {
        return {};
    }
}

void setEntries(MatrixItem& item, const Matrix& matrix, const Monitor& monitor) {
    const Facts& stated = item.facts;
    if (matrix.rows() != stated.rows || matrix.cols() != stated.cols || matrix.nnz() != stated.nnz) {
        refuse("The matrix {} does not have the size that was saved.", quote(item.name.toStdString()));
    }
    const MatrixItem examined = itemFor(matrix, gather_facts(matrix, monitor));
    std::tie(item.matrix, item.facts, item.rowLengths) =
        std::tie(examined.matrix, examined.facts, examined.rowLengths);
    item.missing = false;
}

/// Where it was, seen from the workspace or from the root, and then whatever else is in those folders.
QStringList placesFor(const schema::FileRecord& file, const QDir& folder) {
    const QString expected = QDir::cleanPath(folder.absoluteFilePath(file.path));
    QStringList places{expected, file.absolutePath};
    for (const QDir& near : {folder, QFileInfo(expected).dir(), QFileInfo(file.absolutePath).dir()}) {
        for (const QFileInfo& other : near.entryInfoList(QDir::Files)) {
            if (other.size() == file.bytes) {
                places << other.absoluteFilePath();
            }
        }
    }
    places.removeDuplicates();
    return places;
}

} // namespace

schema::MatrixRecord recordOf(const MatrixItem& item, const QDir& folder, bool embeds,
                              const Monitor& monitor) {
    schema::MatrixRecord record{item};
    if (item.storage) {
        return record;
    }
    if (item.file) {
        record.file = {folder.relativeFilePath(item.file->path()), item.file->path(), item.file->bytes(),
                       item.file->checksum(monitor)};
    }
    const bool reproducible = item.file ? !record.file->checksum.isEmpty() && item.file->isUnchanged()
                                        : item.source.starts_with(generator_prefix);
    if (!item.missing && (embeds || !reproducible)) {
        record.entries = item.matrix;
    }
    record.item.rhs.kept = columnsOfRhsFile(item, monitor);
    listNames(item, record);
    if (embeds && !item.missing) {
        removeFolders(record.item);
        if (record.file) {
            record.file->path = QFileInfo(record.file->path).fileName();
            record.file->absolutePath.clear();
        }
    }
    return record;
}

MatrixItem itemOf(const schema::MatrixRecord& record, const std::vector<MatrixItem>& earlier,
                  const QDir& folder, const Monitor& monitor) {
    MatrixItem item = record.item;
    const auto parent = std::ranges::find(earlier, item.parent, &MatrixItem::id);
    if (item.storage && parent != earlier.end()) {
        item.storage = fit_storage(*item.storage, parent->matrix.pattern());
        return storedForm(*parent, item);
    }
    if (record.file) {
        const QString& path = record.file->absolutePath;
        item.file =
            std::make_shared<SourceFile>(path.isEmpty() ? folder.absoluteFilePath(record.file->path) : path,
                                         record.file->bytes, record.file->checksum);
    }
    if (record.entries) {
        setEntries(item, *record.entries, monitor);
    } else if ((record.file || item.source.starts_with(generator_prefix)) &&
               std::min(item.facts.rows, item.facts.cols) >= 0) {
        require_memory(Count{item.facts.rows} * Count{sizeof(Index)}, "The matrix");
        item.matrix = {
            Pattern{item.facts.rows, item.facts.cols, Buffer<Index>(Count{item.facts.rows} + 1, 0)}, {}};
        item.missing = true;
    } else {
        refuse("The matrix {} has neither entries nor a source.", quote(item.name.toStdString()));
    }
    if (!record.names.empty()) {
        item.naming = Naming::by_list(record.names, item.matrix.pattern());
    } else if (!record.fields.empty()) {
        item.naming =
            Naming::by_fields(fmt::format("{}", fmt::join(record.fields, ",")), item.matrix.pattern());
    }
    if (item.comparison) {
        const auto comparison = std::make_shared<Comparison>(*item.comparison);
        std::tie(comparison->difference, comparison->changes) = std::tie(item.matrix, item.classes.ofEntry);
        item.comparison = comparison;
    }
    return item;
}

void readAgain(MatrixItem& item, const std::shared_ptr<const SourceFile>& file, const Monitor& monitor) {
    const std::string source = file ? file->path().toStdString() : item.source;
    setEntries(item, load_matrix(source, options_for(item.readingFlags), monitor).matrix, monitor);
    item.source = source;
    item.file = file;
}

QString findSource(MatrixItem& item, const schema::MatrixRecord& record, const QDir& folder,
                   const Monitor& monitor) {
    const QStringList places = record.file ? placesFor(*record.file, folder) : QStringList();
    QString cause = places.isEmpty() ? QString()
                    : QFileInfo::exists(places.front())
                        ? QObject::tr("%1 has changed since the workspace was saved.").arg(places.front())
                        : QObject::tr("%1 is no longer there.").arg(places.front());
    try {
        if (!record.file) {
            readAgain(item, nullptr, monitor);
            return {};
        }
        for (const QString& place : places) {
            if (const auto file = SourceFile::at(place); file && file->holdsSameAs(*item.file, monitor)) {
                readAgain(item, file, monitor);
                return place == places.front()
                           ? QString()
                           : QObject::tr("%1 %2 has the same checksum, and was opened in its place.")
                                 .arg(cause, place);
            }
        }
    } catch (const Cancelled&) {
        throw;
    } catch (const Error& error) {
        cause = QObject::tr("%1 could not be read again. %2").arg(item.name, toQt(error.what()));
    }
    return QObject::tr("%1 Its runs, and what was made from it, are kept. To bring its entries back, open "
                       "the file as it was.")
        .arg(cause);
}

} // namespace sparsescope::ui
