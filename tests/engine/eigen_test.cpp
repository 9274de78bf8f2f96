#include "engine/api/modes.hpp"
#include "engine/core/build_rows.hpp"
#include "engine/eigen/dense.hpp"
#include "engine/io/meshes.hpp"
#include "engine/model/model.hpp"
#include "tests/support/suite.hpp"
#include "tests/support/systems.hpp"

#include <numbers>
#include <numeric>

namespace sparsescope::test {

/// Modes on each device, and the readers of meshes. tests/scipy has the wider checks of both.
class EigenTest : public Suite {
    Q_OBJECT

    static constexpr int size = 150;

    /// A free chain, whose eigenvalues are 2 - 2 cos(k π / size).
    static Matrix chain() {
        Dense a = Dense::Zero(size, size);
        for (int i = 0; i + 1 < size; ++i) {
            a.block(i, i, 2, 2) += (Dense(2, 2) << 1, -1, -1, 1).finished();
        }
        return sparse(a, false);
    }

    /// Each operation that LOBPCG asks of a device, beside Eigen's. The preconditioner is Jacobi's.
    template <class T>
    static void checkBlocks(const Dense& a, BlockAlgebra<T>& device) {
        using Host = eigen::Dense<T>;
        const auto typed = [](const Dense& values) -> typename Host::Block {
            return values.unaryExpr([](Complex value) { return scalar_cast<T>(value); });
        };
        const Array<T> memory = device.zeros(12 * size);
        const auto block = [&](Index first, Index count) {
            return VectorBlock<T>{memory.data(), size, 12}.middle_cols(first, count);
        };
        const Eigen::VectorXd scales = Eigen::VectorXd::LinSpaced(size, 1, 2);
        const Array<double> there = device.upload(Buffer<double>(scales.begin(), scales.end()));
        device.draw(there.data(), block(0, 12));
        Dense all = scales.cwiseSqrt().asDiagonal() * eigen::Dense<Complex>::random(size, 12, 1);
        const Dense turn = randomDense(8, 4, 1, is_complex<T>, 2);
        device.combine(block(4, 8), Host::vectors(typed(turn)), 0, block(0, 4));
        all.leftCols(4) = all.rightCols(8) * turn;

        for (const Index count : {1, 3}) {
            typename Host::Block product(4, count);
            device.inner(block(0, 4), block(4, count), Host::vectors(product));
            QCOMPARE_LE(difference(product.template cast<Complex>(),
                                   all.leftCols(4).adjoint() * all.middleCols(4, count)),
                        1e-13);
            const Dense mixture = randomDense(4, count, 1, is_complex<T>, 3);
            device.combine(block(0, 4), Host::vectors(typed(mixture)), 1, block(4, count));
            all.middleCols(4, count) += all.leftCols(4) * mixture;
        }
        device.product_with(sparse(a, is_complex<T>))(block(0, 3), block(7, 3));
        all.middleCols(7, 3) = a * all.leftCols(3);

        const std::array massWeights{3.0, 8.0};
        const std::array values{0.5, -2.0};
        const std::vector<ResidualNorms> norms =
            device.find_residuals({block(0, 2), block(7, 2), block(2, 2), values, there.data(), there.data(),
                                   massWeights, block(10, 2)});
        for (int k = 0; k < 2; ++k) {
            all.col(10 + k) = all.col(7 + k) - values[k] * all.col(2 + k);
            const Eigen::VectorXd weights = ((1 + massWeights[k]) * scales).cwiseSqrt().cwiseInverse();
            QCOMPARE(norms.at(k).energy, scales.dot(all.col(k).cwiseAbs2()));
            QCOMPARE(norms.at(k).residual, (weights.asDiagonal() * all.col(10 + k)).norm());
            QCOMPARE(norms.at(k).inertia, (weights.asDiagonal() * all.col(2 + k)).norm());
        }
        device.precondition(there.data(), block(11, 1).values, there.data(), block(0, 1).values);
        all.col(0) = scales.cwiseAbs2().asDiagonal() * all.col(11).cwiseQuotient(a.diagonal());

        const Buffer<T> end = device.download(memory);
        const Eigen::Map<const typename Host::Block> found(end.data(), size, 11);
        QCOMPARE_LE(difference(found.template cast<Complex>(), all.leftCols(11)), 1e-13);
    }

private slots:
    void blocksOfVectorsMatchDenseAlgebra() {
        for (const bool complex : {false, true}) {
            const Dense a = randomDominant(size, complex, 1);
            Timings timings;
            engine().backend(device()).iterative().with_preconditioner(
                sparse(a, complex), {precond::jacobi}, timings, {}, [&](const Preconditioning& jacobi) {
                    complex ? checkBlocks(a, *std::get<BlockAlgebra<Complex>*>(jacobi.blocks))
                            : checkBlocks(a, *std::get<BlockAlgebra<double>*>(jacobi.blocks));
                });
        }
    }

