#include "ui/window/view_tabs.hpp"

#include "ui/views/format_timings.hpp"
#include "ui/views/ordering_gallery.hpp"
#include "ui/views/race_view.hpp"
#include <QTabBar>

namespace sparsescope::ui {

ViewTabs::ViewTabs(Workbench& workbench, QWidget* pattern)
    : m_document(workbench.document()),
      m_timings(new FormatTimings(this)),
      m_gallery(new OrderingGallery(this)),
      m_race(new RaceView(this)) {
    setDocumentMode(true);
    tabBar()->setExpanding(false);
    tabBar()->setFocusPolicy(Qt::TabFocus);
    addTab(pattern, tr("Pattern"));
    m_timings->hide();
    m_gallery->hide();
    m_race->hide();
    connect(&workbench, &Workbench::surveyed, this, [this](Id matrix, const SurveyResult& result) {
        dismiss(m_timings);
        if (result.copy_bandwidth > 0 && matrix == m_original) {
            m_timings->display(result);
            setCurrentIndex(addTab(m_timings, tr("Timings")));
        }
    });
    connect(&workbench, &Workbench::compared, this,
            [this](Id matrix, const std::vector<OrderingReport>& reports) {
                if (matrix == m_source) {
                    m_gallery->display(reports, m_document.source()->facts);
                    addTab(m_gallery, tr("Orderings"));
                    showOrderings(m_orderingsWanted);
                }
            });
    connect(&m_document, &Document::currentMatrixChanged, this, &ViewTabs::followMatrix);
    connect(&m_document, &Document::currentMatrixChanged, this, &ViewTabs::followRace);
    connect(&m_document, &Document::currentRunChanged, this, &ViewTabs::followRace);
    connect(&m_document, &Document::runsChanged, this, &ViewTabs::followRace);
    connect(&m_document, &Document::runChanged, this, &ViewTabs::followRace);
}

// Qt would show the neighbouring tab, which may be a lesson.
void ViewTabs::dismiss(QWidget* view) {
    if (currentWidget() == view) {
        setCurrentIndex(0);
    }
    removeTab(indexOf(view));
}

void ViewTabs::followRace() {
    const Run* run = m_document.relevantRun(RunKind::Race);
    if (run == nullptr) {
        m_raceRun = noId;
        m_race->display(nullptr, {});
        dismiss(m_race);
        return;
    }
    const MatrixItem& item = *m_document.matrix(run->matrix);
    SystemSource source{item.source, item.readingFlags};
    if (!run->rhsFile.isEmpty() || (!item.rhs.own.empty() && item.source.empty())) {
        source.flags.insert(source.flags.end(),
                            {"--rhs", run->rhsFile.isEmpty() ? "b.mtx" : run->rhsFile.toStdString()});
    }
    m_race->display(run->race, source);
    if (indexOf(m_race) < 0) {
        addTab(m_race, tr("Race"));
    }
    if (run == m_document.currentRun() && std::exchange(m_raceRun, run->id) != run->id) {
        setCurrentWidget(m_race);
    }
}

void ViewTabs::showOrderings(bool wanted) {
    m_orderingsWanted = wanted;
    if (wanted && indexOf(m_gallery) >= 0) {
        setCurrentWidget(m_gallery);
    } else if (currentWidget() == m_gallery) {
        setCurrentIndex(0);
    }
}

void ViewTabs::followMatrix() {
    const MatrixItem* item = m_document.currentMatrix();
    const Id original = item != nullptr ? m_document.original(item->id) : noId;
    const Id source = item != nullptr ? m_document.source()->id : noId;
    if (std::exchange(m_original, original) != original) {
        if (currentWidget() == m_gallery || currentWidget() == m_race) {
            setCurrentIndex(0);
        }
        dismiss(m_timings);
    }
    if (std::exchange(m_source, source) != source) {
        dismiss(m_gallery);
    }
}

} // namespace sparsescope::ui
