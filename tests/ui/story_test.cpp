#include "engine/io/generators/generators.hpp"
#include "engine/operations/files.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/user.hpp"
#include "ui/views/matrix_tree.hpp"
#include "ui/views/pattern_view.hpp"
#include "ui/views/residual_plot.hpp"
#include "ui/views/runs_table.hpp"
#include "ui/views/summary_view.hpp"
#include "ui/views/timing_plot.hpp"

#include <QAbstractItemModelTester>

namespace sparsescope::test {

/// The main job, from opening a matrix to exporting its solution.
class StoryTest : public Suite {
    Q_OBJECT

    static std::string panelText(User& user) {
        return user.find<QTabWidget>().currentWidget()->findChild<ui::SummaryView*>()->text().toStdString();
    }

    static void openAndLook(User& user, const std::string& source, const Matrix& matrix) {
        if (source.starts_with(generator_prefix)) {
            user.window().start({source.c_str()});
        } else {
            user.press(Qt::CTRL | Qt::Key_O);
            user.answerFileDialog(source);
            user.window().workbench().findDevices();
        }
        user.waitUntilIdle();
        VERIFY_CONTAINS(user.find<ui::SummaryView>("facts").text().toStdString(), format_count(matrix.nnz()));
        const BinnedPattern& bins = user.find<ui::PatternView>().scene().picture->bins;
        QCOMPARE(std::reduce(bins.counts.begin(), bins.counts.end()), matrix.nnz());
        QCOMPARE(std::ranges::max(bins.longest_row), matrix.pattern().longest_row(0, matrix.rows()));
    }

    static void convertToBlocks(User& user) {
        user.clickRow(user.find<QTreeWidget>("formats"), "BSR");
        user.click("start");
        user.waitUntilIdle();
        QCOMPARE(user.lastRun().status, Status::converted);
        QCOMPARE(user.shownMatrix().storage.value().format, Format::bsr);
        VERIFY_CONTAINS(panelText(user), "Converted");
    }

    static void factorAndLook(User& user, const Matrix& matrix) {
        user.openTab("Factor");
        user.choose("kind", "IC(0)");
        user.click("start");
        user.waitUntilIdle();
        VERIFY_CONTAINS(panelText(user), "Factored");
        user.click("show");
        user.waitUntilIdle();
        QCOMPARE(user.shownMatrix().name, "L of IC(0)");
        QCOMPARE(user.shownMatrix().matrix.nnz(), (matrix.nnz() + matrix.rows()) / 2);
        QCOMPARE(user.shownMatrix().facts.upper_bandwidth, 0);
        user.clickRow(user.find<ui::MatrixTree>(), "BSR");
    }

    void solveAndWatch(User& user) const {
        auto& plot = user.find<ui::ResidualPlot>();
        int pointsWhileRunning = 0;
        const QObject watcher;
        connect(&user.document(), &ui::Document::runChanged, &watcher, [&] {
            pointsWhileRunning = user.lastRun().status ? pointsWhileRunning : plot.graph()->dataCount();
        });
        user.openTab("Solve");
        user.choose("method", "CG");
        user.choose("precond", "IC(0)");
        user.click("start");
        user.waitUntilIdle();

        const ui::Run& run = user.lastRun();
        QCOMPARE(run.status, Status::solved);
        QCOMPARE(run.record.device.gpu, device() == Device::gpu);
        QCOMPARE_GT(pointsWhileRunning, 5);
        QCOMPARE(plot.yAxis->scaleType(), QCPAxis::stLogarithmic);
        QCOMPARE_LE(plot.graph()->dataMainValue(plot.graph()->dataCount() - 1), 1e-8);
        VERIFY_CONTAINS(panelText(user), "BSR");
        QVERIFY(user.find<ui::TimingPlot>().yAxis2->tickVectorLabels().contains(
            format_seconds(run.record.timings[Phase::solve]).c_str()));
        QCOMPARE(user.find<ui::RunsTable>().model()->rowCount(), 3);
    }

    void exportAndCheck(User& user, const Matrix& matrix) const {
        user.press(Qt::CTRL | Qt::Key_E);
        user.answerFileDialog(scratch("exported"));
        user.click("export");
        user.answerFileDialog(scratch("x.mtx"));
        user.waitUntilIdle();
        QVERIFY(identical(read_file(scratch("exported.mtx")).matrix, matrix));

        Warnings warnings;
        const Vector x = read_vector(scratch("x.mtx"), {}, {}, warnings);
        Column b = Column::Zero(matrix.rows());
        Column product = b;
        for (Index i = 0, k = 0; i < matrix.rows(); ++i) {
            for (const Index j : matrix.pattern().row(i)) {
                b[i] += matrix.values()[k];
                product[i] += matrix.values()[k++] * x[j];
            }
        }
        QCOMPARE_LE(difference(product, b), 1e-8);
    }

private slots:
    void cleanup() {
        QFile::remove(scratch("exported.mtx").c_str());
        QFile::remove(scratch("x.mtx").c_str());
    }

    void openConvertFactorSolveExport_data() {
        QTest::addColumn<std::string>("source");
        write_file(scratch("blocks.mtx"), generate("gen:block3:7"), {.keep_symmetry = true});
        QTest::newRow("blocks") << scratch("blocks.mtx");
        QTest::newRow("bcsstk13") << publicMatrix("bcsstk13.mtx").value_or("");
        if (const QString own = qEnvironmentVariable("SPARSESCOPE_STORY_MATRIX"); !own.isEmpty()) {
            QTest::newRow("own") << own.toStdString();
        }
    }

    void openConvertFactorSolveExport() {
        QFETCH(const std::string, source);
        if (source.empty()) {
            QSKIP("The public matrices are absent.");
        }
        const Matrix matrix = load_matrix(source).matrix;
        User user(device());
        const QAbstractItemModelTester tester(user.find<ui::RunsTable>().model());
        openAndLook(user, source, matrix);
        convertToBlocks(user);
        factorAndLook(user, matrix);
        solveAndWatch(user);
        user.waitUntilIdle();
        user.photograph(QString("story-") + QTest::currentDataTag());
        exportAndCheck(user, matrix);
    }
};

const bool registered = registerSuite<StoryTest>("story", OnEachDevice);

} // namespace sparsescope::test

#include "story_test.moc"
