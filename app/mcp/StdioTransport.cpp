#include "app/mcp/StdioTransport.h"

#include "app/Async.h"
#include "app/mcp/ChildProcess.h"
#include "app/net/Gather.h"
#include "app/net/Traffic.h"

#include <QFileInfo>

namespace mcpdesk::mcp {
namespace {

constexpr qsizetype longestLogLine = qsizetype{64} * 1024;
constexpr qsizetype quotedErrorLines = 5;

/// Appends `chunk` to `partial`, and returns the lines that this completes.
QList<QByteArray> completeLines(QByteArray &partial, const QByteArray &chunk)
{
    QList<QByteArray> lines = chunk.split('\n');
    net::gather(partial, lines.first());
    if (lines.size() == 1)
        return {};
    lines.first() = std::exchange(partial, lines.last());
    lines.removeLast();
    return lines;
}

QString logText(const QByteArray &line)
{
    return QString::fromUtf8(line.left(std::min(longestLogLine, line.size() - (line.endsWith('\r') ? 1 : 0))));
}

} // namespace

StdioTransport::StdioTransport(store::Server server, net::TrafficLog &traffic, QObject *parent)
    : Transport(parent), m_server(std::move(server)), m_traffic(traffic)
{
}

void StdioTransport::launch()
{
    m_process = new ChildProcess(this);
    connect(m_process, &QProcess::readyReadStandardOutput, this, &StdioTransport::readOutput);
    connect(m_process, &QProcess::readyReadStandardError, this, &StdioTransport::readErrors);
    connect(m_process, &QProcess::errorOccurred, this, [this](QProcess::ProcessError error) {
        if (error != QProcess::FailedToStart)
            return;
        const bool noFolder = !m_server.workingFolder.isEmpty() && !QFileInfo(m_server.workingFolder).isDir();
        lose(noFolder ? Tr::tr("The working folder %1 does not exist.").arg(m_server.workingFolder)
                      : Tr::tr("%1 could not be started: %2.").arg(m_server.command.first(), m_process->errorString()),
             Tr::tr("Check the command, and that its program is installed and on PATH."));
    });
    connect(m_process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        takeLine(std::exchange(m_partialLine, {}));
        readErrors();
        QString cause = status == QProcess::CrashExit ? Tr::tr("The server was ended by signal %1.").arg(code)
                                                      : Tr::tr("The server exited with status %1.").arg(code);
        if (!m_lastErrors.isEmpty())
            cause += u' ' + Tr::tr("Its last words: %1").arg(m_lastErrors.join(" | "));
        m_inbox.then([this, cause] { lose(cause, Tr::tr("Read its log, then start it again.")); });
    });
    m_process->launch(m_server);
}

void StdioTransport::send(const Outgoing &outgoing, QObject *context, Delivery delivery)
{
    if (m_ended) {
        if (delivery.onFailed) {
            deliver(
                context, delivery.onFailed,
                Error{.kind = Error::Kind::Transport, .step = Step::Launch, .cause = Tr::tr("The server has ended.")});
        }
        return;
    }
    if (!m_process)
        launch();
    const QByteArray line = json::print(outgoing.message);
    record(outgoing.message, line, outgoing.step, false);
    m_awaited.add(outgoing, context, delivery);
    if (outgoing.isRequest()) {
        connect(context, &QObject::destroyed, this, [this, id = json::print(outgoing.message["id"])] {
            if (const ExchangeId exchange = m_ours.take(id))
                m_traffic.finish(exchange, {}, 0, Tr::tr("No answer came."));
        });
    }
    if (delivery.onInFlight)
        delivery.onInFlight(true);
    if (m_process->isOpen())
        m_process->write(line + '\n');
    if (!outgoing.isRequest() && delivery.onAccepted)
        later(context, delivery.onAccepted);
}

