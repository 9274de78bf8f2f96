#include "engine/api/files.hpp"
#include "engine/core/parallel.hpp"
#include "engine/io/right_hand_sides.hpp"
#include "engine/io/text/number.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

class MatrixMarketTest : public Suite {
    Q_OBJECT

    static QByteArray mm(const char* kind, const char* body) {
        return QByteArray("%%MatrixMarket matrix ") + kind + '\n' + body;
    }
    static QByteArray general(const char* body) { return mm("coordinate real general", body); }

    static QByteArray utf16(const QByteArray& text) {
        const QString wide = QChar(0xFEFF) + QString::fromUtf8(text);
        return {reinterpret_cast<const char*>(wide.utf16()), wide.size() * 2};
    }

    static void reads(const char* form, const QByteArray& text, const Dense& expected,
                      const char* warning = "") {
        QTest::newRow(form) << text << expected << QByteArray(warning);
    }

    static void refuses(const char* form, const QByteArray& text, const char* message) {
        QTest::newRow(form) << text << QByteArray(message);
    }

    static void addStandardForms() {
        using namespace std::complex_literals;
        reads("general", general("% note\n2 3 2\n2 3 -1.5\n1 1 4\n"), Dense{{4, 0, 0}, {0, 0, -1.5}});
        reads("pattern", mm("coordinate pattern symmetric", "2 2 2\n2 1\n2 2\n"), Dense{{0, 1}, {1, 1}});
        reads("integer skew", mm("coordinate integer skew-symmetric", "2 2 1\n2 1 7\n"),
              Dense{{0, -7}, {7, 0}});
        reads("hermitian", mm("coordinate complex hermitian", "2 2 2\n1 1 3 0\n2 1 1 2\n"),
              Dense{{3, 1. - 2i}, {1. + 2i, 0}});
        reads("complex symmetric", mm("coordinate complex symmetric", "2 2 1\n2 1 1 2\n"),
              Dense{{0, 1. + 2i}, {1. + 2i, 0}});
        reads("array", mm("array real general", "2 3\n1\n2\n0\n4\n5\n6\n"), Dense{{1, 0, 5}, {2, 4, 6}});
        reads("array symmetric", mm("array integer symmetric", "2 2\n1\n2\n3\n"), Dense{{1, 2}, {2, 3}});
        reads("array skew", mm("array real skew-symmetric", "3 3\n1\n2\n3\n"),
              Dense{{0, -1, -2}, {1, 0, -3}, {2, 3, 0}});
        reads("array hermitian", mm("array complex hermitian", "2 2\n1 0\n2 3\n4 0\n"),
              Dense{{1, 2. - 3i}, {2. + 3i, 4}});
        reads("no rows", general("0 4 0\n"), Dense(0, 4));
        reads("underflow", general("1 2 2\n1 1 0.0e-400\n1 2 1e-400\n"), Dense::Zero(1, 2),
              "Line 4 has a value too small");
        reads("no entries", general("2 2 0\n"), Dense::Zero(2, 2));
    }

