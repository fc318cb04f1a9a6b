#include "app/gateway/StdioFront.h"

#include "app/gateway/Responses.h"

#include <QTimer>

namespace mcpdesk::gateway {

StdioFront::StdioFront(std::unique_ptr<Responder> responder, StdioFrontOptions options, QObject *parent)
    : QObject(parent),
      m_options(std::move(options)),
      m_pump([this](const json::Value &body, const StdioPump::Respond &respond) { take({body}, respond); }),
      m_responder(std::move(responder))
{
    connect(m_responder.get(), &Responder::spoke, &m_pump, &StdioPump::write);
    connect(m_responder.get(), &Responder::logged, this, &StdioFront::logged);
    connect(m_responder.get(), &Responder::lost, this, [this](const Error &error) {
        m_loss = error;
        if (!m_lastFailure || m_lastFailure->cause != error.cause)
            emit failed(error);
        m_pump.endInput();
    });
    connect(&m_pump, &StdioPump::finished, this, &StdioFront::stop);
    connect(&m_pump, &StdioPump::inputEnded, this,
            [this] { QTimer::singleShot(m_options.lastWait, this, &StdioFront::stop); });
}

void StdioFront::stop()
{
    if (m_stopping)
        return;
    m_stopping = true;
    m_pump.endInput();
    m_responder->close(this, [this] { emit finished(); });
}

void StdioFront::take(const Message &message, const StdioPump::Respond &respond)
{
    m_responder->take(message, this, [this, message, respond](Result<Answer> answer) {
        if (answer) {
            m_reached = m_reached || answer->response.exists();
        } else if (!m_stopping) {
            Error &error = answer.error();
            m_lastFailure = error;
            emit failed(error);
            if (error.remedy == Error::Remedy::SignIn || error.remedy == Error::Remedy::MoreScope)
                error.advice =
                    Tr::tr("Ask the user to sign in with MCP Desk, or to run: %1").arg(m_options.loginCommand);
        }
        respond(responseFor(message, answer));
    });
}

} // namespace mcpdesk::gateway
