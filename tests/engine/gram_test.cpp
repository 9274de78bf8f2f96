#include "engine/api/gram.hpp"
#include "engine/api/row.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

/// A matrix's products with itself.
class GramTest : public Suite {
    Q_OBJECT

private slots:
    void initTestCase_data() { addScalarRows(); }

    void gramMatrix() {
        const Dense a = randomDense(30, 17, 0.3, scalar().complex, 1);
        for (const bool unconjugated : {false, true}) {
            const GramResult result = gram_matrix(engine(), sparse(a, scalar().complex),
                                                  {unconjugated, {device(), scalar().precision}});
            QCOMPARE(result.status, Status::multiplied);
            QCOMPARE_LE(difference(dense(result.gram),
                                   (unconjugated ? Dense(a.transpose()) : Dense(a.adjoint())) * a),
                        10 * epsilon());
        }
    }

    void aRowAndThoseLikeIt() {
        Dense a = randomDense(40, 900, 0.4, scalar().complex, 1);
        a.row(31) = (scalar().complex ? Complex(0, 3) : -3.0) * a.row(7);
        a.row(2).setZero();
        const auto inspect = [&](Index row) {
            return inspect_row(engine(), sparse(a, scalar().complex),
                               {row, 4, {device(), scalar().precision}});
        };
        const RowResult result = inspect(7);
        QCOMPARE(result.run.device.gpu, device() == Device::gpu);
        QCOMPARE_LE(difference(dense(result.values), a.row(7).transpose()), epsilon());
        QVERIFY(result.similar.size() == 4 && result.similar[0].row == 31);
        for (const auto& [row, cosine] : result.similar) {
            QCOMPARE_LE(std::abs(cosine - std::abs(a.row(row).normalized().dot(a.row(7).normalized()))),
                        30 * epsilon());
        }
        QVERIFY(inspect(2).similar.empty());
        VERIFY_CONTAINS(faultOf([&] { return inspect(40); }), "There is no row 41");
    }
};

const bool gramRegistered = registerSuite<GramTest>("gram", OnEachDevice);

} // namespace sparsescope::test

#include "gram_test.moc"
