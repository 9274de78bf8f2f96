#include "engine/storage/formats.hpp"
#include "engine/teaching/array_figure.hpp"
#include "engine/teaching/editing.hpp"
#include "engine/teaching/walkthrough.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/suite.hpp"

#include <QProcess>
#include <QStandardPaths>

namespace sparsescope::test {

/// The formats' arrays as the board shows them, and edits to them.
class AnatomyTest : public Suite {
    Q_OBJECT

    static Storage storage() { return parse_storage(QTest::currentDataTag()); }

    static std::vector<Matrix> samples() {
        std::vector<Matrix> matrices;
        for (const bool complex : {false, true}) {
            Dense uneven = randomDense(23, 23, 0.1, complex, 3);
            uneven.row(5) = randomDense(1, 23, 1, complex, 4);
            uneven.row(9).setZero();
            for (const Dense& a :
                 {uneven, randomDense(7, 11, 0.3, complex, 1), randomDense(24, 24, 0.9, complex, 2),
                  Dense(Dense::Zero(3, 3)), Dense(Dense::Ones(1, 1))}) {
                if (storage().format != Format::sdia || a.rows() == a.cols()) {
                    matrices.push_back(
                        sparse(storage().format == Format::sdia ? Dense(a + a.transpose()) : a, complex));
                }
            }
        }
        return matrices;
    }

    static std::vector<double> numbers(const Anatomy& anatomy, std::string_view name, int base = 0) {
        const SlotArray& array = anatomy.arrays()[anatomy.find(name).value()];
        std::vector<double> shown(array.size());
        for (Index slot = 0; slot < array.size(); ++slot) {
            shown[slot] = array.shown(slot, base).real();
        }
        return shown;
    }

    static void checkCell(const Anatomy& anatomy, Position cell, Complex value) {
        const std::vector<Place>& places = anatomy.places_of(cell);
        QVERIFY(value == 0.0 || !places.empty());
        int valueSlots = 0;
        for (const Place place : places) {
            const Slot& slot = anatomy.at(place);
            const SlotArray& array = anatomy.arrays()[place.array];
            QCOMPARE(std::ranges::count(slot.cells, cell), 1);
            QCOMPARE(slot.padding, value == 0.0);
            if (array.holds == Holds::values) {
                QVERIFY(slot.number == value);
                ++valueSlots;
            } else if (array.holds == Holds::rows) {
                QCOMPARE(slot.number.real(), cell.row);
            } else if (array.holds == Holds::columns) {
                QCOMPARE(slot.number.real(),
                         cell.column / (array.name == "block_columns" ? anatomy.storage().block_cols : 1));
            }
        }
        QCOMPARE(valueSlots, places.empty() ? 0 : 1);
    }

    static void checkSlot(const Anatomy& anatomy, Place place) {
        const Slot& slot = anatomy.at(place);
        QVERIFY(slot.padding || anatomy.arrays()[place.array].holds != Holds::values || !slot.cells.empty());
        for (const Position cell : slot.cells) {
            QCOMPARE(std::ranges::count(anatomy.places_of(cell), place), 1);
        }
        QVERIFY(describe_slot(anatomy, place, 1).ends_with('.'));
    }

    const Matrix m_small = parse_sketch({"1 . 2", ". . .", "3 4 ."});

private slots:
    void cellToSlotAndSlotToCellAreInverse_data() { addStorageRows(); }

    void cellToSlotAndSlotToCellAreInverse() {
        for (const Matrix& matrix : samples()) {
            const Anatomy anatomy(matrix, storage());
            const Dense a = dense(matrix);
            for (Index k = 0; k < a.size() && !QTest::currentTestFailed(); ++k) {
                const Position cell{k / matrix.cols(), k % matrix.cols()};
                checkCell(anatomy, cell, a(cell.row, cell.column));
            }
            for (int array = 0; array < std::ssize(anatomy.arrays()); ++array) {
                for (Index slot = 0; slot < anatomy.arrays()[array].size() && !QTest::currentTestFailed();
                     ++slot) {
                    checkSlot(anatomy, {array, slot});
                }
            }
            QCOMPARE(anatomy.bytes().total(),
                     forecast(matrix, anatomy.storage()).bytes({.complex = matrix.is_complex()}));
        }
    }

    void buildingEndsWithTheEnginesArrays_data() { addStorageRows(); }

    void buildingEndsWithTheEnginesArrays() {
        for (const Matrix& matrix : samples()) {
            const Anatomy anatomy(matrix, storage());
            const Walkthrough built = walk(matrix, {.topic = Topic::build, .storage = storage()});
            QVERIFY2(!built.refused, built.frames.front().sentence.c_str());
            const std::vector<Strip>& strips = built.frames.back().figure.shelves.back().strips;
            QCOMPARE(strips.size(), anatomy.arrays().size());
            for (std::size_t k = 0; k < strips.size(); ++k) {
                QVERIFY(std::ranges::equal(strips[k].tiles, anatomy.arrays()[k].contents, {}, &Tile::number,
                                           &Slot::number));
            }
        }
    }

    void anyEditCanBeMarked_data() { addStorageRows(); }

