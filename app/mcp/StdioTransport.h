#pragma once

#include "app/mcp/Awaited.h"
#include "app/mcp/Inbox.h"
#include "app/mcp/OutputSplitter.h"
#include "app/secrets/LineMasker.h"
#include "app/store/Server.h"

#include <QHash>

namespace mcpdesk::net {
class TrafficLog;
}

namespace mcpdesk::mcp {

class ChildProcess;

/// One message a line over a child's standard streams. The child starts with the first message.
class StdioTransport : public Transport {
public:
    StdioTransport(store::Server server, net::TrafficLog &traffic, QObject *parent);

    ServerInfo::Carrier carrier() const override { return ServerInfo::Carrier::Stdio; }
    void send(const Outgoing &outgoing, QObject *context, Delivery delivery) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    void launch();
    void failToStart();
    void readOutput();
    void readErrors();
    void takeLine(const QByteArray &line);
    void takeText(const QByteArray &line, const QString &whyNoMessage);
    /// `id` is that of the request, or of the one that is answered.
    ExchangeId record(const json::Value &message, const json::Value &id, const QByteArray &raw, Step step,
                      bool fromServer);
    void lose(const QString &cause, const QString &advice);

    store::Server m_server;
    net::TrafficLog &m_traffic;
    ChildProcess *m_process = nullptr;
    Inbox m_inbox;
    Awaited m_awaited;
    OutputSplitter m_output;
    QByteArray m_partialError;
    QStringList m_lastErrors;
    secrets::LineMasker m_errorMasker;
    secrets::LineMasker m_outputMasker;
    /// Exchanges that wait for a response, by the spelling of their id.
    QHash<QByteArray, ExchangeId> m_ours;
    QHash<QByteArray, ExchangeId> m_theirs;
    bool m_ended = false;
};

} // namespace mcpdesk::mcp
