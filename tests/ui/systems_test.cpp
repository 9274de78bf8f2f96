#include "engine/api/files.hpp"
#include "engine/io/right_hand_sides.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/user.hpp"
#include "ui/window/bars.hpp"

#include <QComboBox>

namespace sparsescope::test {

/// In the window too, a matrix and its right-hand side stay together.
class SystemsTest : public Suite {
    Q_OBJECT

    const Dense m_a{{4, -1, 0, 0}, {-2, 5, 1, 0}, {0, 1, 3, -1}, {1, 0, -1, 6}};
    const Dense m_b{{1, 2, 3}, {2, 1, 0}, {4, 4, 1}, {3, 3, 9}};

    [[nodiscard]] std::string matrixFile(const std::string& name) const {
        write_file(scratch(name), sparse(m_a, false));
        return scratch(name);
    }

    [[nodiscard]] std::string loadFile(const std::string& name, Eigen::Index column) const {
        write_columns(scratch(name), {toVector(m_b.col(column), false)});
        return scratch(name);
    }

    static void open(User& user, const std::vector<std::string>& files) {
        QStringList sources;
        std::ranges::transform(files, std::back_inserter(sources), QString::fromStdString);
        user.window().start(sources);
        user.waitUntilIdle();
        user.openTab("Solve");
    }

    /// A x for each x of a new solve.
    Dense solvedFor(User& user) const {
        user.click("start");
        user.waitUntilIdle();
        const Columns solutions = user.lastRun().solutions();
        Dense products(4, std::ssize(solutions));
        for (Eigen::Index k = 0; k < products.cols(); ++k) {
            products.col(k) = m_a * dense(solutions[k]);
        }
        return products;
    }

private slots:
    void aVectorThatIsOpenedWithAMatrixIsItsRightHandSide() {
        User user(Device::cpu);
        open(user, {loadFile("load.mtx", 1), matrixFile("k.mtx")});
        QCOMPARE(user.document().matrices().size(), 1);
        QCOMPARE_LE(difference(solvedFor(user), m_b.col(1)), 1e-12);
        VERIFY_CONTAINS(user.panelText(), "load.mtx");
        user.photograph("opened-together");
    }

    void aTableOfWholeNumbersIsNotTakenForTriplets() {
        User user(Device::cpu);
        open(user, {matrixFile("k.mtx"), fileWith("1 2 3\n2 1 0\n4 4 1\n3 3 9\n", "loads.txt")});
        QCOMPARE(user.document().matrices().size(), 1);
        QCOMPARE_LE(difference(solvedFor(user), m_b), 1e-12);
    }

    void twoMatricesStayTwoAndAMadeUpRightHandSideIsMarked() {
        User user(Device::cpu);
        open(user, {matrixFile("k.mtx"), matrixFile("m.csv")});
        QCOMPARE(user.document().matrices().size(), 2);
        QCOMPARE_LE(difference(solvedFor(user), m_a.rowwise().sum()), 1e-12);
        VERIFY_CONTAINS(user.panelText(), "made up");
    }

    void amongSeveralTheUserChooses() {
        User user(Device::cpu);
        open(user, {matrixFile("k.mtx"), loadFile("snow.mtx", 0), loadFile("wind.npy", 2)});
        user.click("start");
        user.waitUntilIdle();
        QVERIFY(user.document().runs().empty());
        VERIFY_CONTAINS(user.find<ui::MessageBar>().text().toStdString(), "snow.mtx, wind.npy");
        user.photograph("several-right-hand-sides");
        user.choose("rhs", "wind.npy");
        QCOMPARE_LE(difference(solvedFor(user), m_b.col(2)), 1e-12);
    }

    void anExportTakesTheRightHandSideAlong() {
        User user(Device::cpu);
        open(user, {matrixFile("k.mtx"), loadFile("load.mtx", 0)});
        for (const char* name : {"out.mat", "out.mtx"}) {
            user.window().workbench().exportMatrix(user.shownMatrix().id, scratch(name).c_str());
            user.waitUntilIdle();
            QCOMPARE(difference(dense(load_matrix(scratch(name)).rhs.columns.at(0)), m_b.col(0)), 0.0);
        }
    }
};

const bool systemsRegistered = registerSuite<SystemsTest>("systems");

} // namespace sparsescope::test

#include "systems_test.moc"
