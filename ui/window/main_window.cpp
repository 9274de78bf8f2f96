#include "ui/window/main_window.hpp"

#include "ui/document/qt_text.hpp"
#include "ui/lessons/classroom.hpp"
#include "ui/panels/factor_panel.hpp"
#include "ui/panels/findings_panel.hpp"
#include "ui/panels/parameter_form.hpp"
#include "ui/panels/race_panel.hpp"
#include "ui/panels/reorder_panel.hpp"
#include "ui/panels/solve_panel.hpp"
#include "ui/panels/storage_panel.hpp"
#include "ui/views/histogram_plot.hpp"
#include "ui/views/matrix_tree.hpp"
#include "ui/views/ordering_gallery.hpp"
#include "ui/views/pattern_view.hpp"
#include "ui/views/residual_plot.hpp"
#include "ui/views/runs_table.hpp"
#include "ui/views/timing_plot.hpp"
#include "ui/window/explorer.hpp"
#include "ui/window/file_menu.hpp"
#include "ui/window/inspector.hpp"
#include "ui/window/matrix_menu.hpp"
#include "ui/window/message_bar.hpp"
#include "ui/window/sections.hpp"
#include "ui/window/status_bar.hpp"
#include "ui/window/view_tabs.hpp"

#include <QCheckBox>
#include <QComboBox>
#include <QMenuBar>
#include <QMessageBox>
#include <QMimeData>
#include <QScreen>
#include <QSettings>
#include <QSplitter>
#include <QTabWidget>
#include <QToolBar>
#include <QToolButton>

