#include "ui/panels/convert_panel.hpp"

#include "engine/storage/formats.hpp"
#include "ui/document/qt_text.hpp"
#include "ui/panels/parameter_form.hpp"

#include <QHeaderView>
#include <QPushButton>
#include <QTreeWidget>

namespace sparsescope::ui {
namespace {

enum Column { Name, Bytes, Padding, Product, ColumnCount };

/// A null report leaves the figures blank.
void fillRow(QTreeWidgetItem& row, const FormatRow& format, const FormatReport* report, bool recommended) {
    QStringList texts{toQt(format.title), {}, {}, {}};
    if (report != nullptr) {
        texts = {toQt(storage_title(report->storage)), toQt(format_bytes(report->bytes)),
                 toQt(describe_share(report->padding_share())), toQt(describe_product(*report))};
    }
    QFont font = row.font(Name);
    font.setBold(recommended);
    row.setFont(Name, font);
    for (int column = 0; column < ColumnCount; ++column) {
        row.setText(column, texts[column]);
        row.setToolTip(column, toQt(format.help));
        row.setTextAlignment(column, (column == Name ? Qt::AlignLeft : Qt::AlignRight) | Qt::AlignVCenter);
    }
}

} // namespace

ConvertPanel::ConvertPanel(Workbench& workbench, QWidget* parent)
    : OperationPanel(workbench, RunKind::Convert, tr("Convert"), parent), m_formats(new QTreeWidget) {
    setUpTable();
    addAboveForm(m_formats);

    QPushButton* timeAll = addButton(tr("Time all"), "bench");
    timeAll->setToolTip(tr("Build each format that fits, check its product, and time it."));
    connect(timeAll, &QPushButton::clicked, this, [this] {
        m_settled.stop();
        this->workbench().survey({.sizes = m_request.sizes, .bench = true});
    });

    auto* form = new ParameterForm(parameters(m_request));
    m_settled.setSingleShot(true);
    m_settled.setInterval(250);
    connect(form, &ParameterForm::changed, this, &ConvertPanel::forecastSoon);
    connect(&m_settled, &QTimer::timeout, this, [this] { this->workbench().survey(m_request); });
    connect(&workbench, &Workbench::surveyed, this, &ConvertPanel::showSurvey);
    connect(&document(), &Document::currentMatrixChanged, this, &ConvertPanel::followMatrix);
    setForm(form);
}

void ConvertPanel::setUpTable() {
    m_formats->setObjectName("formats");
    m_formats->setAccessibleName(tr("Storage formats"));
    m_formats->setHeaderLabels({tr("Format"), tr("Bytes"), tr("Padding"), tr("Product")});
    m_formats->setRootIsDecorated(false);
    m_formats->header()->setStretchLastSection(false);
    m_formats->header()->setSectionResizeMode(QHeaderView::ResizeToContents);
    m_formats->header()->setSectionResizeMode(Name, QHeaderView::Stretch);
    for (int column = Bytes; column < ColumnCount; ++column) {
        m_formats->headerItem()->setTextAlignment(column, Qt::AlignRight | Qt::AlignVCenter);
    }
    for (const FormatRow& format : storage_formats()) {
        auto* row = new QTreeWidgetItem(m_formats);
        row->setSizeHint(Name, {0, fontMetrics().height() + 5});
        fillRow(*row, format, nullptr, false);
    }
    m_formats->setCurrentItem(m_formats->topLevelItem(0));
    m_formats->setFixedHeight(m_formats->header()->sizeHint().height() + 2 * m_formats->frameWidth() +
                              m_formats->topLevelItemCount() * m_formats->sizeHintForRow(0) + 2);
    connect(m_formats, &QTreeWidget::currentItemChanged, this, [this] {
        m_userChose = true;
        refresh();
    });
    connect(m_formats, &QTreeWidget::itemPressed, this, [this] { m_userChose = true; });
    connect(m_formats, &QTreeWidget::itemDoubleClicked, this, &OperationPanel::trigger);
}

void ConvertPanel::forecastSoon() {
    m_survey.reset();
    m_settled.start();
    refresh();
}

void ConvertPanel::followMatrix() {
    const MatrixItem* item = document().currentMatrix();
    const Id matrix = item != nullptr ? document().original(item->id) : noId;
    if (std::exchange(m_matrix, matrix) == matrix) {
        return;
    }
    m_survey.reset();
    m_userChose = false;
    for (int row = 0; row < m_formats->topLevelItemCount(); ++row) {
        fillRow(*m_formats->topLevelItem(row), storage_formats()[row], nullptr, false);
    }
    workbench().survey(m_request);
}

void ConvertPanel::showSurvey(Id matrix, const SurveyResult& result) {
    if (matrix != m_matrix) {
        return;
    }
    m_survey = result;
    const auto best = static_cast<int>(result.recommended);
    for (int row = 0; row < m_formats->topLevelItemCount(); ++row) {
        fillRow(*m_formats->topLevelItem(row), storage_formats()[row], &result.formats[row], row == best);
    }
    m_formats->topLevelItem(best)->setToolTip(Name, toQt(describe_recommendation(result)));
    if (!m_userChose) {
        m_formats->setCurrentItem(m_formats->topLevelItem(best));
        m_userChose = false;
    }
    refresh();
}

QString ConvertPanel::obstacle() const {
    return m_survey ? toQt(m_survey->formats[m_formats->currentIndex().row()].why_not_fit) : QString();
}

void ConvertPanel::start() {
    Storage storage = m_request.sizes;
    storage.format = storage_formats()[m_formats->currentIndex().row()].id;
    workbench().convert(storage);
}

} // namespace sparsescope::ui
