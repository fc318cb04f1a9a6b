#pragma once

#include <QProcess>
#include <QUrl>

namespace mcpdesk::test {

/// A server that prints its URL as its first line, and runs for as long as this object lives.
class ServerProcess {
public:
    /// `environment` holds NAME=value pairs, added to ours.
    ServerProcess(const QString &program, const QStringList &arguments, const QStringList &environment = {});
    ~ServerProcess();

    /// Runs a script of the repository under the interop packages' Node.js.
    static ServerProcess node(const QString &script, const QStringList &environment = {});
    /// Runs mcpdesk-sandbox.
    static ServerProcess sandbox(const QStringList &arguments);

    QUrl url() const { return m_url; }
    /// Another path on the same origin.
    QUrl url(const QString &path) const { return m_url.resolved(QUrl(path)); }

private:
    QProcess m_process;
    QUrl m_url;
};

} // namespace mcpdesk::test
