#include "engine/io/generators/generators.hpp"
#include "engine/operations/factor.hpp"
#include "engine/operations/solve.hpp"
#include "engine/storage/formats.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

/// The methods themselves: their answers, and each iteration against dense textbook code.
class KrylovTest : public Suite {
    Q_OBJECT

    static constexpr int size = 120;
    static constexpr int traced = 6;

    static void addRecipeRows() {
        QTest::addColumn<Recipe>("recipe");
        for (const Method method : {Method::cg, Method::bicgstab, Method::gmres}) {
            for (const Choice<Preconditioner>& preconditioner : preconditioners().subspan(1)) {
                const Recipe recipe{method, preconditioner.id};
                QTest::newRow(recipe.title().c_str()) << recipe;
            }
        }
    }

    static Dense matrixFor(Recipe recipe) {
        const bool hermitian = recipe.method == Method::cg || recipe.preconditioner == Preconditioner::ic0;
        return (hermitian ? randomPositiveDefinite : randomDominant)(size, scalar().complex, 1);
    }

    static Column rhs() { return randomDense(size, 1, 1, scalar().complex, 2); }

    [[nodiscard]] SolveRequest request(Recipe recipe) const {
        return {.recipe = recipe,
                .rhs = toVector(rhs(), scalar().complex),
                .execution = {device(), scalar().precision}};
    }

    /// The preconditioner as a matrix. The factors are checked by their own suite.
    static Dense preconditionerOf(const Dense& a, Preconditioner kind) {
        if (kind == Preconditioner::none || kind == Preconditioner::jacobi) {
            return kind == Preconditioner::none ? Dense::Identity(size, size)
                                                : Dense(a.diagonal().asDiagonal());
        }
        const auto factors = factor(engine(), sparse(a, true), {{kind}, {Device::cpu}}).factors;
        const Dense lower = dense(factors.at(0).matrix);
        return lower * (factors.size() == 2 ? dense(factors[1].matrix) : lower.adjoint());
    }

    static double cgResidual(const Dense& a, const Dense& inverse, const Column& b, int iterations) {
        Column r = b;
        Column p = inverse * r;
        for (int k = 0; k < iterations; ++k) {
            const Complex rho = r.dot(inverse * r);
            r -= rho / p.dot(a * p) * (a * p);
            p = inverse * r + r.dot(inverse * r) / rho * p;
        }
        return r.norm() / b.norm();
    }

    static double bicgstabResidual(const Dense& a, const Column& b, int iterations) {
        Column r = b;
        Column p = b;
        for (int k = 0; k < iterations; ++k) {
            const Column v = a * p;
            const Complex rho = b.dot(r);
            const Complex alpha = rho / b.dot(v);
            const Column s = r - alpha * v;
            const Column t = a * s;
            const Complex omega = t.dot(s) / t.dot(t);
            r = s - omega * t;
            p = r + b.dot(r) / rho * alpha / omega * (p - omega * v);
        }
        return r.norm() / b.norm();
    }

    static std::vector<double> textbookHistory(const Dense& a, Recipe recipe) {
        const Dense inverse = inverseByLu(preconditionerOf(a, recipe.preconditioner));
        const Dense preconditioned = a * inverse;
        std::vector<double> history;
        for (int k = 0; k <= traced; ++k) {
            if (recipe.method == Method::cg) {
                history.push_back(cgResidual(a, inverse, rhs(), k));
            } else {
                history.push_back((recipe.method == Method::gmres ? leastKrylovResidual : bicgstabResidual)(
                    preconditioned, rhs(), k));
            }
        }
        return history;
    }

private slots:
    void initTestCase_data() { addScalarRows(); }

    void answerMatchesDenseLu_data() { addRecipeRows(); }

    void answerMatchesDenseLu() {
        QFETCH(const Recipe, recipe);
        const Dense a = matrixFor(recipe);
        SolveRequest settings = request(recipe);
        settings.restart = 7;
        settings.tolerance = 1e-10;
        const SolveResult result = solve(engine(), sparse(a, scalar().complex), settings);
        QCOMPARE(result.status, Status::solved);
        QCOMPARE(result.run.device.gpu, device() == Device::gpu);
        QCOMPARE(result.run.scalar.name(), scalar().name());
        QCOMPARE(std::ssize(result.history), result.iterations + 1);
        QCOMPARE(result.restarts > 0, scalar().precision == Precision::float32);

        const Column x = dense(result.solution);
        const double residual = (rhs() - a * x).norm() / rhs().norm();
        QCOMPARE_LE(difference(x, solveByLu(a, rhs())), 1e-8);
        QCOMPARE_LE(residual, 1e-10);
        QCOMPARE_LE(std::abs(result.relative_residual - residual), 1e-14);
    }