namespace sparsescope::ui {
namespace {

constexpr const char* geometryKey = "window/geometry";

QStringList localFiles(const QMimeData& data) {
    QStringList paths;
    for (const QUrl& url : data.urls()) {
        if (url.isLocalFile()) {
            paths << url.toLocalFile();
        }
    }
    return paths;
}

} // namespace

MainWindow::MainWindow(const Execution& execution)
    : m_pattern(new PatternView),
      m_views(new ViewTabs(m_workbench, m_pattern)),
      m_fileMenu(new FileMenu(m_workbench, *m_views, this)),
      m_messages(new MessageBar),
      m_explorer(new Explorer(m_workbench, *m_pattern, this)),
      m_inspector(new Inspector(m_workbench)),
      m_panels(new QTabWidget),
      m_storage(new StoragePanel(m_workbench)),
      m_classroom(new Classroom(m_workbench, *m_pattern, *m_views, this)) {
    m_workbench.execution() = execution;
    setAcceptDrops(true);
    setContextMenuPolicy(Qt::NoContextMenu);
    setStatusBar(new StatusBar(m_workbench));
    arrange();
    addMenus();
    addToolBar();
    addPresentation();
    for (Plot* plot : findChildren<Plot*>()) {
        if (plot != m_pattern) {
            m_fileMenu->offerExport(*plot);
        }
    }
    if (!restoreGeometry(QSettings().value(geometryKey).toByteArray())) {
        const QSize frame(8, 40); // The window manager adds it later.
        resize(QSize(1366, 768).boundedTo(screen()->availableSize() - frame));
    }

    connect(&m_workbench.document(), &Document::currentMatrixChanged, this, &MainWindow::showTitle);
    connect(&m_workbench.lane(), &JobLane::failed, m_messages, &MessageBar::showFailure);
    // What the user starts next makes an old message stale.
    connect(&m_workbench.lane(), &JobLane::busyChanged, this, [this](bool busy) {
        if (busy) {
            m_messages->dismiss();
        } else if (std::exchange(m_closeWhenIdle, false) && m_messages->isHidden()) {
            close();
        }
    });
    connect(m_explorer, &Explorer::message, this,
            [this](const QString& text) { statusBar()->showMessage(text); });
    connect(m_explorer, &Explorer::rowWanted, m_inspector, &Inspector::showRow);
    connect(m_explorer, &Explorer::pictureWanted, this, [this] { m_views->setCurrentWidget(m_pattern); });
    connect(m_inspector->findings(), &FindingsPanel::chosen, m_explorer, &Explorer::showFinding);
    connect(&m_workbench.document(), &Document::currentMatrixChanged, this, &MainWindow::showStorage);
    connect(m_storage, &StoragePanel::previewChanged, this, &MainWindow::showStorage);
    connect(m_panels, &QTabWidget::currentChanged, this, &MainWindow::showStorage);
    showTitle();
}

// The views refer to the workbench, so they must go before it does.
MainWindow::~MainWindow() {
    m_panels->disconnect(this);
    m_views->disconnect(this);
    delete m_classroom;
    delete m_explorer;
    delete takeCentralWidget();
}

void MainWindow::start(const QStringList& sources, const ReadOptions& options) {
    for (const QString& source : sources.isEmpty() ? QStringList{FileMenu::firstExample()} : sources) {
        m_workbench.open(source, options);
    }
    m_workbench.findDevices();
}

QWidget* MainWindow::makeSidebar() {
    Document& document = m_workbench.document();
    auto* tree = new MatrixTree(document);
    tree->setContextMenuPolicy(Qt::ActionsContextMenu);
    tree->addActions({m_fileMenu->exportMatrixAction(), m_fileMenu->closeAction()});

    return split(Qt::Vertical, {{titled(tr("Matrices"), tree), 115},
                                {m_inspector, 415, 1},
                                {titled(tr("Entries per row"), new HistogramPlot(document)), 145}});
}

QWidget* MainWindow::makePanels() {
    auto* reorder = new ReorderPanel(m_workbench);
    auto* factor = new FactorPanel(m_workbench);
    auto* solve = new SolvePanel(m_workbench);
    connect(m_views->gallery(), &OrderingGallery::chosen, reorder, &ReorderPanel::choose);
    connect(m_views->gallery(), &OrderingGallery::activated, reorder, &ReorderPanel::trigger);
    connect(m_panels, &QTabWidget::currentChanged, this,
            [this, reorder] { m_views->showOrderings(m_panels->currentWidget() == reorder); });
    connect(reorder, &ReorderPanel::exportRequested, m_fileMenu, &FileMenu::exportOrder);
    connect(factor, &FactorPanel::exportRequested, m_fileMenu, &FileMenu::exportFactors);
    connect(solve, &SolvePanel::exportRequested, this,
            [this] { m_fileMenu->exportSolution(m_workbench.document().relevantRun(RunKind::Solve)); });
    m_panels->setDocumentMode(true);
    m_panels->tabBar()->setExpanding(true);
    m_panels->setMinimumWidth(fontMetrics().averageCharWidth() * 42);
    connect(m_storage, &StoragePanel::exportRequested, m_fileMenu, &FileMenu::exportArrays);
    m_panels->addTab(m_storage, tr("Storage"));
    m_panels->addTab(reorder, tr("Reorder"));
    m_panels->addTab(factor, tr("Factor"));
    m_panels->addTab(solve, tr("Solve"));
    m_panels->addTab(new RacePanel(m_workbench), tr("Race"));
    m_panels->setObjectName("panels");
    return m_panels;
}

QWidget* MainWindow::makeResults() {
    Document& document = m_workbench.document();
    auto* residual = new ResidualPlot(document);
    auto* againstTime = new QCheckBox(tr("against time"));
    againstTime->setObjectName("againstTime");
    againstTime->setToolTip(tr("Plot against the time since the method started, set-up included."));
    connect(againstTime, &QCheckBox::toggled, residual, &ResidualPlot::setAgainstTime);
    return split(Qt::Horizontal, {{titled(tr("Runs"), new RunsTable(document)), 560, 1},
                                  {titled(tr("Residual"), residual, againstTime), 340, 1},
                                  {titled(tr("Time by phase"), new TimingPlot(document)), 210}});
}

void MainWindow::arrange() {
    auto* picture = new QWidget;
    auto* layout = new QVBoxLayout(picture);
    layout->setContentsMargins({});
    layout->setSpacing(0);
    layout->addWidget(m_messages);
    layout->addWidget(m_views, 1);
    QWidget* work = split(Qt::Horizontal, {{picture, 760, 1}, {makePanels(), 320}});
    QWidget* right = split(Qt::Vertical, {{work, 505, 1}, {m_results = makeResults(), 175}});
    setCentralWidget(split(Qt::Horizontal, {{m_sidebar = makeSidebar(), 280}, {right, 1080, 1}}));
    m_pattern->setFocus();
}

void MainWindow::addRunMenu() {
    QMenu* run = menuBar()->addMenu(tr("&Run"));
    connect(run, &QMenu::triggered, this, [this] {
        if (m_classroom->isInFront()) {
            m_views->setCurrentWidget(m_pattern);
        }
    });
    for (int tab = 0; tab < m_panels->count(); ++tab) {
        run->addAction(u'&' + qobject_cast<OperationPanel*>(m_panels->widget(tab))->verb(),
                       QKeySequence(Qt::Key_F5 + tab), this, [this, tab] {
                           m_panels->setCurrentIndex(tab);
                           qobject_cast<OperationPanel*>(m_panels->widget(tab))->trigger();
                       });
    }

    run->addSeparator();
    run->addAction(tr("&Multiply by a File…"), Qt::CTRL | Qt::Key_M, this,
                   [this] { m_fileMenu->exportProduct(m_storage->productRequest()); });
    // These show their results in the Storage panel.
    const auto addProduct = [this, run](const QString& text, const std::function<void()>& start) {
        return run->addAction(text, this, [this, start] {
            m_panels->setCurrentWidget(m_storage);
            start();
        });
    };
    addProduct(tr("&Gram Matrix A'A"), [this] { m_workbench.formGram(false); });
    addProduct(tr("&Unconjugated Gram Matrix AᵀA"), [this] { m_workbench.formGram(true); });
}

void MainWindow::addMenus() {
    menuBar()->addMenu(m_fileMenu);
    menuBar()->addMenu(m_classroom->editMenu());
    m_explorer->fillMenu(*menuBar()->addMenu(tr("&View")));
    menuBar()->addMenu(new MatrixMenu(m_workbench, this));
    addRunMenu();
    menuBar()->addMenu(m_classroom->learnMenu());
    menuBar()->addMenu(tr("&Help"))->addAction(tr("&About SparseScope"), this, [this] {
        QMessageBox::about(this, tr("About SparseScope"),
                           tr("<b>SparseScope %1</b><p>See, convert, factor and solve sparse matrices.</p>"
                              "<p>In the plot, turn the wheel to zoom, drag to pan, and double-click to show "
                              "all. Drag with Shift, or over the bars, to select rows.</p>")
                               .arg(QCoreApplication::applicationVersion()));
    });
}

void MainWindow::addToolBar() {
    QToolBar* bar = QMainWindow::addToolBar(tr("Main"));
    bar->setMovable(false);
    bar->addActions({m_fileMenu->openAction(), m_fileMenu->examplesMenu()->menuAction()});
    qobject_cast<QToolButton*>(bar->widgetForAction(bar->actions().back()))
        ->setPopupMode(QToolButton::InstantPopup);
    bar->addAction(m_fileMenu->exportMatrixAction());
    bar->addSeparator();
    bar->addAction(findChild<QAction*>("showAll"));
    m_explorer->fillToolBar(*bar);

    auto* gap = new QWidget;
    gap->setSizePolicy(QSizePolicy::Expanding, QSizePolicy::Preferred);
    bar->addWidget(gap);
    for (const Parameter& parameter : parameters(m_workbench.execution())) {
        auto* label = new QLabel(toQt(parameter.about.label));
        label->setContentsMargins(12, 0, 6, 0);
        QComboBox* box = makeChoiceBox(parameter, bar);
        connect(box, &QComboBox::currentIndexChanged, m_storage, &StoragePanel::forecastSoon);
        bar->addWidget(label);
        bar->addWidget(box);
    }
}

void MainWindow::addPresentation() {
    QMenu* learn = m_classroom->learnMenu();
    learn->addSeparator();
    for (int tab = 0; tab < m_views->count(); ++tab) {
        learn->addAction(u'&' + m_views->tabText(tab),
                         QKeySequence(Qt::CTRL | static_cast<Qt::Key>(Qt::Key_1 + tab)), this,
                         [this, tab] { m_views->setCurrentIndex(tab); });
    }
    learn->addSeparator();
    m_present = learn->addAction(tr("Presentation &Mode"), Qt::Key_F11);
    m_present->setCheckable(true);
    connect(m_present, &QAction::toggled, this, [this](bool on) {
        QFont large = font();
        large.setPointSizeF(1.5 * QFontInfo(large).pointSizeF());
        m_views->setFont(on ? large : font());
        setWindowState(windowState().setFlag(Qt::WindowFullScreen, on));
        showPanes();
    });
    connect(m_views, &QTabWidget::currentChanged, this, &MainWindow::showPanes);
    addActions(menuBar()->actions()); // Their shortcuts then work while the bar is hidden.
}

void MainWindow::showPanes() {
    const bool presenting = m_present->isChecked();
    for (QWidget* bar :
         std::initializer_list<QWidget*>{menuBar(), findChild<QToolBar*>(), statusBar(), m_views->tabBar()}) {
        bar->setVisible(!presenting);
    }
    m_sidebar->setVisible(!presenting && !m_classroom->showsLesson());
    m_panels->setVisible(!presenting && !m_classroom->isInFront());
    m_results->setVisible(!presenting && !m_classroom->isInFront());
    if (presenting || m_classroom->isInFront()) {
        m_views->currentWidget()->setFocus();
    }
}

void MainWindow::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Escape) {
        m_present->setChecked(false);
    }
    QMainWindow::keyPressEvent(event);
}

