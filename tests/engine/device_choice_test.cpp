#include "engine/api/modes.hpp"
#include "engine/api/solve.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

enum class Trouble { Full, Fatal, NoCudss };

/// Stands in for a GPU that fails at any job.
class TroubledDevice final : public Backend, DirectSolvers {
public:
    explicit TroubledDevice(Trouble fault) : m_fault(fault) {}

    [[nodiscard]] DeviceInfo info() const override { return {true, "Full", 0, ""}; }
    [[nodiscard]] Count free_memory() const override { return 0; }
    [[nodiscard]] bool is_lost() const override { return m_lost; }
    MatrixCache& cache() override { return m_cache; }
    StorageOperations& storage() override { fail(); }
    IterativeSolvers& iterative() override { fail(); }
    DirectSolvers& direct() override { return *this; }

    [[nodiscard]] std::string why_not(Method) const override {
        return m_fault == Trouble::NoCudss ? "cuDSS is not installed." : "";
    }
    [[nodiscard]] Decomposer decomposer_for(const DirectSettings&) const override { fail(); }
    std::vector<DenseStep> reduce_stepwise(const Matrix&, Reduction, Precision, Timings&,
                                           const Monitor&) override {
        fail();
    }

private:
    [[noreturn]] void fail() const {
        m_lost = m_fault == Trouble::Fatal;
        if (m_lost) {
            throw DeviceError("The GPU failed.");
        }
        throw MemoryError("The GPU ran out of memory.");
    }

    Trouble m_fault;
    mutable bool m_lost = false;
    MatrixCache m_cache{0};
};

class DeviceChoiceTest : public Suite {
    Q_OBJECT

    /// The system is large enough to be worth a GPU.
    static SolveResult solveOn(Engine& chooser, Device wanted, Method method = method::automatic) {
        return solve(chooser, generate("gen:grid27:24"), {.solver = {method}, .execution = {wanted}});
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
        const SolveResult result = solveOn(chooser, Device::gpu, method::lu);
        QVERIFY(result.status == Status::solved && !result.run.device.gpu);
        QCOMPARE(result.run.notes.at(0), "cuDSS is not installed. So LU ran on the CPU.");
    }

    void withoutCudssOnlyTheFactorsForModesMoveToTheCpu() {
        Engine chooser([] { return std::make_unique<TroubledDevice>(Trouble::NoCudss); });
        const auto modesBy = [&](ModeMethod method) {
            return find_modes(chooser, generate("gen:grid5:20"),
                              {.method = method, .execution = {Device::gpu}});
        };
        const ModesResult result = modesBy(ModeMethod::shift_invert);
        QVERIFY(result.complete && !result.run.device.gpu);
        QVERIFY(result.run.notes.at(0).ends_with("ran on the CPU."));
        QVERIFY_THROWS_EXCEPTION(MemoryError, modesBy(ModeMethod::lobpcg)); // It has reached the stand-in.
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
