#pragma once

#include "engine/core/parameter.hpp"
#include "ui/document/outcomes.hpp"
#include "ui/workspace/workspace.hpp"

namespace sparsescope::app {

/// What a command has loaded and done, for --save and for a report. It records nothing unless it is open.
class Journal {
public:
    Parameters parameters();

    /// Opens it if --save was given, and refuses a workspace that could not be added to, before any long
    /// work.
    void prepare(const Monitor& monitor);
    void open() { open_ = true; }
    [[nodiscard]] bool is_open() const { return open_; }
    [[nodiscard]] const std::string& path() const { return path_; }
    [[nodiscard]] ui::Document& document() { return document_; }

    void add(const ui::MatrixItem& item);
    // These are about the matrix that was added last.
    void set_rhs(const VectorPlace& place, const Columns& columns);
    void set_naming(const Naming& naming);
    void add_child(ui::MatrixItem item);
    void keep(const std::function<ui::RunOutcome()>& outcome);

    /// Adds it all to the workspace. Commands that do so at the same time take turns.
    void save(const Monitor& monitor);

private:
    [[nodiscard]] ui::Workspace read_existing(ui::Sources sources, const Monitor& monitor) const;

    std::string path_;
    bool embeds_ = false;
    bool open_ = false;
    ui::Document document_;
    ui::Id last_ = ui::noId;
};

} // namespace sparsescope::app
