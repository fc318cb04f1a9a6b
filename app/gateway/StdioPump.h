#pragma once

#include "app/gateway/StandardStreams.h"
#include "app/json/Value.h"

#include <QObject>

namespace mcpdesk::gateway {

/// This process as a stdio MCP server: one JSON-RPC message a line on standard input and output. It answers a line
/// that is no message itself, and gathers the responses to a batch.
class StdioPump : public QObject {
    Q_OBJECT

public:
    /// Calls `respond` once for each message: with the response to a request, else with Missing.
    using Respond = std::function<void(const json::Value &)>;
    using Handler = std::function<void(const json::Value &message, Respond respond)>;

    /// Starts reading from the event loop.
    explicit StdioPump(Handler handler, QObject *parent = nullptr);

    /// Sends a request or a notification to the client.
    void write(const json::Value &message);
    /// Reads no more, as if the client had closed its input.
    void endInput();

signals:
    /// The client has closed its input. Nothing more can be answered by it.
    void inputEnded();
    /// Input has ended and every response is written, or the client no longer reads.
    void finished();

private:
    void takeBytes(const QByteArray &bytes);
    void takeLine(const QByteArray &line);
    void dispatch(const json::Value &message, Respond respond);
    void finishIfIdle();

    Handler m_handler;
    StandardStreams m_streams;
    QByteArray m_line;
    qsizetype m_unanswered = 0;
    bool m_skipping = false; ///< The rest of a line that is too long.
    bool m_finished = false;
};

} // namespace mcpdesk::gateway
