#include "engine/api/solve.hpp"
#include "engine/io/generators/generators.hpp"
#include "engine/present/summary.hpp"
#include "engine/storage/choice.hpp"
#include "engine/storage/formats.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/suite.hpp"

#include <cstring>

namespace sparsescope::test {

class StorageTest : public Suite {
    Q_OBJECT

    static ArraySet arraysOf(const Matrix& a, const Storage& storage, Device where) {
        Timings timings;
        return engine().backend(where).storage().arrays(a, {storage, scalar().precision}, timings, {});
    }

    /// The forecast, the arrays and the way back. The GPU's arrays must be the CPU's, byte for byte.
    void checkForm(const Matrix& a, const Storage& storage) const {
        const std::string which = fmt::format("{} x {} as {}", a.rows(), a.cols(), storage_name(storage));
        try {
            compareForm(a, storage, which);
        } catch (const Error& error) {
            QFAIL((which + ": " + error.what()).c_str());
        }
    }

    void compareForm(const Matrix& a, const Storage& storage, const std::string& which) const {
        const ArraySet set = arraysOf(a, storage, device());
        QVERIFY2(set.bytes() == forecast(a, storage).bytes(scalar()), which.c_str());
        const auto same = [](const NamedArray& left, const NamedArray& right) {
            return left.name == right.name && left.bytes() == right.bytes() &&
                   (left.count == 0 || std::memcmp(left.data.get(), right.data.get(), left.bytes()) == 0);
        };
        QVERIFY2(std::ranges::equal(set.arrays, arraysOf(a, storage, Device::cpu).arrays, same),
                 which.c_str());
        Timings timings;
        QVERIFY2(identical(engine().backend(device()).storage().restore(a, {storage, scalar().precision},
                                                                        timings, {}),
                           a),
                 which.c_str());
    }

    [[nodiscard]] Execution execution() const { return {device(), scalar().precision}; }

    [[nodiscard]] SurveyResult surveyOf(const Matrix& matrix, SurveyRequest request) const {
        request.execution = execution();
        return survey_storage(engine(), matrix, request);
    }

private slots:
    void initTestCase_data() { addScalarRows(); }

    void conversionIsExactAndAsForecast_data() { addStorageRows(); }

    void conversionIsExactAndAsForecast() {
        for (const Matrix& a : awkwardMatrices(scalar().complex)) {
            const Storage storage = fit_storage(parse_storage(QTest::currentDataTag()), a.pattern());
            if (storage.format == Format::sdia && !isSymmetric(a)) {
                VERIFY_CONTAINS(faultOf([&] { return arraysOf(a, storage, device()); }),
                                "equals its transpose");
            } else {
                checkForm(a, storage);
            }
        }
    }

    /// The GPU re-blocks where it can, so the order matters.
    void anyBlocksBecomeAnyOthers() {
        for (const Matrix& a : awkwardMatrices(scalar().complex)) {
            for (const char* name :
                 {"bsr:2x3", "bsr:4x6", "bsr:3x2", "bsr:6", "bsr:1x5", "bsr:2:col", "bsr:4x2:col"}) {
                checkForm(a, parse_storage(name));
            }
        }
    }

    void nonzerosAreCountedByRowAndColumn() {
        for (const Matrix& a : awkwardMatrices(scalar().complex)) {
            const Eigen::ArrayXXi nonzero = (dense(a).array() != Complex()).cast<int>();
            Timings timings;
            const NonzeroCounts counts = engine().backend(device()).storage().count_nonzeros(a, timings, {});
            QVERIFY(std::ranges::equal(counts.by_row, Eigen::ArrayXi(nonzero.rowwise().sum())));
            QVERIFY(
                std::ranges::equal(counts.by_column, Eigen::ArrayXi(nonzero.colwise().sum().transpose())));
        }
    }

    void aSolveChoosesByTheWholeMatrix() {
        const auto chosen = [&](const Matrix& a) {
            return solve(engine(), a,
                         {.solver = {method::bicgstab, precond::none},
                          .max_iterations = 1,
                          .execution = execution()})
                .storage.value()
                .format;
        };
        const Matrix grid = generate("gen:grid5:1000");
        QCOMPARE(chosen(grid), Format::sdia);
        QCOMPARE(chosen(generate("gen:convdiff:700")), Format::dia);
        QCOMPARE(chosen(generate("gen:random:500")), Format::csr);
        Buffer<double> values = *grid.values().as<double>();
        values[grid.pattern().find(3, 4)] *= 0.5; // The sample has neither row.
        const Matrix nearly(grid.shared_pattern(), Vector(values));
        QCOMPARE(propose_diagonals(nearly).value().format, Format::sdia);
        QCOMPARE(chosen(nearly), device() == Device::gpu ? Format::packed : Format::csr);
    }

    void aRectangularBlockIsFound() {
        Dense a = Dense::Zero(60, 120);
        for (Eigen::Index i = 0; i < a.rows(); ++i) {
            a.block(i, i * 7 % 20 * 6, 1, 6).setOnes();
        }
        QCOMPARE(storage_name(fit_storage({Format::bsr}, sparse(a, false).pattern())), "bsr:1x6");
    }