    void anyEditCanBeMarked() {
        for (const Matrix& matrix : samples()) {
            const Anatomy before(matrix, storage());
            const Anatomy after(with_entry(matrix, {0, matrix.cols() - 1}, 77,
                                           storage().format == Format::sdia ? Mirror::same : Mirror::none),
                                storage());
            Shelf shelf = shelf_of(after, grid_of(after), 0);
            VERIFY_CONTAINS(mark_changes(shelf, before, after), "values");
            const Place place = after.places_of({0, matrix.cols() - 1}).front();
            QCOMPARE(shelf.strips[place.array].tiles[place.slot].look, Look::moved);
        }
    }

    void theArraysAreTheTextbooks() {
        const Anatomy csr(m_small, {Format::csr});
        QCOMPARE(numbers(csr, "row_start"), std::vector<double>({0, 2, 2, 4}));
        QCOMPARE(numbers(csr, "columns", 1), std::vector<double>({1, 3, 1, 2}));
        QCOMPARE(describe_slot(csr, {*csr.find("row_start"), 2}, 0),
                 "row_start[2] = 2 opens row 2, which has slots 2 to 3.");
        QCOMPARE(csr.span_of({*csr.find("row_start"), 2}).size(), 4);
        QVERIFY(csr.span_of({*csr.find("row_start"), 1}).empty());

        const Anatomy ell(m_small, {Format::ell});
        QCOMPARE(numbers(ell, "values"), std::vector<double>({1, 0, 3, 2, 0, 4}));
        QCOMPARE(numbers(ell, "columns", 1), std::vector<double>({1, -1, 1, 3, -1, 2}));
        QCOMPARE(ell.bytes().padding, 2 * (8 + 4));
    }

    void anInsertionMovesWhatFollowsIt() {
        const Anatomy before(m_small, {Format::csr});
        const Anatomy after(with_entry(m_small, {1, 1}, 9), {Format::csr});
        Shelf shelf = shelf_of(after, grid_of(after), 0);
        QCOMPARE(
            mark_changes(shelf, before, after),
            "CSR rewrote 2 slots in row_start, 3 slots in columns, 3 slots in values; it grew by 12 bytes.");
    }

    void entriesAreReadOrRefused() {
        QVERIFY(parse_entry(" −1.5e1 ") == Complex(-15) && parse_entry("1 - 2i") == Complex(1, -2) &&
                !parse_entry("."));
        for (const char* bad : {"abc", "1,000", "nan", "1/2", "1 2"}) {
            VERIFY_CONTAINS(faultOf([&] { return parse_entry(bad); }), "is not a number");
        }
        VERIFY_CONTAINS(faultOf([] { return parse_entry("1e999"); }), "too large");
        QVERIFY(identical(resized(m_small, 2, 4), parse_sketch({"1 . 2 .", ". . . ."})));
    }

    void aPieceIsWhatIsInView() {
        const Dense a = randomDense(200, 300, 0.2, false, 5);
        const Piece close = piece_of(sparse(a, false), {50, 70}, {60, 85}, {});
        QVERIFY(dense(close.matrix) == a.block(50, 70, 10, 15));
        const Piece far = piece_of(sparse(a, false), {}, {200, 300}, {100, 150});
        QVERIFY(dense(far.matrix) == a.block(far.corner.row, far.corner.column, 12, 12) &&
                far.corner.row == 96);
    }

    void latexKeepsANameAsText() {
        const std::string text = as_latex(std::vector{Anatomy(m_small, {Format::ell})}, 1, "a_1%\\input{x}");
        VERIFY_CONTAINS(text, "a\\_1\\%\\textbackslash{}input\\{x\\}");
        const std::string bare = QString::fromStdString(text)
                                     .remove(R"(\fbox{\strut$\;)")
                                     .remove(R"(\;$})")
                                     .simplified()
                                     .toStdString();
        VERIFY_CONTAINS(bare, R"(1 \ast 3 2 \ast 4)");
    }

    void latexFitsASlide() {
        if (QStandardPaths::findExecutable("pdflatex").isEmpty()) {
            QSKIP("pdflatex is not installed.");
        }
        Dense a = randomDense(24, 24, 0.1, true, 5);
        a(23, 23) = 123.456;
        const std::vector anatomies{Anatomy(sparse(a, true), {Format::csr}),
                                    Anatomy(sparse(a, true), {Format::sell})};
        const std::string source = fileWith(R"(\documentclass{article}\usepackage{graphicx}\textwidth=10.8cm)"
                                            "\\begin{document}\n" +
                                                as_latex(anatomies, 0, "A") + "\\end{document}\n",
                                            "slide.tex");
        QProcess latex;
        latex.setWorkingDirectory(scratch("").c_str());
        latex.start("pdflatex", {"-interaction=nonstopmode", source.c_str()});
        QVERIFY(latex.waitForFinished(120'000));
        const QByteArray log = latex.readAllStandardOutput();
        QVERIFY2(latex.exitCode() == 0 && !log.contains("Overfull"), log.constData());
        QCOMPARE(QString::fromStdString(textOfPdf(scratch("slide.pdf"))).count("123.456"), 3);
    }
};

const bool anatomyRegistered = registerSuite<AnatomyTest>("anatomy");

} // namespace sparsescope::test

#include "anatomy_test.moc"
