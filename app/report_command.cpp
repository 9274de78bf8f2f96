#include "app/command.hpp"
#include "app/naming_options.hpp"
#include "app/vector_source.hpp"
#include "engine/io/output_file.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/report/report.hpp"
#include "ui/window/application.hpp"
#include <nlohmann/json.hpp>

namespace sparsescope::app {
namespace {

class ReportCommand final : public Command {
public:
    Syntax syntax() override {
        static const std::string without_help =
            fmt::format("Sections to leave out, with commas between them: {}.", list_names(ui::sections()));
        const Parameter without{{"without", "Without", without_help},
                                Parameter::Kind::text,
                                [] { return std::string(); },
                                [this](std::string_view text) {
                                    for (const std::string_view name : split(text, ',')) {
                                        omitted_.insert(row_named(ui::sections(), trim(name), "section").id);
                                    }
                                }};
        return {"report",
                "Write a report on a workspace, or on a matrix, which it then solves with.",
                {"bcsstk13.mtx -o report.pdf",
                 "study.sparsescope -o report.html --without orderings,system --note \"Step 42\"",
                 "study.sparsescope -o tables.csv"},
                std::vector<Argument>{{"MATRIX", "A workspace, a matrix file or a generator.", source_, true},
                                      {"-o,--output",
                                       "The report: .pdf or .html. With .json or .csv, its tables alone.",
                                       output_, true}} +
                    rhs_.as_rhs(rhs_help),
                Parameters{without,
                           text_parameter({"note", "Note", "A text to follow the conclusions."}, note_)} +
                    naming_.parameters() + rhs_.rhs_parameters()};
    }

    ExitStatus run(Session& session) override {
        const Monitor& monitor = session.console.monitor();
        ui::checkReportName(ui::toQt(output_));
        check_writable(output_);
        Session::protect_inputs(output_, {source_, rhs_.path, naming_.file()});
        ui::isWorkspace(ui::toQt(source_)) ? take_workspace(session) : take_matrix(session);

        ui::ReportContents contents = ui::outline(session.journal.document(), ui::noId, omitted_);
        contents.notes = (contents.notes + QStringLiteral("\n\n") + ui::toQt(note_)).trimmed();
        complete(contents, session.engine, session.execution, monitor);
        const ui::Application application(ui::Application::WithoutDisplay);
        const auto files = ui::renderReport(contents, ui::toQt(output_));
        Json written = Json::array();
        std::string text;
        for (const auto& [name, bytes] : files) {
            Session::protect_inputs(name.toStdString(), {source_, rhs_.path, naming_.file()});
        }
        for (const auto& [name, bytes] : files) {
            write_bytes(name.toStdString(), bytes.toStdString());
            written.push_back(name.toStdString());
            text += fmt::format("Wrote {}.\n", name.toStdString());
        }
        session.console.result({{"outputs", written}, {"warnings", warnings_}}, text);
        return ExitStatus::done;
    }

private:
    void take_workspace(Session& session) {
        if (!rhs_.path.empty() || !rhs_.reading.variable.empty() || naming_.gives_names() ||
            !session.journal.path().empty()) {
            refuse("A workspace is reported on as it is. Leave out --rhs, --names, --fields and --save.");
        }
        naming_.set_numbering();
        QStringList remarks;
        session.journal.document().add(
            ui::readWorkspace(ui::toQt(source_), remarks, ui::Sources::Read, session.console.monitor()).work);
        for (const QString& remark : remarks) {
            session.console.message("warning", warnings_.emplace_back(remark.toStdString()));
        }
    }

    void take_matrix(Session& session) {
        const Monitor& monitor = session.console.monitor();
        session.prepare_ranks(false);
        session.journal.open();
        LoadedMatrix loaded = session.load(source_);
        session.journal.set_naming(naming_.apply(loaded.matrix, monitor));
        SolveRequest request;
        request.watches_truth = true;
        const NamedColumns rhs = omitted_.contains(ui::Section::runs)
                                     ? rhs_.read_rhs_if_clear(loaded, session)
                                     : rhs_.read_rhs(loaded, session);
        request.rhs = rhs.columns;
        request.rhs_name = rhs.name;
        request.execution = session.execution;
        request.cluster = session.cluster;
        warnings_ = loaded.warnings;
        if (omitted_.contains(ui::Section::runs)) {
            return;
        }
        try {
            const SolveResult result = solve(session.engine, loaded.matrix, request, monitor);
            monitor.check();
            session.explain(result.run);
            session.journal.keep(
                [&] { return ui::outcomeOf(loaded.matrix, request, result).with(rhs_.flags()); });
        } catch (const Cancelled&) {
            throw;
        } catch (const Error& error) {
            // Such a matrix is the one that most needs a report.
            session.console.message(
                "warning", warnings_.emplace_back(fmt::format("No solve could be run. {}", error.what())));
            note_ = fmt::format("{}\n\n{}", note_, warnings_.back());
        }
    }

    std::string source_;
    std::string output_;
    std::string note_;
    VectorSource rhs_;
    NamingOptions naming_;
    std::set<ui::Section> omitted_;
    Warnings warnings_;
};

} // namespace

std::unique_ptr<Command> make_report_command() {
    return std::make_unique<ReportCommand>();
}

} // namespace sparsescope::app