    void iterationsMatchTheTextbook_data() { addRecipeRows(); }

    void iterationsMatchTheTextbook() {
        QFETCH(const Recipe, recipe);
        const Dense a = matrixFor(recipe);
        const std::vector<double> expected = textbookHistory(a, recipe);
        const int count = recipe.preconditioner == Preconditioner::none ? traced : 2;
        // BiCGStab divides by inner products that nearly cancel. A wrong formula would be off by about 1.
        const double rounding = (recipe.method == Method::bicgstab ? 10000 : 2000) * epsilon();
        SolveRequest settings = request(recipe);
        settings.max_iterations = count;
        const SolveResult result = solve(engine(), sparse(a, scalar().complex), settings);
        QCOMPARE(result.status, Status::not_converged);
        QCOMPARE(result.iterations, count);
        for (int k = 0; k <= count; ++k) {
            QCOMPARE_LE(std::abs(result.history.at(k) - expected[k]), rounding);
        }
        // So x has taken the last step too.
        QCOMPARE_LE(std::abs(result.relative_residual - expected[count]), rounding);
    }

    void anyStorageServesForTheProducts() {
        const Recipe recipe{Method::gmres, Preconditioner::jacobi};
        const Dense a = matrixFor(recipe);
        const Column expected = solveByLu(a, rhs());
        for (const char* name : {"coo", "csr", "csc", "ell", "sell", "sellcs:8:16", "hyb:1", "dia", "packed",
                                 "dense", "bsr:7x2"}) {
            SolveRequest settings = request(recipe);
            settings.storage = parse_storage(name);
            settings.restart = 3;
            const SolveResult result = solve(engine(), sparse(a, scalar().complex), settings);
            QCOMPARE(result.storage, settings.storage);
            QCOMPARE_LE(difference(dense(result.solution), expected), 1e-6);
        }
    }

    // Large and slow enough for many thread blocks, and for steps to be replayed from a graph.
    void longRunsAreRightAndRepeatBitForBit_data() { addRecipeRows(); }

    void longRunsAreRightAndRepeatBitForBit() {
        QFETCH(const Recipe, recipe);
        const Matrix a = generate("gen:grid5:70");
        const Column expected = randomDense(a.rows(), 1, 1, scalar().complex, 3);
        SolveRequest settings = request(recipe);
        settings.rhs = reference_product(a, toVector(expected, scalar().complex));
        settings.restart = 5;
        settings.tolerance = 1e-11;
        for (const std::optional<Storage> storage :
             {std::optional<Storage>(), std::optional(Storage{}), std::optional(Storage{Format::packed})}) {
            settings.storage = storage;
            const SolveResult first = solve(engine(), a, settings);
            QCOMPARE(first.status, Status::solved);
            QCOMPARE_LE(difference(dense(first.solution), expected), 1e-8);
            const SolveResult second = solve(engine(), a, settings);
            QVERIFY(second.history == first.history);
            QVERIFY(dense(second.solution) == dense(first.solution));
        }
    }

    void anExactAnswerAtOnceIsNoBreakdown_data() { addRecipeRows(); }

    void anExactAnswerAtOnceIsNoBreakdown() {
        QFETCH(const Recipe, recipe);
        SolveRequest settings = request(recipe);
        settings.rhs.reset();
        for (const int rows : {1, 4}) {
            const SolveResult result =
                solve(engine(), sparse(4 * Dense::Identity(rows, rows), scalar().complex), settings);
            QCOMPARE(result.status, Status::solved);
            QCOMPARE(result.iterations, 1);
            QVERIFY(dense(result.solution).isOnes());
        }
    }
};

const bool registered = registerSuite<KrylovTest>("krylov", OnEachDevice);

} // namespace sparsescope::test

#include "krylov_test.moc"
