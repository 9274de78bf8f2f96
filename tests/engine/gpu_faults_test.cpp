#include "engine/api/solve.hpp"
#include "engine/io/generators/generators.hpp"
#include "tests/support/suite.hpp"
#include "tests/ui/user.hpp"

#include <QLabel>
#include <QLibrary>
#include <QProcess>

namespace sparsescope::test {

/// Real faults, brought about through the driver in this process's own context.
class GpuFaultsTest : public Suite {
    Q_OBJECT

    template <class... Arguments>
    static int driver(const char* routine, Arguments... arguments) {
        return reinterpret_cast<int (*)(Arguments...)>(QLibrary::resolve("libcuda.so.1", routine))(
            arguments...);
    }

    static void joinTheContext() {
        void* context = nullptr;
        QCOMPARE(driver("cuDevicePrimaryCtxRetain", &context, 0), 0);
        QCOMPARE(driver("cuCtxSetCurrent", context), 0);
    }

    static void runAKernelThatFails() {
        constexpr const char* source =
            ".version 7.0\n.target sm_70\n.address_size 64\n.visible .entry fail() { trap; }";
        void* module = nullptr;
        void* kernel = nullptr;
        QCOMPARE(driver("cuModuleLoadData", &module, source), 0);
        QCOMPARE(driver("cuModuleGetFunction", &kernel, module, "fail"), 0);
        QCOMPARE(driver("cuLaunchKernel", kernel, 1U, 1U, 1U, 1U, 1U, 1U, 0U, nullptr, nullptr, nullptr), 0);
        QCOMPARE_NE(driver("cuCtxSynchronize"), 0);
    }

    /// Such a fault lasts as long as the process, so the test runs again in one of its own.
    static bool ranInAChild() {
        constexpr const char* marker = "SPARSESCOPE_TEST_CHILD";
        if (qEnvironmentVariableIsSet(marker)) {
            return false;
        }
        qputenv(marker, "1");
        const int status = QProcess::execute(QCoreApplication::applicationFilePath(),
                                             {"gpu_faults.gpu", QTest::currentTestFunction()});
        qunsetenv(marker);
        QTest::qCompare(status, 0, "the child's status", "0", __FILE__, __LINE__);
        return true;
    }

private slots:
    void runningOutOfMemoryIsSurvived() {
        Engine own(app::program_folder());
        const auto solveOn = [&](Device wanted, Method method) {
            return solve(own, generate("gen:grid5:700"),
                         {.solver = {method}, .tolerance = 1e-3, .execution = {wanted}});
        };
        QVERIFY(solveOn(Device::gpu, method::cg).run.device.gpu);
        own.release_closed();
        joinTheContext();
        std::vector<unsigned long long> hoard;
        for (std::size_t bytes = std::size_t{1} << 36; bytes >= 1 << 22; bytes /= 2) {
            for (unsigned long long memory = 0; driver("cuMemAlloc_v2", &memory, bytes) == 0;) {
                hoard.push_back(memory);
            }
        }
        for (const Method method : {method::cg, method::cholesky}) {
            const SolveResult result = solveOn(Device::automatic, method);
            QVERIFY(result.status == Status::solved && !result.run.device.gpu);
            VERIFY_CONTAINS(result.run.notes.at(0), "on the CPU");
        }
        VERIFY_CONTAINS(faultOf<MemoryError>([&] { solveOn(Device::gpu, method::cg); }),
                        "The GPU ran out of memory");
        for (const unsigned long long memory : hoard) {
            QCOMPARE(driver("cuMemFree_v2", memory), 0);
        }
        QVERIFY(solveOn(Device::automatic, method::cg).run.device.gpu);
    }

    void afterAFatalErrorTheWindowGoesOnWithTheCpu() {
        if (ranInAChild()) {
            return;
        }
        User user(Device::gpu);
        user.window().start({"gen:grid5:30"});
        user.waitUntilIdle();
        user.press(Qt::Key_F8);
        user.waitUntilIdle();
        QVERIFY(user.lastRun().record().device.gpu);
        joinTheContext();
        runAKernelThatFails();
        user.press(Qt::Key_F8);
        user.waitUntilIdle();
        QVERIFY(user.lastRun().status() == Status::solved && !user.lastRun().record().device.gpu);
        QVERIFY(user.document().runs().size() == 2 && !user.document().runs().front().solutions().empty());
        const auto& status = user.find<QLabel>("deviceStatus");
        user.waitUntil([&] { return status.text() == u"No GPU"; });
        VERIFY_CONTAINS(status.toolTip().toStdString(), "The GPU failed");
    }
};

const bool gpuFaultsRegistered = registerSuite<GpuFaultsTest>("gpu_faults", OnTheGpu);

} // namespace sparsescope::test

#include "gpu_faults_test.moc"
