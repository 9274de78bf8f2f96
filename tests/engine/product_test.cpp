#include "engine/api/product.hpp"
#include "engine/io/generators/generators.hpp"
#include "engine/storage/formats.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/shapes.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

/// Every product, in every format, by every kernel.
class ProductTest : public Suite {
    Q_OBJECT

    static Storage storageFor(const Matrix& a) {
        return fit_storage(parse_storage(QTest::currentDataTag()), a.pattern());
    }
    static bool suits(const Matrix& a) { return storageFor(a).format != Format::sdia || isSymmetric(a); }

    static Dense expected(const Matrix& a, const ProductShape& shape, const Dense& x) {
        Dense y = Dense::Zero(shape.y_rows(a), x.cols());
        for (Index k = 0; k < a.nnz(); ++k) {
            const Index i = a.pattern().row_of(k);
            const Index j = a.pattern().columns[k];
            const Complex value = shape.selected && (*shape.selected)[i] == 0 ? 0 : a.values()[k];
            if (shape.operation == Operation::plain) {
                y.row(i) += value * x.row(j);
            } else {
                y.row(j) += (shape.operation == Operation::adjoint ? std::conj(value) : value) * x.row(i);
            }
        }
        return y;
    }

    [[nodiscard]] Dense product(const Matrix& a, const ProductShape& shape, const Dense& x,
                                std::string_view kernel) const {
        Timings timings;
        const ProductJob job{
            {storageFor(a), scalar().precision}, toVector(x.reshaped(), scalar().complex), 0, shape, kernel};
        return dense(engine().backend(device()).storage().multiply(a, job, timings, {}).y)
            .reshaped(shape.y_rows(a), x.cols());
    }

    void checkKernels(const Matrix& a, const ProductShape& shape, double roundings = 30) const {
        const Dense x = randomDense(shape.x_rows(a), shape.vectors, 1, scalar().complex, 9);
        const Dense y = expected(a, shape, x);
        for (const std::string_view kernel :
             engine().backend(device()).storage().kernels(storageFor(a), shape)) {
            const std::string which =
                fmt::format("{} x {}, operation {}, {} vectors, masked {}, by {}", a.rows(), a.cols(),
                            static_cast<int>(shape.operation), shape.vectors, bool(shape.selected), kernel);
            try {
                QVERIFY2(difference(product(a, shape, x, kernel), y) <= roundings * epsilon(), which.c_str());
            } catch (const Error& error) {
                QFAIL((which + ": " + error.what()).c_str());
            }
        }
    }

private slots:
    void initTestCase_data() { addScalarRows(); }

    void everyProductIsRight_data() { addStorageRows(); }

    void everyProductIsRight() {
        for (const Matrix& a : awkwardMatrices(scalar().complex)) {
            const IndexSet some({{a.rows() / 9, a.rows() / 3}, {a.rows() / 2, a.rows() * 7 / 8}});
            for (const ProductSettings& settings :
                 std::vector<ProductSettings>{{},
                                              {.vectors = 5},
                                              {.rows = some},
                                              {Operation::transpose},
                                              {Operation::adjoint},
                                              {Operation::adjoint, 2},
                                              {Operation::transpose, 2, some}}) {
                if (suits(a)) {
                    checkKernels(a, settings.shape_for(a));
                }
            }
        }
    }

    void productIsRightAcrossManyThreads_data() { addStorageRows(); }

    void productIsRightAcrossManyThreads() {
        static const std::array matrices{generate("gen:grid5:150"), generate("gen:block3:8"),
                                         generate("gen:rmat:13"), generate("gen:mesh:70000:6")};
        int tried = 0;
        for (const Matrix& a : matrices) {
            if (suits(a) && forecast(a, storageFor(a)).slot_count < 10'000'000) {
                checkKernels(a, {});
                if (storageFor(a).format == Format::csr) {
                    checkKernels(a, {.vectors = 19});
                }
                ++tried;
            }
        }
        QCOMPARE_GT(tried, 0);
    }

    void aHugeRowIsRight_data() {
        QTest::addColumn<int>("unused");
        for (const char* name : {"coo", "csr", "hyb", "bsr:2", "packed"}) {
            QTest::newRow(name) << 0;
        }
    }

    /// The error of a long sum grows with the root of its length.
    void aHugeRowIsRight() {
        for (const Index vectors : {1, 9}) {
            checkKernels(generate("gen:arrow:50000"), {.vectors = vectors}, std::sqrt(50000));
        }
    }

    void paddingDoesNotSpreadANanOrAnInfinity_data() { addStorageRows(); }

    void paddingDoesNotSpreadANanOrAnInfinity() {
        const Dense half = randomDense(50, 50, 0.05, scalar().complex, 1);
        const Dense a = half + half.transpose();
        const Matrix matrix = sparse(a, scalar().complex);
        for (const ProductSettings& settings :
             std::vector<ProductSettings>{{}, {Operation::transpose}, {.vectors = 2}}) {
            Dense x = Dense::Ones(50, settings.vectors);
            x.row(0).setConstant(std::numeric_limits<double>::quiet_NaN());
            x.row(49).setConstant(std::numeric_limits<double>::infinity());
            const Dense y = dense(
                multiply(engine(), matrix,
                         {settings, storageFor(matrix), {}, sparse(x, false), {device(), scalar().precision}})
                    .y);
            for (Index i = 0; i < 50; ++i) {
                QCOMPARE(is_finite(y(i, settings.vectors - 1)), a(i, 0) == 0.0 && a(i, 49) == 0.0);
            }
        }
    }

    void theCheckSeesAnErrorInASmallRow() {
        const Matrix a = sparse(Dense{{1e12, 0}, {0, 1}}, scalar().complex);
        const ProductCheck check(a, {}, Vector(Buffer<double>{1, 2}));
        QVERIFY(check.judge(Vector(Buffer<double>{1e12, 2}), scalar().precision).correct);
        QVERIFY(!check.judge(Vector(Buffer<double>{1e12, 2.001}), scalar().precision).correct);
        QVERIFY(!check.judge(Vector(Buffer<double>{1e12, std::nan("")}), scalar().precision).correct);
    }

    void multiplyTakesVectorsAndRefusesWhatItCannotDo() {
        const Dense a = randomDense(6, 4, 0.7, scalar().complex, 2);
        const Dense x = randomDense(6, 3, 1, true, 3);
        MultiplyRequest request{{Operation::adjoint}, {Format::bsr, 2, 2}};
        request.x = sparse(x, true);
        request.execution = {device(), scalar().precision};
        const auto run = [&] { return multiply(engine(), sparse(a, scalar().complex), request); };
        QCOMPARE_LE(difference(dense(run().y), a.adjoint() * x), 10 * epsilon());
        request.settings = {};
        VERIFY_CONTAINS(faultOf(run), "they have 6 values, and the product needs 4");
        request.x = sparse(Dense::Constant(4, 1, std::numeric_limits<double>::infinity()), false);
        request.kernel = "bsrmv";
        VERIFY_CONTAINS(faultOf(run), device() == Device::gpu ? "may spread" : "The choices are own.");
        request.settings.rows = IndexSet::between(0, 7);
        VERIFY_CONTAINS(faultOf(run), "Row 7 cannot be selected");
    }
};

const bool productRegistered = registerSuite<ProductTest>("product", OnEachDevice);

} // namespace sparsescope::test

#include "product_test.moc"
