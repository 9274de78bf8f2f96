#include "tests/support/suite.hpp"

#include "engine/io/packing/archive.hpp"

#ifdef SPARSESCOPE_WINDOW
#include "ui/window/application.hpp"
#endif

#include <QProcess>
#include <QSettings>

#include <filesystem>
#include <fstream>
#include <iostream>
#include <map>
#include <sstream>

namespace sparsescope::test {
namespace {

constexpr int skipped = 77;

struct Run {
    Device device;
    std::unique_ptr<Suite> (*make)();
};

std::map<std::string, Run>& runs() {
    static std::map<std::string, Run> registered;
    return registered;
}

Engine* sharedEngine = nullptr;

int execute(const std::string& name, const Run& run, const QStringList& arguments) {
    if (const std::string why = run.device == Device::gpu ? engine().devices().why_no_gpu : "";
        !why.empty()) {
        const bool required = qEnvironmentVariable("SPARSESCOPE_REQUIRE_GPU") == u"1";
        std::cout << (required ? "FAIL!  : " : "SKIP   : ") << name << " needs a GPU. " << why << '\n';
        return required ? 1 : skipped;
    }
    const std::unique_ptr<Suite> suite = run.make();
    suite->setObjectName(name.c_str());
    suite->setDevice(run.device);
    return QTest::qExec(suite.get(), arguments) == 0 ? 0 : 1;
}

/// Usage: sparsescope-tests [SUITE] [Qt Test's arguments]
int runSuites(QStringList arguments) {
    if (arguments.size() > 1 && !arguments[1].startsWith(u'-')) {
        const auto found = runs().find(arguments.takeAt(1).toStdString());
        if (found == runs().end()) {
            std::cerr << "The suites are:\n";
            for (const auto& [name, run] : runs()) {
                std::cerr << "  " << name << '\n';
            }
            return 2;
        }
        return execute(found->first, found->second, arguments);
    }
    std::map<int, int> outcomes;
    for (const auto& [name, run] : runs()) {
        ++outcomes[execute(name, run, arguments)];
    }
    std::cout << outcomes[0] << " suites passed, " << outcomes[1] << " failed, " << outcomes[skipped]
              << " skipped\n";
    return outcomes[1] == 0 ? 0 : 1;
}

} // namespace

std::string Suite::scratch(const std::string& name) const {
    return m_folder.path().toStdString() + '/' + name;
}

std::string Suite::zipOf(const std::vector<std::pair<std::string, std::string>>& files) const {
    std::vector<ZipMember> members;
    members.reserve(files.size());
    for (const auto& file : files) {
        members.push_back(
            {file.first, std::ssize(file.second), [&](ByteSink& sink) { sink.write(file.second); }});
    }
    OutputFile zip(scratch("a.zip"));
    write_zip(zip, members);
    zip.commit();
    return scratch("a.zip");
}

std::string Suite::fileWith(std::string_view bytes, const std::string& name) const {
    std::ofstream(scratch(name), std::ios::binary) << bytes;
    return scratch(name);
}

Engine& engine() {
    return *sharedEngine;
}

bool registerSuite(const char* name, Devices devices, std::unique_ptr<Suite> (*make)()) {
    if (devices == Once) {
        return runs().insert({name, {Device::cpu, make}}).second;
    }
    if (devices == OnEachDevice) {
        runs().insert({std::string(name) + ".cpu", {Device::cpu, make}});
    }
    return runs().insert({std::string(name) + ".gpu", {Device::gpu, make}}).second;
}

void addScalarRows() {
    QTest::addColumn<ScalarType>("scalar");
    for (const bool complex : {false, true}) {
        for (const Precision precision : {Precision::float32, Precision::float64}) {
            const ScalarType type{precision, complex};
            QTest::newRow(std::string(type.name()).c_str()) << type;
        }
    }
}

ScalarType scalar() {
    QFETCH_GLOBAL(const ScalarType, scalar);
    return scalar;
}

double epsilon() {
    return scalar().precision == Precision::float32 ? 0x1p-23 : 0x1p-52;
}

std::string contentsOf(const std::string& path) {
    std::ostringstream bytes;
    bytes << std::ifstream(path, std::ios::binary).rdbuf();
    return bytes.str();
}

std::string textOfPdf(const std::string& path) {
    QProcess reader;
    reader.start("pdftotext", {"-layout", path.c_str(), "-"});
    if (!reader.waitForFinished() || reader.exitCode() != 0) {
        throw std::runtime_error("pdftotext could not read " + path);
    }
    return reader.readAllStandardOutput().simplified().toStdString();
}

std::optional<std::string> publicMatrix(const std::string& name) {
    const QString folder =
        qEnvironmentVariable("SPARSESCOPE_MATRICES", SPARSESCOPE_SOURCE_DIR "/../shared/matrices");
    const std::string path = folder.toStdString() + '/' + name;
    return std::filesystem::exists(path) ? std::optional(path) : std::nullopt;
}

} // namespace sparsescope::test

namespace {

int runProgram(int argc, char** argv) {
    if (qEnvironmentVariableIsEmpty("SPARSESCOPE_TEST_ON_SCREEN")) {
        qputenv("QT_QPA_PLATFORM", "offscreen");
    }
    QCoreApplication::setAttribute(Qt::AA_DontUseNativeDialogs);
    const QTemporaryDir settings; // The user's own recent files must not change.
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    qputenv("XDG_DATA_HOME", settings.path().toUtf8());

#ifdef SPARSESCOPE_WINDOW
    const sparsescope::ui::Application application;
#else
    const QCoreApplication application(argc, argv);
#endif
    sparsescope::Engine engine(sparsescope::app::program_folder());
    sparsescope::test::sharedEngine = &engine;
    return sparsescope::test::runSuites(QStringList(argv, argv + argc));
}

} // namespace

int main(int argc, char** argv) {
    sparsescope::app::choose_blas_kernels();
    sparsescope::app::leave(runProgram(argc, argv));
}
