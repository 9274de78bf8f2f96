#include "engine/api/factor.hpp"
#include "engine/api/solve.hpp"
#include "engine/core/abandon.hpp"
#include "engine/core/triplets.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/dense.hpp"
#include "tests/support/suite.hpp"

#include <future>

namespace sparsescope::test {

/// The automatic choice of a method, and what it does with factors: keeping, refusing and cancelling them.
class AutomaticTest : public Suite {
    Q_OBJECT

    [[nodiscard]] SolveResult solved(const Matrix& a, SolveRequest request = {},
                                     const Monitor& monitor = {}) const {
        request.execution.device = device();
        return solve(engine(), a, request, monitor);
    }

    static Matrix real(const Dense& a) { return sparse(a, false); }
    static Columns values(std::initializer_list<double> list) { return {Vector(Buffer<double>(list))}; }

    /// Without cuDSS, a GPU takes the dense form of a method.
    static std::string familyOf(const SolverType& solver) {
        const std::string_view name = solver.method->name;
        return std::string(name.substr(name.starts_with("dense-") ? 6 : 0));
    }

private slots:
    void choosesFromTheMatrixAndSaysWhy_data() {
        QTest::addColumn<QString>("family");
        QTest::addColumn<QString>("why");
        QTest::newRow("gen:grid5:20") << "cholesky" << "symmetric with a dominant diagonal";
        QTest::newRow("gen:convdiff:20") << "lu" << "unsymmetric";
        QTest::newRow("gen:helmholtz:20") << "lu" << "complex symmetric";
        QTest::newRow("gen:banded:64:40") << "cholesky" << "nearly full";
        QTest::newRow("gen:grid7:50") << "cg" << "multigrid should be quicker";
        QTest::newRow("gen:random:100000") << "gmres" << "iterating should be quicker";
    }

    void choosesFromTheMatrixAndSaysWhy() {
        QFETCH(const QString, family);
        QFETCH(const QString, why);
        const SolveResult result = solved(generate(QTest::currentDataTag()));
        QCOMPARE(result.status, Status::solved);
        QCOMPARE(result.tried.size(), 1);
        QCOMPARE(familyOf(result.solver), family.toStdString());
        VERIFY_CONTAINS(result.why, why.toStdString());
        QCOMPARE_LE(difference(dense(result.solution), Column::Ones(result.solution.size())), 1e-5);
    }

    void movesOnAndSaysSo() {
        const SolveResult result = solved(real(Dense{{1, 3}, {3, 2}}), {.rhs = values({1, 0})});
        QCOMPARE(result.status, Status::solved);
        QCOMPARE(result.tried.size(), 2);
        QCOMPARE(result.tried[0].status, Status::breakdown);
        VERIFY_CONTAINS(result.run.notes.at(0), "Cholesky. The matrix is not positive definite");
    }

