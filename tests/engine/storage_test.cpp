#include "engine/io/generators/generators.hpp"
#include "engine/operations/storage.hpp"
#include "engine/storage/form.hpp"
#include "engine/storage/formats.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

class StorageTest : public Suite {
    Q_OBJECT

    static void addStorageRows() {
        QTest::addColumn<int>("unused");
        for (const char* name : {"coo", "csr", "csc", "ell", "sell", "sell:5", "bsr:1", "bsr:3", "bsr:2x4"}) {
            QTest::newRow(name) << 0;
        }
    }

    static Storage storage() { return parse_storage(QTest::currentDataTag()); }

    /// Shapes that formats get wrong: no entries, empty rows, one full row, sizes that no block divides.
    static std::vector<Dense> awkwardMatrices() {
        const bool complex = scalar().complex;
        Dense uneven = randomDense(301, 263, 0.01, complex, 1);
        uneven.row(70) = randomDense(1, 263, 1, complex, 2);
        uneven.topRows(40).setZero();
        return {uneven,
                randomDense(1, 37, 0.5, complex, 3),
                randomDense(37, 1, 0.5, complex, 4),
                randomDense(64, 64, 0.9, complex, 5),
                Dense::Zero(5, 7),
                Dense(0, 4),
                Dense(4, 0),
                Dense(0, 0)};
    }

    [[nodiscard]] ProductResult multiply(const Matrix& a, const Vector& x) const {
        Timings timings;
        return engine().backend(device()).multiply(a, {storage(), scalar().precision, x}, timings, {});
    }

    [[nodiscard]] Execution execution() const { return {device(), scalar().precision}; }

private slots:
    void initTestCase_data() { addScalarRows(); }

    void productAndForecastAreRight_data() { addStorageRows(); }

    void productAndForecastAreRight() {
        for (const Dense& a : awkwardMatrices()) {
            const Matrix matrix = sparse(a, scalar().complex);
            const Column x = randomDense(matrix.cols(), 1, 1, scalar().complex, 9);
            const ProductResult product = multiply(matrix, toVector(x, scalar().complex));
            QCOMPARE_LE(difference(dense(product.y), a * x), 30 * epsilon());
            QCOMPARE(product.bytes, forecast(matrix.pattern(), storage()).bytes(scalar()));
        }
    }

    void productIsRightAcrossManyThreads_data() { addStorageRows(); }

    void productIsRightAcrossManyThreads() {
        const Matrix matrix = generate("gen:random:30011");
        const Column x = randomDense(matrix.cols(), 1, 1, scalar().complex, 1);
        Column expected = Column::Zero(matrix.rows());
        for (Index k = 0; k < matrix.nnz(); ++k) {
            expected[matrix.pattern().row_of(k)] += matrix.values()[k] * x[matrix.pattern().columns[k]];
        }
        QCOMPARE_LE(difference(dense(multiply(matrix, toVector(x, scalar().complex)).y), expected),
                    10 * epsilon());
    }

    void paddingDoesNotSpreadANan_data() { addStorageRows(); }

    void paddingDoesNotSpreadANan() {
        const Dense a = randomDense(50, 50, 0.1, scalar().complex, 1);
        Column x = Column::Ones(50);
        x[0] = std::numeric_limits<double>::quiet_NaN();
        const Vector y = multiply(sparse(a, scalar().complex), toVector(x, scalar().complex)).y;
        for (Index i = 0; i < 50; ++i) {
            QCOMPARE(is_finite(y[i]), a(i, 0) == 0.0);
        }
    }

    void entriesComeBackExactly_data() { addStorageRows(); }

    void entriesComeBackExactly() {
        for (const Dense& a : awkwardMatrices()) {
            const Matrix full = sparse(a, scalar().complex);
            dispatch(scalar(), [&]<class T>() {
                Buffer<T> values = *full.values().as<T>();
                std::fill_n(values.begin(), values.size() / 9, T{}); // Stored zeros are entries too.
                const Matrix matrix(full.shared_pattern(), Vector(values));
                QVERIFY(identical(assemble(Form<T>(matrix.as<T>(), storage()).entries()), matrix));
            });
        }
    }

    void forecastsMatchCountsByHand() {
        const Matrix a = sparse(Dense{{1, 2, 0, 0}, {0, 3, 0, 0}, {4, 0, 5, 6}}, scalar().complex);
        const SurveyResult survey =
            survey_storage(engine(), a, {.sizes = {Format::csr, 2, 2, 2}, .execution = execution()});
        const std::vector<std::pair<int, int>> slotsAndIndices{{6, 12}, {6, 10},  {6, 11},
                                                               {9, 12}, {10, 13}, {12, 6}};
        QCOMPARE(survey.formats.size(), slotsAndIndices.size());
        for (std::size_t k = 0; k < slotsAndIndices.size(); ++k) {
            const auto [valueSlots, indices] = slotsAndIndices[k];
            QCOMPARE(survey.formats[k].bytes, valueSlots * scalar().bytes() + Count{4} * indices);
            QCOMPARE(survey.formats[k].padding, valueSlots - 6);
        }
    }

    void surveyFindsBlocksAndTimesEachFormat() {
        const Matrix matrix = generate("gen:block3:4");
        const SurveyResult forecasts = survey_storage(engine(), matrix, {.execution = execution()});
        QCOMPARE(forecasts.block_size, 3);
        QCOMPARE(storage_name(forecasts.formats[forecasts.recommended].storage), "bsr:3");
        QCOMPARE(survey_storage(engine(), generate("gen:random:500"), {.execution = execution()}).block_size,
                 1);

        const SurveyResult timed =
            survey_storage(engine(), matrix, {.bench = true, .execution = execution()});
        QCOMPARE(timed.run.device.gpu, device() == Device::gpu);
        for (const FormatReport& format : timed.formats) {
            QVERIFY(format.product && format.product->correct);
            QCOMPARE_GE(format.product.value().seconds,
                        timed.formats[timed.recommended].product.value().seconds);
        }
    }

    void anEllThatWouldNotFitIsNeverBuilt() {
        const Matrix arrow = generate("gen:arrow:400000");
        const std::string message =
            faultOf<MemoryError>([&] { convert(engine(), arrow, {{Format::ell}, execution()}); });
        VERIFY_CONTAINS(message, "The ELLPACK-R form would not fit");
        VERIFY_CONTAINS(message, "the longest, which has 400,000 entries");
    }

    void badStorageNamesAreRefused() {
        VERIFY_CONTAINS(faultOf([] { parse_storage("dense"); }), "The choices are coo, csr");
        VERIFY_CONTAINS(faultOf([] { parse_storage("bsr:0"); }), "from 1 to 64");
        VERIFY_CONTAINS(faultOf([] { parse_storage("bsr:2x"); }), "width");
        VERIFY_CONTAINS(faultOf([] { parse_storage("csr:2"); }), "takes no size");
    }
};

const bool registered = registerSuite<StorageTest>("storage", OnEachDevice);

} // namespace sparsescope::test

#include "storage_test.moc"