ExchangeId StdioTransport::record(const json::Value &message, const QByteArray &raw, Step step, bool fromServer)
{
    const QByteArray id = json::print(message["id"]);
    const bool asks = message["method"].exists();
    if (const ExchangeId answered = asks ? 0 : (fromServer ? m_ours : m_theirs).take(id)) {
        m_traffic.finish(answered, raw, raw.size());
        return answered;
    }
    const ExchangeId exchange = m_traffic.begin({.server = m_server.label(),
                                                 .channel = net::Exchange::Channel::Stdio,
                                                 .fromServer = fromServer,
                                                 .step = step,
                                                 .requestBody = raw});
    if (asks && !id.isEmpty())
        (fromServer ? m_theirs : m_ours).insert(id, exchange);
    else
        m_traffic.finish(exchange, {}, 0);
    return exchange;
}

void StdioTransport::readOutput()
{
    for (const QByteArray &line : completeLines(m_partialLine, m_process->readAllStandardOutput()))
        takeLine(line);
    if (m_partialLine.size() > net::maxMessageBytes || m_inbox.overflows()) {
        m_partialLine.clear();
        m_process->closeReadChannel(QProcess::StandardOutput);
        m_process->stop();
        lose(m_inbox.overflows()
                 ? Inbox::overflowCause()
                 : Tr::tr("The server sent a line of more than %1 MiB.").arg(net::maxMessageBytes >> 20),
             Tr::tr("Ask for less at a time, and start it again."));
    }
}

void StdioTransport::takeLine(const QByteArray &line)
{
    if (QByteArrayView(line).trimmed().isEmpty())
        return;
    m_inbox.read(line, 0, 0, [this, line](const Result<QList<Incoming>> &messages) {
        if (!messages)
            takeText(line, messages.error().cause);
        for (Incoming incoming : messages.value_or(QList<Incoming>())) {
            if (!m_awaited.settle(incoming) && !admitsUnasked(incoming.message))
                continue;
            incoming.exchange = record(incoming.message, line, Step::Call, true);
            emit received(incoming);
        }
    });
}

void StdioTransport::takeText(const QByteArray &line, const QString &whyNoMessage)
{
    bool wasAnswer = false;
    m_awaited.failGarbled(line, whyNoMessage, [&](const QByteArray &id) {
        wasAnswer = true;
        const ExchangeId exchange = m_ours.take(id);
        m_traffic.finish(exchange, line, line.size(), whyNoMessage);
        return exchange;
    });
    if (wasAnswer || !admitsUnasked({}))
        return;
    emit logged({.source = LogEntry::Source::Stdout, .level = "warning", .text = logText(line)});
    if (line.contains("\"jsonrpc\""))
        emit logged({.level = "warning", .text = Tr::tr("A message was lost. %1").arg(whyNoMessage)});
}

void StdioTransport::readErrors()
{
    QList<QByteArray> lines = completeLines(m_partialError, m_process->readAllStandardError());
    const bool finished = m_process->state() == QProcess::NotRunning;
    if (m_partialError.size() > longestLogLine || (finished && !m_partialError.isEmpty()))
        lines += std::exchange(m_partialError, {});
    for (const QByteArray &line : std::as_const(lines)) {
        const QString text = logText(line);
        if (admitsUnasked({}))
            emit logged({.source = LogEntry::Source::Stderr, .text = text});
        if (!text.trimmed().isEmpty())
            m_lastErrors += text.trimmed().left(200);
        if (m_lastErrors.size() > quotedErrorLines)
            m_lastErrors.removeFirst();
    }
}

void StdioTransport::lose(const QString &cause, const QString &advice)
{
    if (std::exchange(m_ended, true))
        return;
    emit lost({.kind = Error::Kind::Transport,
               .step = Step::Launch,
               .cause = cause,
               .advice = advice,
               .remedy = Error::Remedy::Retry});
}

void StdioTransport::close(QObject *context, std::function<void()> done)
{
    m_ended = true;
    if (!m_process || m_process->state() == QProcess::NotRunning) {
        later(context, std::move(done));
        return;
    }
    const auto stopped = [done = std::move(done)](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning)
            done();
    };
    connect(m_process, &QProcess::stateChanged, context, stopped, Qt::QueuedConnection);
    m_process->stop();
}

} // namespace mcpdesk::mcp
