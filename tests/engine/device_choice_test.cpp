#include "engine/io/generators/generators.hpp"
#include "engine/operations/solve.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

enum class Trouble { Full, Fatal, NoCudss };

/// Stands in for a GPU that fails at any job.
class TroubledDevice final : public Backend {
public:
    explicit TroubledDevice(Trouble fault) : m_fault(fault) {}

    [[nodiscard]] DeviceInfo info() const override { return {true, "Full", 0, ""}; }
    [[nodiscard]] Count free_memory() const override { return 0; }
    void prune() override {}
    double copy_bandwidth() override { fail(); }
    [[nodiscard]] std::vector<std::string_view> kernels(const Storage&, const ProductShape&) const override {
        return {own_kernel};
    }
    ArraySet arrays(const Matrix&, const StorageJob&, Timings&, const Monitor&) override { fail(); }
    Matrix restore(const Matrix&, const StorageJob&, Timings&, const Monitor&) override { fail(); }
    NonzeroCounts count_nonzeros(const Matrix&, Timings&, const Monitor&) override { fail(); }
    Vector expand_row(const Matrix&, Index, const StorageJob&, Timings&, const Monitor&) override { fail(); }
    ProductResult multiply(const Matrix&, const ProductJob&, Timings&, const Monitor&) override { fail(); }
    FactorOutput factor(const Matrix&, const FactorJob&, Timings&, const Monitor&) override { fail(); }
    KrylovResult iterate(const Matrix&, const KrylovJob&, Timings&, const Monitor&) override { fail(); }

    [[nodiscard]] std::string why_not_direct(Method) const override {
        return m_fault == Trouble::NoCudss ? "cuDSS is not installed." : "";
    }
    std::shared_ptr<Decomposition> decompose(const Matrix&, const DirectSettings&, Timings&,
                                             const Monitor&) override {
        fail();
    }
    [[nodiscard]] std::shared_ptr<Decomposition> kept_decomposition(const Matrix&, Precision) const override {
        return {};
    }
    std::vector<DenseStep> reduce_stepwise(const Matrix&, Reduction, Precision, Timings&,
                                           const Monitor&) override {
        fail();
    }
    Matrix gram(const Matrix&, Operation, Precision, Timings&, const Monitor&) override { fail(); }
    [[nodiscard]] bool is_lost() const override { return m_lost; }

private:
    [[noreturn]] void fail() {
        m_lost = m_fault == Trouble::Fatal;
        if (m_lost) {
            throw DeviceError("The GPU failed.");
        }
        throw MemoryError("The GPU ran out of memory.");
    }

    Trouble m_fault;
    bool m_lost = false;
};

class DeviceChoiceTest : public Suite {
    Q_OBJECT

    static SolveResult solveOn(Engine& chooser, Device wanted, Method method = Method::automatic) {
        return solve(chooser, generate("gen:grid5:5"), {.solver = {method}, .execution = {wanted}});
    }

private slots:
    void withoutAGpu() {
        Engine chooser([]() -> std::unique_ptr<Backend> { throw DeviceError("No driver."); });
        QCOMPARE(chooser.devices().devices.size(), 1);
        QCOMPARE(chooser.devices().why_no_gpu, "No driver.");
        QVERIFY(!solveOn(chooser, Device::automatic).run.device.gpu);
        QCOMPARE(faultOf<DeviceError>([&] { solveOn(chooser, Device::gpu); }),
                 "The GPU cannot be used. No driver.");
    }

    void workThatDoesNotFitMovesToTheCpuOnlyIfTheChoiceWasOurs() {
        Engine chooser([] { return std::make_unique<TroubledDevice>(Trouble::Full); });
        const SolveResult result = solveOn(chooser, Device::automatic);
        QCOMPARE(result.status, Status::solved);
        QVERIFY(!result.run.device.gpu);
        QCOMPARE(result.run.notes.at(0), "The GPU ran out of memory. The work was done on the CPU instead.");
        QVERIFY_THROWS_EXCEPTION(MemoryError, solveOn(chooser, Device::gpu));
    }

    void aGpuThatFailsInTheMiddleOfAJobIsLeftForGood() {
        Engine chooser([] { return std::make_unique<TroubledDevice>(Trouble::Fatal); });
        const SolveResult result = solveOn(chooser, Device::automatic);
        QVERIFY(result.status == Status::solved && !result.run.device.gpu);
        QCOMPARE(result.run.notes.at(0), "The GPU failed. The work was done on the CPU instead.");
        QVERIFY(solveOn(chooser, Device::automatic).run.notes.empty());
        QVERIFY_THROWS_EXCEPTION(DeviceError, solveOn(chooser, Device::gpu));
        chooser.outlive_the_gpu();
        QCOMPARE(solveOn(chooser, Device::gpu).status, Status::solved);
    }

    void withoutCudssTheRunSaysWhereItRan() {
        Engine chooser([] { return std::make_unique<TroubledDevice>(Trouble::NoCudss); });
        const SolveResult result = solveOn(chooser, Device::gpu, Method::lu);
        QVERIFY(result.status == Status::solved && !result.run.device.gpu);
        QCOMPARE(result.run.notes.at(0), "cuDSS is not installed. So LU ran on the CPU.");
    }

    void theCpuAloneNeverStartsTheGpu() {
        bool loaded = false;
        Engine chooser([&] {
            loaded = true;
            return std::make_unique<TroubledDevice>(Trouble::Full);
        });
        QCOMPARE(solveOn(chooser, Device::cpu).status, Status::solved);
        QVERIFY(!loaded);
    }
};

const bool deviceChoiceRegistered = registerSuite<DeviceChoiceTest>("device_choice");

} // namespace sparsescope::test

#include "device_choice_test.moc"