    void forecastsMatchCountsByHand() {
        const Matrix a = sparse(Dense{{1, 2, 0, 0}, {0, 3, 0, 0}, {4, 0, 5, 6}}, scalar().complex);
        const SurveyResult survey = surveyOf(a, {.sizes = {Format::csr, 2, 2, 2}});
        const std::map<Format, std::pair<int, int>> slotsAndIndices{{Format::coo, {6, 12}},
                                                                    {Format::csr, {6, 10}},
                                                                    {Format::csc, {6, 11}},
                                                                    {Format::dia, {9, 3}},
                                                                    {Format::ell, {9, 9}},
                                                                    {Format::ellr, {9, 12}},
                                                                    {Format::sell, {10, 13}},
                                                                    {Format::sellcs, {8, 14}},
                                                                    {Format::hyb, {9, 9}},
                                                                    {Format::bsr, {12, 6}},
                                                                    {Format::packed, {6, 8 + 3 + 3}},
                                                                    {Format::dense, {12, 0}}};
        for (const auto& [format, counts] : slotsAndIndices) {
            QCOMPARE(survey.report_on(format).bytes,
                     counts.first * scalar().bytes() + Count{4} * counts.second);
            QCOMPARE(survey.report_on(format).padding, counts.first - 6);
        }
        QCOMPARE(describe_bytes(survey.report_on(Format::sdia)), "unsuited");
        QCOMPARE(survey.block_fits[1][1].fill, 0.5);
        QCOMPARE(survey.block_fits[0][3].fill, 0.5);
    }

    void surveyFindsBlocksAndTimesEachFormat() {
        const Matrix matrix = generate("gen:block3:4");
        QCOMPARE(surveyOf(generate("gen:random:500"), {}).block_size, 1);
        const SurveyResult timed = surveyOf(matrix, {.bench = true});
        QCOMPARE(timed.block_size, 3);
        QCOMPARE(timed.block_fits[2][2].fill, 1.0);
        QCOMPARE(timed.run.device.gpu, device() == Device::gpu);
        QCOMPARE_GT(timed.report_on(Format::csr).kernels.size(), 1);
        for (const FormatReport& format : timed.formats) {
            QVERIFY(format.product() != nullptr &&
                    std::ranges::all_of(format.kernels, &ProductTime::correct));
            QCOMPARE_GE(format.product()->seconds, timed.formats[timed.recommended].product()->seconds);
        }
    }

    void theAdviceFollowsFromTheFigures() {
        const auto timed = [](const char* kernel, double seconds) {
            return ProductTime{{}, kernel, seconds, 0.95 * seconds, 1.05 * seconds, 0, 100 / seconds};
        };
        SurveyResult survey{
            .formats = {{{Format::coo}, {}, 1000}, {{Format::csr}, {}, 1000}, {{Format::dia}, {}, 500}},
            .recommended = 2,
            .copy_bandwidth = 100};
        QCOMPARE(describe_recommendation(survey), "DIA takes the fewest bytes, 50% of CSR's.");
        survey.formats[1].kernels = {timed("own", 3), timed("eigen", 4)};
        survey.formats[2].kernels = {timed("own", 2)};
        survey.formats[2].repaid_after = 12;
        QCOMPARE(describe_recommendation(survey),
                 "DIA is fastest on the CPU, 2.00 times as fast as CSR by Eigen, since it reads 50% of the "
                 "bytes; converting pays after 12 products.");
        survey.formats[0].kernels = {timed("own", 2.1)};
        VERIFY_CONTAINS(describe_recommendation(survey), "(level with COO)");
        survey.formats[1].kernels = {timed("eigen", 2.1)};
        VERIFY_CONTAINS(describe_recommendation(survey), "within the spread");
    }

    void anEllThatWouldNotFitIsNeverBuilt() {
        const Matrix arrow = generate("gen:arrow:400000");
        const std::string message =
            faultOf<MemoryError>([&] { convert(engine(), arrow, {{Format::ellr}, execution()}); });
        VERIFY_CONTAINS(message, "The ELLPACK-R form would not fit");
        VERIFY_CONTAINS(message, "the longest, which has 400,000 entries");
    }

    void badStorageNamesAreRefused() {
        VERIFY_CONTAINS(faultOf([] { parse_storage("jad"); }), "The choices are coo, csr");
        VERIFY_CONTAINS(faultOf([] { parse_storage("bsr:0"); }), "from 1 to 64");
        VERIFY_CONTAINS(faultOf([] { parse_storage("bsr:2x"); }), "width");
        VERIFY_CONTAINS(faultOf([] { parse_storage("csr:2"); }), "takes no size");
    }
};

const bool storageRegistered = registerSuite<StorageTest>("storage", OnEachDevice);

} // namespace sparsescope::test

#include "storage_test.moc"
