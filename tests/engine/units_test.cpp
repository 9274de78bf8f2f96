#include "engine/api/solve.hpp"
#include "engine/core/random.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/systems.hpp"

namespace sparsescope::test {

/// Rows and unknowns in any units: nothing says "solved" of a wrong x, and the default finds the right one.
class UnitsTest : public Suite {
    Q_OBJECT

    static constexpr int side = 8;
    static constexpr int size = side * side;

    struct Problem {
        Dense a;
        Column b;
        std::optional<Column> x{}; ///< Unset if there is no solution.
    };

    static Column nearOne(Eigen::Index length, unsigned seed) {
        return Column::NullaryExpr(length, [seed](Eigen::Index i) { return 1 + uniform(seed, i); });
    }

    static Problem solvable(const Dense& a, unsigned seed) {
        const Column x = nearOne(a.cols(), seed);
        return {a, a * x, x};
    }

    static Dense sideBySide(const Dense& first, const Dense& second) {
        Dense a = Dense::Zero(first.rows() + second.rows(), first.cols() + second.cols());
        a.topLeftCorner(first.rows(), first.cols()) = first;
        a.bottomRightCorner(second.rows(), second.cols()) = second;
        return a;
    }

    /// The first line of the grid is held at 400 by a penalty, and the rest is heated.
    static Problem penalised() {
        Dense a = neumannGrid(side);
        const int rest = size - side;
        Column x = Column::Constant(size, 400);
        Column b = Column::Constant(size, 30);
        x.tail(rest) = solveByLu(a.bottomRightCorner(rest, rest),
                                 b.tail(rest) - a.bottomLeftCorner(rest, side) * x.head(side));
        a.diagonal().head(side).array() += 1e16;
        b.head(side).array() += 400e16;
        return {a, b, x};
    }

    static Problem problemFor(const QString& name, unsigned seed) {
        if (name == u"grid") {
            return solvable(groundedGrid(side), seed);
        }
        if (name == u"unsymmetric" || name == u"complex") {
            return solvable(randomDominant(size, name == u"complex", seed), seed);
        }
        if (name == u"two bodies") {
            return solvable(sideBySide(groundedGrid(6), groundedGrid(6)), seed);
        }
        if (name == u"saddle point") {
            Dense a = sideBySide(groundedGrid(side), Dense::Zero(side, side));
            for (int k = 0; k < side; ++k) {
                a(size + k, 7 * k) = a(7 * k, size + k) = 1;
                a(size + k, 7 * k + 3) = a(7 * k + 3, size + k) = -1;
            }
            return solvable(a, seed);
        }
        if (name == u"penalty") {
            return penalised();
        }
        if (name == u"loose part") {
            const Problem body = penalised();
            Column b = Column::Constant(size + 9, 30);
            b.head(size) = body.b;
            return {sideBySide(body.a, neumannGrid(3)), b};
        }
        const Dense a = name == u"Neumann" ? neumannGrid(side) : freeTruss(6);
        return {a, nearOne(a.rows(), seed)};
    }

    /// Powers of ten: one for each index, one for each half, or one for each of three interleaved fields.
    static Eigen::VectorXd unitsFor(Eigen::Index length, unsigned seed, int decades) {
        return Eigen::VectorXd::NullaryExpr(length, [=](Eigen::Index i) {
            const Eigen::Index group = seed % 3 == 0 ? i : seed % 3 == 1 ? 2 * i / length : i % 3;
            return std::pow(10.0, std::round(decades * (2 * uniform(seed + 100, group) - 1)));
        });
    }

    static std::vector<SolverType> solvers() {
        std::vector<SolverType> all;
        for (const Choice<Method>& method : methods()) {
            if (method.id->petsc_only || method.id == method::triangular) {
                continue;
            }
            all.push_back({method.id});
            if (method.id != method::automatic && takes_preconditioner(method.id)) {
                all.push_back({method.id, precond::none});
                all.push_back({method.id, precond::jacobi});
            }
        }
        return all;
    }

    /// What is wrong with the answer; empty if nothing is.
    static std::string faultIn(const SolveResult& result, const Problem& problem,
                               const Eigen::VectorXd& units, bool mustSolve) {
        if (!problem.x) {
            return result.status == Status::solved ? "solved, but there is no solution" : "";
        }
        if (result.status != Status::solved) {
            return mustSolve ? "not solved: " + result.why_not_solved : "";
        }
        const Column error = dense(result.solution) - problem.x->cwiseQuotient(units);
        const double natural =
            error.cwiseProduct(units).cwiseAbs().maxCoeff() / problem.x->cwiseAbs().maxCoeff();
        const double asGiven =
            error.cwiseAbs().maxCoeff() / problem.x->cwiseQuotient(units).cwiseAbs().maxCoeff();
        if (natural > 1e-4) {
            return fmt::format("solved, with an error of {:.1e}", natural);
        }
        return asGiven > std::pow(10.0, -result.correct_digits.value_or(0))
                   ? fmt::format("{} digits claimed, with an error of {:.1e}", *result.correct_digits,
                                 asGiven)
                   : "";
    }

