#pragma once

#include "app/desk/Call.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "tests/harness/Test.h"

#include <QTemporaryDir>

namespace mcpdesk::test {

/// A session on an empty profile, driven step by step.
class Visit {
public:
    explicit Visit(const store::Server &server, const desk::SessionOptions &options = {});

    Result<> open();
    void close();
    mcp::Listing list(mcp::ListKind kind = mcp::ListKind::Tools);
    desk::CallRequest request(const QString &tool, const QByteArray &arguments = "{}");
    /// `onProgress` may cancel the call.
    desk::CallReport run(const desk::CallRequest &request, const std::function<void(desk::Call &)> &onProgress = {});
    desk::CallReport call(const QString &tool, const QByteArray &arguments = "{}");
    Result<mcp::Reply> read(const QString &uri);
    QList<store::HistoryEntry> history();
    /// Accepts every form with its defaults and "Ada" as name, every URL, and answers sampling with "Roses".
    void answerEverything();
    QString logText() const;

    QTemporaryDir home;
    desk::Desk desk;
    desk::Session session;
};

/// A script of the repository as a stdio server.
store::Server nodeServer(const QString &script, const QStringList &arguments);

} // namespace mcpdesk::test
