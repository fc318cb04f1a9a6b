#pragma once

#include "app/gateway/Responder.h"
#include "app/gateway/StdioPump.h"

namespace mcpdesk::gateway {

struct StdioFrontOptions {
    /// How long answers are still waited for once the client has closed its input.
    std::chrono::milliseconds lastWait;
    /// The command that signs in, which an error that needs it passes on to the client.
    QString loginCommand;
};

/// Serves one responder on this process's standard input and output.
class StdioFront : public QObject {
    Q_OBJECT

public:
    StdioFront(std::unique_ptr<Responder> responder, StdioFrontOptions options, QObject *parent = nullptr);

    /// Closes the responder, and then emits finished().
    void stop();
    /// Set if the responder can answer no more.
    const std::optional<Error> &loss() const { return m_loss; }
    /// The last failure, if no request was ever answered.
    std::optional<Error> unreached() const { return m_reached ? std::nullopt : m_lastFailure; }

signals:
    void logged(const QString &line);
    /// A message did not get through, or the responder was lost.
    void failed(const mcpdesk::Error &error);
    void finished();

private:
    void take(const Message &message, const StdioPump::Respond &respond);

    StdioFrontOptions m_options;
    StdioPump m_pump;
    std::unique_ptr<Responder> m_responder;
    std::optional<Error> m_loss;
    std::optional<Error> m_lastFailure;
    bool m_reached = false;
    bool m_stopping = false;
};

} // namespace mcpdesk::gateway
