#pragma once

#include "app/process/process.hpp"
#include "engine/backend/engine.hpp"

#include <QObject>
#include <QTemporaryDir>
#include <QTest>

namespace sparsescope::test {

/// The base of every suite.
class Suite : public QObject {
public:
    /// The device that this run of the suite is for.
    void setDevice(Device device) { m_device = device; }

protected:
    [[nodiscard]] Device device() const { return m_device; }
    /// A path in a folder that is deleted with the suite.
    [[nodiscard]] std::string scratch(const std::string& name) const;
    /// Writes a file there, and returns its path.
    [[nodiscard]] std::string fileWith(std::string_view bytes, const std::string& name = "input.mtx") const;
    /// A zip file with these names and contents.
    [[nodiscard]] std::string zipOf(const std::vector<std::pair<std::string, std::string>>& files) const;

private:
    Device m_device = Device::cpu;
    QTemporaryDir m_folder;
};

/// Shared by all suites, since starting a GPU takes time.
Engine& engine();

enum Devices { Once, OnEachDevice, OnTheGpu };

bool registerSuite(const char* name, Devices devices, std::unique_ptr<Suite> (*make)());

template <class Derived>
bool registerSuite(const char* name, Devices devices = Once) {
    return registerSuite(name, devices,
                         []() -> std::unique_ptr<Suite> { return std::make_unique<Derived>(); });
}

/// Call it from `initTestCase_data`: every test then runs in the four scalar types.
void addScalarRows();
ScalarType scalar();
/// The machine epsilon of `scalar()`.
double epsilon();

std::string contentsOf(const std::string& path);
/// As Poppler reads it, with single blanks between the words.
std::string textOfPdf(const std::string& path);

/// The path of a public matrix, or nothing if the collection is absent (see docs/development.md).
std::optional<std::string> publicMatrix(const std::string& name);

/// The message of the Fault that `work` throws, or a remark that it threw none.
template <class Fault = InputError, class Work>
std::string faultOf(const Work& work) {
    try {
        work();
    } catch (const Fault& fault) {
        return fault.what();
    }
    return "(nothing was thrown)";
}

} // namespace sparsescope::test

Q_DECLARE_METATYPE(sparsescope::ScalarType)

#define VERIFY_CONTAINS(text, part)                                                                          \
    do {                                                                                                     \
        const std::string whole_ = std::string() + (text);                                                   \
        QVERIFY2(whole_.find(part) != std::string::npos, whole_.c_str());                                    \
    } while (false)