    void aFreeChainHasItsClosedForm() {
        const std::array<std::pair<ModesRequest, int>, 4> cases{
            {{{.count = 5}, 0},
             {{.count = 5, .method = ModeMethod::lobpcg}, 0},
             {{.count = 5, .which = WhichModes::highest}, size - 5},
             {{.count = 5, .near = 2.0}, size / 2 - 2}}};
        for (auto [request, number] : cases) {
            request.execution.device = device();
            const ModesResult result = find_modes(engine(), chain(), request);
            QVERIFY(result.complete && result.modes.size() == 5);
            const bool factors_there = engine().backend(device()).direct().why_not(method::cholesky).empty();
            QCOMPARE(result.run.device.gpu,
                     device() == Device::gpu && (factors_there || request.method == ModeMethod::lobpcg));
            for (const Mode& mode : result.modes) {
                QCOMPARE_LE(std::abs(mode.value - 2.0 + 2 * std::cos(std::numbers::pi * number++ / size)),
                            1e-12);
            }
        }
    }

    void aHugeEigenvalueDoesNotExcuseAWrongShape() {
        Buffer<double> masses(size, 1.0);
        masses.back() = 1e-30;
        Buffer<double> last(size, 0.0);
        last.back() = 1;
        Buffer<double> ramp(size);
        std::iota(ramp.begin(), ramp.end(), 0.0);
        ramp.back() = size - 2; // The light row is then in balance.
        Modes modes{{0.01, Vector(std::move(ramp))}, {1e30, Vector(std::move(last))}};
        Pencil(chain(), diagonal_matrix(Vector(std::move(masses))), true, false).judge(modes);
        QCOMPARE_GT(modes[0].residual, 0.5);
        QVERIFY(!modes[0].meets(1e-8));
    }

    void aStopCancelsTheSearch() {
        const std::stop_source stop;
        const Monitor monitor{.stop = stop.get_token(),
                              .on_steps = [&](int, std::span<const Step>) { stop.request_stop(); }};
        QVERIFY_THROWS_EXCEPTION(Cancelled,
                                 find_modes(engine(), chain(), {.execution = {device()}}, monitor));
    }

    void aMeshThatIsCutShortIsReadWholeOrRefused() {
        const Model line = Model::of(chain(), lay_out_graph(chain()));
        const std::array<std::pair<std::string, Index>, 3> files{
            {{"$MeshFormat\n4.1 0 8\n$EndMeshFormat\n$Nodes\n1 2 1 2\n1 1 1 2\n2\n1\n0 0 1 0.5\n0 2 0 "
              "0.25\n$EndNodes\n",
              2},
             {"# vtk DataFile Version 3.0\nPOINTS\nASCII\nDATASET POLYDATA\nPOINTS 2 float\n0 2 0 0 0 1\n",
              2},
             {as_vtu(line, {}), size}}};
        for (const auto& [file, nodes] : files) {
            QCOMPARE(read_mesh_nodes(fileWith(file)).at(1)[0], nodes == 2 ? 2 : line.points[0][1]);
            for (std::size_t length = 20; length < file.size(); length += file.size() / 100 + 1) {
                try {
                    const Columns axes = read_mesh_nodes(fileWith(file.substr(0, length)));
                    QVERIFY(axes.empty() || axes.front().size() == nodes);
                } catch (const InputError& error) {
                    VERIFY_CONTAINS(error.what(), "input.mtx: ");
                }
            }
        }
    }
};

const bool eigenRegistered = registerSuite<EigenTest>("eigen", OnEachDevice);

} // namespace sparsescope::test

#include "eigen_test.moc"
