#include "app/desk/StdioPump.h"

#include "app/mcp/Rpc.h"

#include <array>
#include <cerrno>
#include <climits>
#include <unistd.h>

namespace mcpdesk::desk {
namespace {

constexpr qint64 parseError = -32700;
constexpr qint64 invalidRequest = -32600;

bool isRpcMessage(const json::Value &message)
{
    return message["method"].isString() || message["result"].exists() || message["error"].isObject();
}

} // namespace

StdioPump::StdioPump(Handler handler, QObject *parent)
    : QObject(parent),
      m_handler(std::move(handler)),
      m_input(STDIN_FILENO, QSocketNotifier::Read),
      m_output(STDOUT_FILENO, QSocketNotifier::Write)
{
    m_output.setEnabled(false);
    connect(&m_input, &QSocketNotifier::activated, this, &StdioPump::readSome);
    connect(&m_output, &QSocketNotifier::activated, this, &StdioPump::writeSome);
}

void StdioPump::readSome()
{
    std::array<char, 65536> buffer{};
    const ssize_t count = ::read(STDIN_FILENO, buffer.data(), buffer.size());
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    if (count <= 0) {
        takeLine(std::exchange(m_line, {}));
        return endInput();
    }
    bool continues = true;
    for (const QByteArray &piece : QByteArray(buffer.data(), count).split('\n')) {
        if (!std::exchange(continues, false)) {
            takeLine(std::exchange(m_line, {}));
            m_skipping = false;
        }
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
    m_input.setEnabled(false);
    emit inputEnded();
    finishIfIdle();
}

void StdioPump::takeLine(const QByteArray &line)
{
    if (line.trimmed().isEmpty())
        return;
    const Result<json::Value> parsed = json::parse(line);
    if (!parsed)
        return write(errorResponse(nullptr, parseError, parsed.error().cause));
    if (!parsed->isArray() || parsed->size() == 0)
        return dispatch(*parsed, [this](const json::Value &response) { write(response); });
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
        return respond(errorResponse(id, invalidRequest, Tr::tr("This is no JSON-RPC message.")));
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
    m_unwritten += json::print(message) + '\n';
    m_output.setEnabled(true);
}

void StdioPump::writeSome()
{
    // A pipe that is ready takes this much without blocking, so a client that writes before it reads cannot stall us.
    const ssize_t count =
        ::write(STDOUT_FILENO, m_unwritten.constData(), qMin(m_unwritten.size(), qsizetype{PIPE_BUF}));
    if (count < 0 && (errno == EINTR || errno == EAGAIN))
        return;
    if (count < 0) {
        m_input.setEnabled(false);
        m_unanswered = 0;
    }
    m_unwritten.remove(0, count < 0 ? m_unwritten.size() : count);
    m_output.setEnabled(!m_unwritten.isEmpty());
    finishIfIdle();
}

void StdioPump::finishIfIdle()
{
    if (!m_input.isEnabled() && m_unanswered <= 0 && m_unwritten.isEmpty() && !std::exchange(m_finished, true))
        emit finished();
}

json::Value errorResponse(const json::Value &id, qint64 code, const QString &message, const json::Value &data)
{
    return mcp::rpcMessage(
        {{"id", id}, {"error", json::Value::object({{"code", code}, {"message", message}, {"data", data}})}});
}

} // namespace mcpdesk::desk
