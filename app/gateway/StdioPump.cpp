#include "app/gateway/StdioPump.h"

#include "app/desk/TerminalText.h"
#include "app/gateway/Responses.h"

namespace mcpdesk::gateway {
namespace {

constexpr qint64 parseError = -32700;
constexpr qint64 invalidRequest = -32600;

bool isRpcMessage(const json::Value &message)
{
    return message["method"].isString() || message["result"].exists() || message["error"].isObject();
}

} // namespace

StdioPump::StdioPump(Handler handler, QObject *parent) : QObject(parent), m_handler(std::move(handler))
{
    connect(&m_streams, &StandardStreams::received, this, &StdioPump::takeBytes);
    connect(&m_streams, &StandardStreams::inputEnded, this, [this] {
        takeLine(std::exchange(m_line, {}));
        endInput();
    });
    connect(&m_streams, &StandardStreams::drained, this, &StdioPump::finishIfIdle);
    connect(&m_streams, &StandardStreams::outputFailed, this, [this] {
        m_streams.stopReading();
        m_unanswered = 0;
        finishIfIdle();
    });
}

void StdioPump::takeBytes(const QByteArray &bytes)
{
    bool followsLineEnd = false;
    for (const QByteArray &piece : bytes.split('\n')) {
        if (followsLineEnd) {
            takeLine(std::exchange(m_line, {}));
            m_skipping = false;
        }
        followsLineEnd = true;
        if (!m_skipping)
            m_line += piece;
        if (m_line.size() > net::maxMessageBytes) {
            m_line = {};
            m_skipping = true;
            write(errorResponse(nullptr, invalidRequest,
                                Tr::tr("A message is longer than %1 MiB.").arg(net::maxMessageBytes >> 20)));
        }
    }
}

void StdioPump::endInput()
{
    m_streams.stopReading();
    emit inputEnded();
    finishIfIdle();
}

void StdioPump::takeLine(const QByteArray &line)
{
    if (line.trimmed().isEmpty())
        return;
    const Result<json::Value> parsed = json::parse(line);
    if (!parsed) {
        write(errorResponse(nullptr, parseError, parsed.error().cause));
        return;
    }
    if (!parsed->isArray() || parsed->size() == 0) {
        dispatch(*parsed, [this](const json::Value &response) { write(response); });
        return;
    }
    auto responses = std::make_shared<std::vector<json::Value>>();
    for (const json::Value &message : parsed->items()) {
        dispatch(message, [this, responses, count = parsed->size()](const json::Value &response) {
            responses->push_back(response);
            if (std::ssize(*responses) < count)
                return;
            if (const auto batch = json::Value::array(*responses); batch.size() > 0)
                write(batch);
        });
    }
}

void StdioPump::dispatch(const json::Value &message, Respond respond)
{
    if (!isRpcMessage(message)) {
        const json::Value id = message["id"].exists() ? message["id"] : nullptr;
        respond(errorResponse(id, invalidRequest, Tr::tr("This is no JSON-RPC message.")));
        return;
    }
    ++m_unanswered;
    m_handler(message, [this, respond = std::move(respond)](const json::Value &response) {
        respond(response);
        --m_unanswered;
        finishIfIdle();
    });
}

void StdioPump::write(const json::Value &message)
{
    if (!message.exists() || m_finished)
        return;
    const QByteArray line = json::print(message) + '\n';
    m_streams.write(StandardStreams::writesToTerminal() ? desk::escapedForTerminal(QString::fromUtf8(line)).toUtf8()
                                                        : line);
}

void StdioPump::finishIfIdle()
{
    if (m_finished || m_streams.isReading() || m_unanswered > 0 || m_streams.isWriting())
        return;
    m_finished = true;
    emit finished();
}

} // namespace mcpdesk::gateway
