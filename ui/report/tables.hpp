#pragma once

#include "engine/present/json.hpp"
#include "ui/report/contents.hpp"
#include <nlohmann/json.hpp>

namespace sparsescope::ui {

/// Figures twice over: in words for a report, and as plain numbers for CSV and JSON.
struct Table {
    struct Cell {
        std::string key;
        Json value;
        std::string title{}; ///< A report leaves out the cells that have none.
        std::string text{};
    };

    Section section;
    std::string name;
    std::vector<std::vector<Cell>> rows{}; ///< All with the same keys.
};

Table storageTable(const Chapter& chapter);
Table orderingsTable(const Chapter& chapter);
Table runsTable(const Chapter& chapter);
Table raceTable(const ChapterRun& entry);
Table kernelsTable(const ChapterRun& entry);

/// The files for a name that ends in .json or .csv: that one, or NAME_runs.csv and so on.
std::vector<std::pair<QString, QByteArray>> tableFiles(const ReportContents& contents, const QString& path);

} // namespace sparsescope::ui