    static void addFormsAsPeopleSaveThem() {
        const Dense a{{1.5, 0}, {-20, 3}};
        const QByteArray plain = general("2 2 3\n1 1 1.5\n2 1 -20\n2 2 3\n");
        reads("CRLF", QByteArray(plain).replace("\n", "\r\n"), a);
        reads("CR", QByteArray(plain).replace("\n", "\r"), a);
        reads("byte order mark", "\xEF\xBB\xBF" + plain, a);
        reads("UTF-16", utf16(plain), a);
        reads("capitals", plain.toUpper(), a);
        reads("one percent sign", plain.mid(1), a);
        reads("title first", "Stiffness, run 3\n\n" + plain, a);
        reads("blank lines and comments",
              general("\n2\t2\t3\n\n  1 1 1.5 % first\n% note\n2 1 -20\n \t\n2 2 3\n\n"), a);
        reads("commas", general("2,2,3\n1,1,1.5\n2, 1, -20\n2,2,3,\n"), a);
        reads("Fortran", general("2 2 3\n1 1 1.5D0\n2 1 -0.2+002\n2 2 +3.E+00\n"), a);
        reads("indices as reals", general("2e0 2 3.0\n1.000e+00 1.0 1.5\n2 1 -20\n2 2 3\n"), a);
        reads("no last line end", plain.chopped(1), a, "no line end");
        reads("decimal comma", general("2 2 3\n1 1 1,5\n2 1 -2,000e1\n2 2 3,000\n"), a, "decimal comma");
        reads("from zero", general("2 2 3\n0 0 1.5\n1 0 -20\n1 1 3\n"), a, "counted from 0");
        reads("no banner", "2 2 4\n1 1 1.5\n2 1 -20\n1 2 0\n2 2 3\n", a, "no Matrix Market banner");
        reads("repeats", general("2 2 4\n2 2 3\n1 1 1\n2 1 -20\n1 1 .5\n"), a, "1 entry repeats");
        reads("fractions as integer", QByteArray(plain).replace("real", "integer"), a, "not whole");
        reads("values as pattern", QByteArray(plain).replace("real", "pattern"), a, "read as real");
        const Dense symmetric{{1, 2}, {2, 0}};
        reads("upper triangle", mm("coordinate real symmetric", "2 2 2\n1 1 1\n1 2 2\n"), symmetric);
        reads("both triangles", mm("coordinate real symmetric", "2 2 3\n1 1 1\n1 2 2\n2 1 2\n"), symmetric,
              "both triangles");
        reads("symmetric repeats", mm("coordinate real symmetric", "2 2 3\n1 1 1\n2 1 1\n2 1 1\n"), symmetric,
              "1 entry repeats");
    }