    void tryAllMethods(const Problem& problem, const Eigen::VectorXd& rows, const Eigen::VectorXd& columns,
                       const std::string& label, std::string& faults) const {
        const bool complex = !problem.a.imag().isZero();
        const Matrix a = sparse(rows.asDiagonal() * problem.a * columns.asDiagonal(), complex);
        SolveRequest request;
        request.max_iterations = 300;
        request.rhs = {toVector(rows.asDiagonal() * problem.b, complex)};
        for (const SolverType solver : solvers()) {
            for (const Precision precision : {Precision::float64, Precision::float32}) {
                request.solver = solver;
                request.execution = {device(), precision};
                const bool isDefault = solver == SolverType{} && precision == Precision::float64;
                std::string fault;
                try {
                    fault = faultIn(solve(engine(), a, request), problem, columns, isDefault);
                } catch (const InputError& error) { // The method or the precision does not suit the matrix.
                    fault = isDefault ? error.what() : "";
                }
                faults += fault.empty() ? ""
                                        : fmt::format("{}, {}, {}: {}\n", label, solver.title(),
                                                      ScalarType{precision, complex}.name(), fault);
            }
        }
    }

private slots:
    void aWrongXIsNeverSolved_data() {
        QTest::addColumn<QString>("name");
        for (const char* name : {"grid", "unsymmetric", "complex", "two bodies", "saddle point", "penalty",
                                 "loose part", "Neumann", "free truss"}) {
            QTest::newRow(name) << QString(name);
        }
    }

    void aWrongXIsNeverSolved() {
        QFETCH(const QString, name);
        std::string faults;
        const auto seeds =
            static_cast<unsigned>(std::max(6, qEnvironmentVariableIntValue("SPARSESCOPE_SEEDS")));
        for (unsigned seed = 0; seed < seeds; ++seed) {
            const Problem problem = problemFor(name, seed);
            const Eigen::Index length = problem.b.size();
            const int decades = seed % 6 < 3 ? 8 : 4;
            const Eigen::VectorXd some = unitsFor(length, seed, decades);
            const Eigen::VectorXd others = unitsFor(length, seed + 3000, decades);
            const Eigen::VectorXd ones = Eigen::VectorXd::Ones(length);
            tryAllMethods(problem, some, ones, fmt::format("seed {}, rows", seed), faults);
            tryAllMethods(problem, ones, some, fmt::format("seed {}, columns", seed), faults);
            tryAllMethods(problem, some, some, fmt::format("seed {}, alike", seed), faults);
            tryAllMethods(problem, some, others, fmt::format("seed {}, both", seed), faults);
        }
        QVERIFY2(faults.empty(), faults.c_str());
    }

    // Large enough for the GPU to take the verdict's pass over the matrix.
    void theVerdictIsTheSameOnAnyDevice() {
        const Matrix a = generate("gen:grid7:56");
        for (const bool complex : {false, true}) {
            const Vector b = toVector(randomDense(a.rows(), 1, 1, complex, 5), complex);
            const SolveResult result =
                solve(engine(), a,
                      {.solver = {method::cg}, .tolerance = 1e-5, .rhs = {b}, .execution = {device()}});
            const Verdict onHost = judge(a, result.solution, b);
            QCOMPARE(result.status, Status::solved);
            QCOMPARE_LE(std::abs(result.relative_residual / onHost.relative_residual - 1), 1e-6);
            QCOMPARE_LE(std::abs(result.scaled_residual / onHost.scaled_residual - 1), 1e-6);
            QCOMPARE(result.correct_digits.has_value(), onHost.error_bound.has_value());
        }
    }

    void theVerdictIsTheSameInAnyUnitsOfTheRows() {
        const Problem problem = problemFor("two bodies", 1);
        const Column x = *problem.x + 1e-6 * nearOne(problem.b.size(), 2);
        const auto scaledResidual = [&](const Eigen::VectorXd& rows) {
            return judge(sparse(rows.asDiagonal() * problem.a, false), toVector(x, false),
                         toVector(rows.asDiagonal() * problem.b, false))
                .scaled_residual;
        };
        const Eigen::VectorXd perSize = problem.a.cwiseAbs().rowwise().sum().cwiseInverse();
        const double expected = (perSize.asDiagonal() * (problem.b - problem.a * x)).norm() /
                                (perSize.asDiagonal() * problem.b).norm();
        for (unsigned seed = 0; seed < 6; ++seed) {
            QCOMPARE_LE(std::abs(scaledResidual(unitsFor(x.size(), seed, 100)) / expected - 1), 1e-6);
        }
    }
};

const bool unitsRegistered = registerSuite<UnitsTest>("units", OnEachDevice);

} // namespace sparsescope::test

#include "units_test.moc"
