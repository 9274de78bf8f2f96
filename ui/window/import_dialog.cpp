#include "ui/window/import_dialog.hpp"

#include "engine/api/files.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/panels/parameter_form.hpp"
#include "ui/views/sections.hpp"
#include "ui/views/summary_view.hpp"

#include <QComboBox>
#include <QDialogButtonBox>
#include <QFileInfo>
#include <QPushButton>
#include <QVBoxLayout>

namespace sparsescope::ui {
namespace {

Summary describe(const LoadedMatrix& loaded, const Monitor& monitor) {
    constexpr Index shownEntries = 4;
    const Matrix& matrix = loaded.matrix;
    Summary lines = summarise(gather_facts(matrix, monitor));
    lines.resize(5); // As far as the symmetry.
    lines.insert(lines.begin(), {"Source", loaded.format});
    for (Index k = 0; k < std::min(matrix.nnz(), shownEntries); ++k) {
        lines.push_back({monitor.origin.position(matrix.pattern().row_of(k), matrix.pattern().columns[k]),
                         format_value(matrix.values()[k])});
    }
    return lines;
}

} // namespace

ImportDialog::ImportDialog(const QString& path, QWidget* parent)
    : QDialog(parent), m_path(path), m_variable(new QComboBox), m_preview(new SummaryView) {
    setWindowTitle(tr("Open %1").arg(QFileInfo(path).fileName()));
    setAttribute(Qt::WA_DeleteOnClose);
    resize(480, 600);
    Parameters settings = parameters(m_options);
    std::erase_if(settings, [](const Parameter& setting) { return setting.about.name == "variable"; });
    m_form = new ParameterForm(settings);
    m_variable->setObjectName("variable");
    m_variable->addItem(tr("Automatic"));
    m_variable->setEnabled(false);
    m_form->addRow(tr("Variable"), m_variable);
    auto* buttons = new QDialogButtonBox(QDialogButtonBox::Open | QDialogButtonBox::Cancel);
    m_open = buttons->button(QDialogButtonBox::Open);
    m_open->setObjectName("import");
    m_preview->setObjectName("preview");
    auto* layout = new QVBoxLayout(this);
    layout->addWidget(m_form);
    layout->addWidget(titled(tr("Preview"), scrollable(m_preview)), 1);
    layout->addWidget(buttons);

    connect(m_form, &ParameterForm::changed, this, &ImportDialog::preview);
    connect(m_variable, &QComboBox::currentIndexChanged, this, [this] {
        m_options.variable = m_variable->currentData().toString().toStdString();
        preview();
    });
    connect(buttons, &QDialogButtonBox::accepted, this, &QDialog::accept);
    connect(buttons, &QDialogButtonBox::rejected, this, &QDialog::reject);
    connect(&m_lane, &JobLane::failed, this,
            [this](const QString&, const QString& cause) { m_preview->display({}, {cause}); });
    preview();
}

void ImportDialog::offerVariable(const QString& name) {
    if (m_variable->findData(name) < 0) {
        m_variable->addItem(name, name);
        m_variable->setEnabled(true);
    }
}

void ImportDialog::preview() {
    m_open->setEnabled(false);
    m_preview->display({{"Reading…", ""}});
    m_lane.cancel();
    ++m_latest;
    if (!m_form->problem().isEmpty()) {
        m_preview->display({}, {m_form->problem()});
        return;
    }
    ReadOptions options = m_options;
    options.on_variable = [this](const std::string& name) {
        m_lane.post([this, name] { offerVariable(toQt(name)); });
    };
    const auto work = [this, request = m_latest, path = m_path.toStdString(),
                       options](const Monitor& monitor) -> Job::Delivery {
        const LoadedMatrix loaded = load_matrix(path, options, monitor);
        return [this, request, lines = describe(loaded, monitor), warnings = toQt(loaded.warnings)] {
            if (request == m_latest) {
                m_preview->display(lines, warnings);
                m_open->setEnabled(true);
            }
        };
    };
    m_lane.submit({tr("Reading"), work});
}

} // namespace sparsescope::ui
