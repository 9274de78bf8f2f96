#include "tests/support/program.hpp"

#include <QCoreApplication>
#include <QJsonDocument>
#include <QJsonObject>
#include <QProcess>

namespace sparsescope::test {
namespace {

ProgramReply run(const QString& path, const QStringList& arguments, const QString& folder,
                 const QString& hiddenGpus) {
    QProcess program;
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    for (const char* display : {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"}) {
        environment.remove(display);
    }
    if (!hiddenGpus.isEmpty()) {
        environment.insert("CUDA_VISIBLE_DEVICES", hiddenGpus);
    }
    environment.insert("PATH", QCoreApplication::applicationDirPath() + ':' + environment.value("PATH"));
    program.setProcessEnvironment(environment);
    program.setWorkingDirectory(folder);
    program.start(path, arguments);
    const bool ended = program.waitForFinished(120000) && program.exitStatus() == QProcess::NormalExit;
    const QByteArray out = program.readAllStandardOutput();
    return {ended ? program.exitCode() : -1, out.toStdString(), program.readAllStandardError().toStdString(),
            QJsonDocument::fromJson(out).object()};
}

} // namespace

QString programPath() {
    return QCoreApplication::applicationDirPath() + "/sparsescope";
}

ProgramReply runProgram(const QString& arguments, const QString& folder, const QString& hiddenGpus) {
    return run(programPath(), QProcess::splitCommand(arguments), folder, hiddenGpus);
}

ProgramReply runShell(const std::string& script, const QString& folder) {
    return run("/bin/sh", {"-ec", QString::fromStdString(script)}, folder, {});
}

} // namespace sparsescope::test