    /// A diagonal matrix of several megabytes, with entry i on line i + 2.
    static std::string longFile(int rows) {
        std::string text = fmt::format("%%MatrixMarket matrix coordinate real general\n{0} {0} {0}\n", rows);
        for (int i = 1; i <= rows; ++i) {
            text += fmt::format("{0} {0} {0}.5\n", i);
        }
        return text;
    }

private slots:
    void readsEachForm_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<Dense>("expected");
        QTest::addColumn<QByteArray>("warning");
        addStandardForms();
        addFormsAsPeopleSaveThem();
    }

    void readsEachForm() {
        QFETCH(const QByteArray, text);
        QFETCH(const Dense, expected);
        QFETCH(const QByteArray, warning);
        const Contents contents = read_file(fileWith(text.toStdString()));
        QCOMPARE(difference(dense(contents.matrix), expected), 0.0);
        QCOMPARE(contents.warnings.size(), warning.isEmpty() ? 0 : 1);
        VERIFY_CONTAINS(warning.isEmpty() ? "" : contents.warnings.front(), warning.data());
    }

    void refusesWithCauseAndLine_data() {
        QTest::addColumn<QByteArray>("text");
        QTest::addColumn<QByteArray>("message");
        refuses("empty", "", "The file is empty");
        refuses("web page", "<!DOCTYPE html>\n<html>", "HTML");
        refuses("Git LFS", "version https://git-lfs.github.com/spec/v1\n", "Git LFS pointer");
        refuses("no size line", general("% only a comment\n"), "Line 3: The file is truncated");
        refuses("too few", general("3 3 3\n1 1 1\n2 2 2\n"),
                "Line 4: The file is truncated: it ends after 2 of the 3");
        refuses("cut in a line", general("3 3 3\n1 1 1\n2 2"),
                "Line 4: The file is truncated within this line");
        refuses("huge promise", general("9 9 2000000000\n1 1 1\n"), "truncated");
        refuses("too many", general("3 3 1\n1 1 1\n\n2 2 2\n"), "Line 5: There are more entries");
        refuses("row out of range", general("3 5 2\n1 1 1\n4 1 1\n"),
                "Line 4: The row index 4 is out of range: the matrix has 3 rows");
        refuses("negative column", general("3 3 1\n1 -2 1\n"), "Line 3: The column index -2 is out of range");
        refuses("index wraps", general("3 3 1\n4294967297 1 1\n"), "index 4294967297 is out of range");
        refuses("zero among ones", general("3 3 2\n0 0 1\n3 3 1\n"), "Line 3: The index 0 is out of range");
        refuses("fractional index", general("3 3 1\n1.5 1 1\n"),
                "Line 3: The row index \"1.5\" is not a whole number");
        refuses("junk after a value", general("3 3 1\n1 1 2.5x\n"),
                "Line 3: The value \"2.5x\" is not a number");
        refuses("overflow", general("3 3 1\n1 1 1e999\n"), "Line 3: \"1e999\" is too large");
        refuses("missing value", general("3 3 2\n1 1 1\n2 2\n"),
                "Line 4: Expected a row, a column and a value");
        refuses("ambiguous comma", general("3 3 1\n1 1 1,234\n"),
                "Line 3: The comma in a value is ambiguous");
        refuses("point and comma", general("3 3 2\n1 1 1.5\n2 2 2,5\n"),
                "Line 4: A value has a comma, but line 3");
        refuses("extra word", mm("coordinate real general sorted", "1 1 0\n"), "extra word \"sorted\"");
        refuses("unknown field", mm("coordinate quaternion general", "1 1 0\n"),
                "Line 1: There is no Matrix Market field");
        refuses("size beyond 32 bits", general("3000000000 1 0\n"),
                "Line 2: The size 3000000000 x 1 is beyond");
        refuses("symmetric, not square", mm("coordinate real symmetric", "2 3 0\n"), "must be square");
        refuses("triangles disagree", mm("coordinate real symmetric", "2 2 2\n1 2 1\n2 1 5\n"),
                "row 1, column 2 is 1, and row 2, column 1 is 5");
        refuses("skew diagonal", mm("coordinate real skew-symmetric", "2 2 1\n2 2 1\n"), "zero diagonal");
        refuses("array in rows", mm("array real general", "2 2\n1 2\n3 4\n"),
                "Line 3: An array file has one value per line");
    }

    void refusesWithCauseAndLine() {
        QFETCH(const QByteArray, text);
        QFETCH(const QByteArray, message);
        VERIFY_CONTAINS(faultOf([&] { read_file(fileWith(text.toStdString())); }), message.data());
    }

    void optionsOverrideWhatIsInferred() {
        const std::string path = fileWith(general("2 2 1\n0 1 1,234\n").toStdString());
        QCOMPARE(difference(dense(read_file(path, {IndexBase::zero, DecimalMark::point}).matrix),
                            Dense{{0, 1234}, {0, 0}}),
                 0.0);
        QCOMPARE(difference(dense(read_file(path, {IndexBase::zero, DecimalMark::comma}).matrix),
                            Dense{{0, 1.234}, {0, 0}}),
                 0.0);
    }

    void aDecimalCommaThatWasAskedForIsNoSeparator() {
        const std::string path = fileWith(mm("array complex general", "2 1\n1,5\n2,5\n").toStdString());
        VERIFY_CONTAINS(faultOf([&] { read_file(path, {.decimal_mark = DecimalMark::comma}); }),
                        "has 1 field");
    }

    void zerosStayStoredAndNonFiniteValuesAreNamed() {
        const LoadedMatrix loaded =
            load_matrix(fileWith(general("2 2 3\n1 1 0\n1 2 -Inf\n2 2 NaN\n").toStdString()));
        QCOMPARE(loaded.matrix.nnz(), 3);
        QVERIFY(std::isnan(loaded.matrix.values()[2].real()));
        VERIFY_CONTAINS(loaded.warnings.at(0), "row 1, column 2 is -inf");
    }

    void lookalikesAreNotNumbers() {
        for (const char* text :
             {"1-2", "1.5-3", "1e", "--1", "1.2.3", "1,2,3", "0x10", ".", "12,34.5", "1e5.0", ""}) {
            QVERIFY2(!parse_number(text), text);
        }
    }

    void aLongFileIsReadAlikeOnAnyThreads() {
        constexpr int rows = 150000;
        std::string text = longFile(rows);
        const std::string whole = fileWith(text, "whole.mtx");
        text.replace(text.find("\n90000 90000"), 2, "\nx");
        text.replace(text.find("\n140000 140000"), 2, "\nx");
        const std::string broken = fileWith(text, "broken.mtx");
        const int before = thread_count();
        for (const int threads : {1, 2, 7}) {
            set_thread_count(threads);
            const Matrix matrix = read_file(whole).matrix;
            QCOMPARE(matrix.nnz(), rows);
            QCOMPARE(parallel_find(rows,
                                   [&](Index i) {
                                       return matrix.pattern().find(i, i) != i ||
                                              matrix.values()[i] != i + 1.5;
                                   }),
                     rows);
            VERIFY_CONTAINS(faultOf([&] { read_file(broken); }), "Line 90002:");
        }
        set_thread_count(before);
    }

    void readingAndWritingCanBeCancelled() {
        const std::string path = fileWith(longFile(150000));
        const Matrix matrix = read_file(path).matrix;
        std::stop_source stop;
        const auto stopHalfway = [&](std::string_view, double fraction) {
            return fraction > 0.5 && stop.request_stop();
        };
        QVERIFY_THROWS_EXCEPTION(Cancelled, read_file(path, {}, {stop.get_token(), stopHalfway}));
        stop = {};
        const std::string target = fileWith("old", "target.mtx");
        QVERIFY_THROWS_EXCEPTION(Cancelled, write_file(target, matrix, {}, {stop.get_token(), stopHalfway}));
        QCOMPARE(contentsOf(target), "old");
    }

    void writesWhatTheFormatSpecifies() {
        const Matrix a = sparse(Dense{{1, -2}, {-2, 0}}, false);
        const auto written = [&](const WriteOptions& options) {
            write_file(scratch("a.mtx"), a, options);
            return QByteArray::fromStdString(contentsOf(scratch("a.mtx")));
        };
        QCOMPARE(written({}), general("2 2 3\n1 1 1\n1 2 -2\n2 1 -2\n"));
        QCOMPARE(written({.keep_symmetry = true, .field = Field::integer}),
                 mm("coordinate integer symmetric", "2 2 2\n1 1 1\n2 1 -2\n"));
        QCOMPARE(written({.field = Field::pattern}),
                 mm("coordinate pattern general", "2 2 3\n1 1\n1 2\n2 1\n"));
        QCOMPARE(written({.dense = true}), mm("array real general", "2 2\n1\n-2\n-2\n0\n"));
        QVERIFY(written({.storage = {Format::csc}}).endsWith("2 2 3\n1 1 1\n2 1 -2\n1 2 -2\n"));
    }

    void valuesReadBackBitForBit() {
        for (const bool complex : {false, true}) {
            Dense a = randomDense(30, 30, 0.2, complex, 1);
            a(0, 1) = -std::numeric_limits<double>::denorm_min();
            a(0, 2) = -std::numeric_limits<double>::max();
            a(0, 3) = -std::numeric_limits<double>::min();
            for (const Dense& shaped :
                 {a, Dense(a + a.transpose()), Dense(a + a.adjoint()), Dense(a - a.transpose())}) {
                for (const bool array : {false, true}) {
                    const Matrix matrix = sparse(shaped, complex);
                    write_file(scratch("a.mtx"), matrix, {.keep_symmetry = true, .dense = array});
                    const Contents back = read_file(scratch("a.mtx"));
                    QVERIFY(back.matrix.pattern() == matrix.pattern());
                    QVERIFY(dense(back.matrix) == shaped);
                    QCOMPARE(back.format.ends_with("general"), shaped == a);
                }
            }
        }
    }

    void writingNeverChangesAValueUnasked() {
        const Matrix a = sparse(Dense{{1, Complex(0.5, 1)}}, true);
        VERIFY_CONTAINS(faultOf([&] { write_file(scratch("a.mtx"), a, {.field = Field::real}); }),
                        "row 1, column 2 is 0.5 + 1i");
        VERIFY_CONTAINS(faultOf([&] { write_file(scratch("a.xyz"), a); }), "must end in .mtx");
    }

    void vectorsAreRowsOrColumns() {
        Warnings warnings;
        const Vector x = toVector(randomDense(9, 1, 0.6, true, 2), true);
        write_columns(scratch("x.mtx"), {x});
        QVERIFY(dense(read_columns(scratch("x.mtx"), 0, warnings).front()) == dense(x));
        QVERIFY(dense(read_columns(fileWith(general("1 3 1\n1 2 5\n").toStdString()), 0, warnings).front()) ==
                Column({{0, 5, 0}}));
        VERIFY_CONTAINS(
            faultOf([&] { read_columns(fileWith(general("2 3 0\n").toStdString()), 0, warnings); }),
            "2 x 3 matrix");
    }
};

const bool matrixMarketRegistered = registerSuite<MatrixMarketTest>("matrix_market");

} // namespace sparsescope::test

#include "matrix_market_test.moc"