void MainWindow::showTitle() {
    const Document& document = m_workbench.document();
    const MatrixItem* item = document.currentMatrix();
    setWindowTitle(item == nullptr ? QStringLiteral("SparseScope")
                                   : tr("%1 – SparseScope").arg(document.fullName(item->id)));
}

void MainWindow::showStorage() {
    const std::optional<Storage> previewed =
        m_panels->currentWidget() == m_storage ? m_storage->previewed() : std::nullopt;
    if (const MatrixItem* item = m_workbench.document().currentMatrix()) {
        m_pattern->setStorage(previewed ? previewed : item->storage);
    }
}

void MainWindow::dragEnterEvent(QDragEnterEvent* event) {
    if (!localFiles(*event->mimeData()).isEmpty()) {
        event->setDropAction(Qt::CopyAction); // A move would tell the sender to delete the file.
        event->accept();
    }
}

void MainWindow::dropEvent(QDropEvent* event) {
    for (const QString& path : localFiles(*event->mimeData())) {
        m_workbench.open(path);
    }
    event->setDropAction(Qt::CopyAction);
    event->accept();
}

void MainWindow::closeEvent(QCloseEvent* event) {
    m_present->setChecked(false);
    QSettings().setValue(geometryKey, saveGeometry());
    // An export that was asked for is finished first. If it fails, the window stays to say so.
    m_closeWhenIdle = !m_workbench.lane().windDown();
    event->setAccepted(!m_closeWhenIdle);
}

} // namespace sparsescope::ui
