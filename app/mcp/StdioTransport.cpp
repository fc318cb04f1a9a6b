#include "app/mcp/StdioTransport.h"

#include "app/base/Async.h"
#include "app/mcp/ChildProcess.h"
#include "app/net/Gather.h"
#include "app/net/Traffic.h"
#include "app/secrets/Redactor.h"
#include "app/store/ChildEnvironment.h"

#include <QFileInfo>
#include <QPointer>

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
        if (error == QProcess::FailedToStart)
            failToStart();
    });
    connect(m_process, &QProcess::finished, this, [this](int code, QProcess::ExitStatus status) {
        takeLine(m_output.takeRest());
        readErrors();
        QString cause = status == QProcess::CrashExit ? Tr::tr("The server was ended by signal %1.").arg(code)
                                                      : Tr::tr("The server exited with status %1.").arg(code);
        if (!m_lastErrors.isEmpty())
            cause += u' ' + Tr::tr("Its last words: %1").arg(m_lastErrors.join(" | "));
        // This is how a shell, and env, say that a program was not found.
        const QString advice =
            code == 127 ? store::missingProgramAdvice(m_server) : Tr::tr("Read its log, then start it again.");
        m_inbox.then([this, cause, advice] { lose(cause, advice); });
    });
    for (const QString &secret : store::inheritedSecrets(m_server))
        m_traffic.redactor().remember(secret);
    m_process->launch(m_server);
}

void StdioTransport::failToStart()
{
    if (!m_server.workingFolder.isEmpty() && !QFileInfo(m_server.workingFolder).isDir()) {
        lose(Tr::tr("The working folder %1 does not exist.").arg(m_server.workingFolder),
             Tr::tr("Correct it in the server's settings."));
        return;
    }
    const QString &program = m_server.command.first();
    if (store::findProgram(m_server).isEmpty()) {
        lose(Tr::tr("%1 could not be started: it is not found, or may not be run.").arg(program),
             store::missingProgramAdvice(m_server));
        return;
    }
    lose(Tr::tr("%1 could not be started: %2.").arg(program, m_process->errorString()),
         Tr::tr("Check that it is a program for this machine, or a script whose first line names one."));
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
    record(outgoing.message, outgoing.message["id"], line, outgoing.step, false);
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

ExchangeId StdioTransport::record(const json::Value &message, const json::Value &id, const QByteArray &raw, Step step,
                                  bool fromServer)
{
    const QByteArray key = json::print(id);
    const bool asks = message["method"].exists();
    if (const ExchangeId answered = asks ? 0 : (fromServer ? m_ours : m_theirs).take(key)) {
        m_traffic.finish(answered, raw, raw.size());
        return answered;
    }
    const ExchangeId exchange = m_traffic.begin({.server = m_server.label(),
                                                 .channel = net::Exchange::Channel::Stdio,
                                                 .fromServer = fromServer,
                                                 .step = step,
                                                 .requestBody = raw});
    if (asks && !key.isEmpty())
        (fromServer ? m_theirs : m_ours).insert(key, exchange);
    else
        m_traffic.finish(exchange, {}, 0);
    return exchange;
}

void StdioTransport::readOutput()
{
    const QByteArrayList lines = m_output.feed(m_process->readAllStandardOutput());
    if (m_output.hasSeenFraming())
        emit tolerated({net::Fault::LengthFraming});
    for (const QByteArray &line : lines)
        takeLine(line);
    if (m_output.restSize() > net::maxMessageBytes || m_inbox.overflows()) {
        m_output.takeRest();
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
            const json::Value &id = incoming.idAsText ? incoming.answers : incoming.message["id"];
            incoming.exchange = record(incoming.message, id, line, Step::Call, true);
            pass(incoming);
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
    emit logged({.source = LogEntry::Source::Stdout,
                 .level = "warning",
                 .text = m_outputMasker.masked(logText(line), m_traffic.redactor())});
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
        const QString text = m_errorMasker.masked(logText(line), m_traffic.redactor());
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
    auto *waiting = new QObject(context);
    const auto report = [waiting, done = std::move(done)] {
        const auto next = done;
        delete waiting;
        next();
    };
    const auto takeState = [report](QProcess::ProcessState state) {
        if (state == QProcess::NotRunning)
            report();
    };
    // A server that asks something now stays until it gives up on the answer, so nobody waits for that.
    const auto takeMessage = [process = QPointer(m_process), report](const Incoming &incoming) {
        if (!process || !incoming.message["method"].exists() || !incoming.message["id"].exists())
            return;
        process->endAlone();
        report();
    };
    connect(m_process, &QProcess::stateChanged, waiting, takeState, Qt::QueuedConnection);
    connect(this, &Transport::received, waiting, takeMessage, Qt::QueuedConnection);
    m_process->stop();
}

} // namespace mcpdesk::mcp