    void aSlowIterationMakesWayForAFactor() {
        const SolveResult result =
            solved(generate("gen:helmholtz:400:60"),
                   {.max_iterations = 100'000, .rhs = Columns(30, Vector(Buffer<double>(160'000, 1.0)))});
        QCOMPARE(result.status, Status::solved);
        QCOMPARE(result.solver.method, method::lu);

        Facts facts{.rows = 1'000'000, .cols = 1'000'000, .nnz = 5'000'000};
        CostModel costs(facts, {.free_bytes = Count{1} << 40,
                                .forecast = [] { return FactorForecast{50'000'000, 1e10}; }});
        const auto history = [](double rate) {
            std::vector<Step> steps(256);
            for (std::size_t k = 1; k < steps.size(); ++k) {
                steps[k].residual = steps[k - 1].residual * rate;
            }
            return steps;
        };
        QVERIFY(costs.should_give_up(history(0.999), 1e-8));
        QVERIFY(!costs.should_give_up(history(0.935), 1e-8));
        CostModel cramped(
            facts, {.free_bytes = 1 << 20, .forecast = [] { return FactorForecast{50'000'000, 1e10}; }});
        QVERIFY(!cramped.should_give_up(history(1), 1e-8));
    }

    void theCostsAreThoseOfTheMachine() {
        const Facts facts{.rows = 1'000'000, .cols = 1'000'000, .nnz = 7'000'000};
        const Resources h100{.gpu = true,
                             .sparse_factors_on_gpu = true,
                             .free_bytes = Count{1} << 40,
                             .forecast = [] { return FactorForecast{500'000'000, 1e13}; }};
        Resources geforce = h100;
        geforce.gpu_speed = {1e12, 64e12, 1e12};
        Resources single = geforce;
        single.precision = Precision::float32;
        Resources smallHost = h100;
        smallHost.free_host_bytes = 1 << 28;
        QVERIFY(CostModel(facts, h100).can_factor_within(10));
        QVERIFY(!CostModel(facts, geforce).can_factor_within(10));
        QVERIFY(CostModel(facts, single).can_factor_within(10));
        QVERIFY(!CostModel(facts, smallHost).can_factor_within(1e9));
    }

    void onlyModesOfAMiddlingSolidNeedTheForecastOfAFactor() {
        int forecasts = 0;
        const auto factors = [&](Index rows, bool gpu) {
            Facts facts{.rows = rows, .cols = rows, .nnz = 43 * rows};
            facts.lower_bandwidth = rows / 10;
            const auto forecast = [&] {
                ++forecasts;
                return FactorForecast{Count{300} * rows, 1e5 * rows};
            };
            return CostModel(facts, {.gpu = gpu,
                                     .sparse_factors_on_gpu = gpu,
                                     .free_bytes = Count{1} << 40,
                                     .right_hand_sides = 25,
                                     .forecast = forecast})
                .is_factoring_worth_it_for_modes();
        };
        QVERIFY(factors(10'000, true) && !factors(1'800'000, true) && forecasts == 0);
        QVERIFY(factors(100'000, true) && factors(1'800'000, false));
    }

    void aSquareSystemWithoutASolutionIsSingular() {
        const SolveResult result = solved(real(Dense{{1, 2}, {2, 4}}), {.rhs = values({1, 0})});
        QCOMPARE(result.status, Status::singular);
        VERIFY_CONTAINS(result.run.notes.back(), "rank 1 of 2");
        QCOMPARE_LE(difference(dense(result.solution), Column({{0.04, 0.08}})), 1e-14);
        QCOMPARE(solved(real(Dense{{1, 2}, {2, 4}}), {.rhs = values({1, 2})}).status, Status::solved);
        QCOMPARE(solved(real(Dense::Zero(2, 2)), {.rhs = values({1, 1})}).status, Status::singular);
    }

    // The Laplacian of a cycle. Its null space and its cokernel are the constants.
    void aLargeNeumannProblemIsSingularToo() {
        constexpr Index size = 5000;
        Triplets<double> cycle{size, size};
        Buffer<double> b(size);
        for (Index i = 0; i < size; ++i) {
            cycle.add(i, i, 2);
            cycle.add(i, (i + 1) % size, -1);
            cycle.add((i + 1) % size, i, -1);
            b[i] = i % 2 == 0 ? 5 : -3; // 1 + 4 (-1)^i, and the second term is A times (-1)^i.
        }
        const Matrix a = assemble(cycle);
        const Column expected =
            Column::NullaryExpr(size, [](Eigen::Index i) { return i % 2 == 0 ? 1.0 : -1.0; });
        const SolveResult result = solved(a, {.rhs = {Vector(b)}});
        QCOMPARE(result.status, Status::singular);
        VERIFY_CONTAINS(result.run.notes.back(), "rank 4,999 of 5,000");
        cycle.cols = size + 1; // Wide, so that it is the transpose that is factored.
        for (const Matrix& shape : {a, assemble(cycle)}) {
            const SolveResult best = solved(shape, {.solver = {method::qr}, .rhs = {Vector(b)}});
            QCOMPARE(best.status, Status::least_squares);
            QCOMPARE_LE(difference(dense(best.solution).head(size), expected),
                        1e-3); // The condition is 2.5e6.
        }
    }

    void singlePrecisionMakesWayForDouble() {
        const SolveResult result =
            solved(real(Dense{{1, 1}, {0.5, 0.5 + 0x1p-30}}),
                   {.rhs = values({1, 0}), .execution = {.precision = Precision::float32}});
        QCOMPARE(result.status, Status::solved);
        QCOMPARE(familyOf(result.solver), "lu");
        QCOMPARE(result.run.scalar.precision, Precision::float64);
    }

    void aRectangularSystemGetsTheBestX() {
        const SolveResult tall = solved(real(Dense::Ones(3, 1)), {.rhs = values({1, 2, 6})});
        QCOMPARE(tall.status, Status::least_squares);
        QCOMPARE_LE(std::abs(tall.solution[0] - 3.0), 1e-14);
        QCOMPARE(solved(real(Dense::Zero(3, 2)), {.rhs = values({1, 2, 6})}).status, Status::least_squares);
        QCOMPARE(solved(real(Dense(3, 0)), {.rhs = values({1, 2, 6})}).status, Status::least_squares);
        QCOMPARE(solved(real(Dense(0, 2))).solution.size(), 2);
    }

    void oneBadRightHandSideAmongGoodOnesShows() {
        const SolveResult result = solved(real(Dense{{1, 2}, {2, 4}}),
                                          {.rhs = {values({1, 2})[0], values({1, 0})[0], values({0, 0})[0]}});
        QCOMPARE(result.status, Status::singular);
        QVERIFY(result.answers[0].status == Status::solved && result.answers[2].status == Status::solved);
    }

    void aFactorServesFurtherRightHandSides() {
        const Matrix a = generate("gen:grid7:25");
        QCOMPARE(factor(engine(), a, {.execution = {device()}}).status, Status::factored);
        const bool keptWhereSolvesGo = engine().backend(device()).direct().why_not(method::cholesky).empty();
        const SolveResult result =
            solved(a, {.solver = {keptWhereSolvesGo ? method::automatic : method::cholesky}});
        QCOMPARE(result.solver.method, method::cholesky);
        const Timings& timings = result.run.timings;
        QCOMPARE(timings.total(), timings[Phase::solve] + timings[Phase::verify]);
    }

    void aFactorThatWouldNotFitIsRefusedWithTheFigure() {
        const Matrix a = generate("gen:arrow:300000");
        const std::string dense =
            faultOf<MemoryError>([&] { return solved(a, {.solver = {method::dense_lu}}); });
        VERIFY_CONTAINS(dense, "Dense LU would need 1.31 TiB for a factor of 90,000,000,000 entries");
        VERIFY_CONTAINS(dense, "Use a sparse factorization, or");
        for (const Method method : {method::cholesky, method::qr}) {
            const SolveRequest request{
                .solver = {method}, .preprocessing = {Ordering::natural}, .execution = {Device::cpu}};
            const std::string sparse = faultOf<MemoryError>([&] { return solve(engine(), a, request); });
            VERIFY_CONTAINS(sparse, "45,000,150,000 entries");
            VERIFY_CONTAINS(sparse, "Use the automatic ordering, or an iterative method");
        }
    }

    void cancelDoesNotWaitForALibrary() {
        std::stop_source stop;
        std::promise<void> release;
        const auto stuck = [released = release.get_future().share()](const Monitor& relay) {
            relay.report("Stuck");
            released.wait();
            return 0;
        };
        const Monitor monitor{stop.get_token(), [&](std::string_view, double) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled, abandonable(monitor, stuck));
        release.set_value();
    }

    void aCancelledFactorizationLeavesTheEngineUsable() {
        std::stop_source stop;
        const Monitor monitor{stop.get_token(), [&](std::string_view stage, double) {
                                  return stage == "Ordering" && stop.request_stop();
                              }};
        const Matrix a = generate("gen:grid7:35");
        QCOMPARE(solved(a, {.solver = {method::cholesky}}, monitor).status, Status::cancelled);
        QCOMPARE(solved(a, {.solver = {method::cg}}).status, Status::solved);
        QCOMPARE(solved(a, {.solver = {method::cholesky}}).status, Status::solved);
    }
};

const bool automaticRegistered = registerSuite<AutomaticTest>("automatic", OnEachDevice);

} // namespace sparsescope::test

#include "automatic_test.moc"
