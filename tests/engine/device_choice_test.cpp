#include "engine/io/generators/generators.hpp"
#include "engine/operations/solve.hpp"
#include "tests/support/suite.hpp"

namespace sparsescope::test {

/// Stands in for a GPU that is too small for any job.
class FullDevice final : public Backend {
public:
    [[nodiscard]] DeviceInfo info() const override { return {true, "Full", 0, ""}; }
    [[nodiscard]] Count free_memory() const override { return 0; }
    void prune() override {}
    double copy_bandwidth() override { fail(); }
    [[nodiscard]] std::vector<std::string_view> kernels(const Storage&, const ProductShape&) const override {
        return {own_kernel};
    }
    ArraySet arrays(const Matrix&, const FormJob&, Timings&, const Monitor&) override { fail(); }
    Matrix restore(const Matrix&, const FormJob&, Timings&, const Monitor&) override { fail(); }
    NonzeroCounts count_nonzeros(const Matrix&, Timings&, const Monitor&) override { fail(); }
    ProductResult multiply(const Matrix&, const ProductJob&, Timings&, const Monitor&) override { fail(); }
    FactorOutput factor(const Matrix&, const FactorJob&, Timings&, const Monitor&) override { fail(); }
    KrylovResult iterate(const Matrix&, const KrylovJob&, Timings&, const Monitor&) override { fail(); }

private:
    [[noreturn]] static void fail() { throw MemoryError("The GPU ran out of memory."); }
};

class DeviceChoiceTest : public Suite {
    Q_OBJECT

    static SolveResult solveOn(Engine& chooser, Device wanted) {
        return solve(chooser, generate("gen:grid5:5"), {.execution = {wanted}});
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
        Engine chooser(std::make_unique<FullDevice>);
        const SolveResult result = solveOn(chooser, Device::automatic);
        QCOMPARE(result.status, Status::solved);
        QVERIFY(!result.run.device.gpu);
        QCOMPARE(result.run.notes.at(0), "The GPU ran out of memory. The work was done on the CPU instead.");
        QVERIFY_THROWS_EXCEPTION(MemoryError, solveOn(chooser, Device::gpu));
    }

    void theCpuAloneNeverStartsTheGpu() {
        bool loaded = false;
        Engine chooser([&] {
            loaded = true;
            return std::make_unique<FullDevice>();
        });
        QCOMPARE(solveOn(chooser, Device::cpu).status, Status::solved);
        QVERIFY(!loaded);
    }
};

const bool registered = registerSuite<DeviceChoiceTest>("device_choice");

} // namespace sparsescope::test

#include "device_choice_test.moc"
