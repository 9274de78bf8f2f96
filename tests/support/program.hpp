#pragma once

#include <QJsonValue>
#include <QString>

#include <string>

namespace sparsescope::test {

struct ProgramReply {
    int status; ///< -1 after a crash.
    std::string out;
    std::string messages;
    QJsonValue json;
};

QString programPath();

/// The real program, without a display.
ProgramReply runProgram(const QString& arguments, const QString& folder, const QString& hiddenGpus = {});
/// Lines for /bin/sh, in which `sparsescope` is the program. The first that fails ends them.
ProgramReply runShell(const std::string& script, const QString& folder);

} // namespace sparsescope::test
