#include "app/cli/SessionConsole.h"

#include "app/cli/Output.h"
#include "app/cli/Questions.h"
#include "app/cli/ServerQuestions.h"
#include "app/desk/Desk.h"

namespace mcpdesk::cli {
namespace {

void printStderr(const QString &line)
{
    printNote({"[stderr] " + line, Style::Dim});
}

} // namespace

SessionConsole::SessionConsole(desk::Session &session, const ServerOptions &options)
    : QObject(&session),
      m_session(session),
      m_opensBrowser(options.opensBrowser()),
      m_verbose(options.isVerbose()),
      m_logLevel(options.sessionOptions().client.logLevel)
{
    auto *questions = new ServerQuestions(session.server().label(), this);
    session.setQuestionHandler(questions, [questions](mcp::InputRequest *question) { questions->take(question); });
    connect(&session, &desk::Session::promptChanged, this, &SessionConsole::showPrompt);
    connect(&session, &desk::Session::logged, this, &SessionConsole::showLog);
    connect(&session.desk().secrets(), &secrets::SecretStore::fellBackToMemory, this,
            [](const Error &problem) { printWarning(problem.toString()); });
    if (m_verbose)
        connect(&session.desk().traffic(), &net::TrafficLog::finished, this, &SessionConsole::showExchange);
}

void SessionConsole::revokeUnkeptGrant(std::function<void()> done)
{
    if (m_prompted && m_session.grant() && !m_session.desk().secrets().isPersistent())
        m_session.signOut(this, [done = std::move(done)](const Result<auth::Revocation> &) { done(); });
    else
        later(this, std::move(done));
}

void SessionConsole::showLastStderr() const
{
    constexpr qsizetype mostLines = 30;
    QStringList lines;
    for (const mcp::LogEntry &entry : m_session.log()) {
        if (entry.source == mcp::LogEntry::Source::Stderr && !showsStderr())
            lines.append(entry.text);
    }
    for (const QString &line : lines.last(std::min(lines.size(), mostLines)))
        printStderr(line);
}

void SessionConsole::showPrompt()
{
    const std::optional<auth::Prompt> prompt =
        m_session.authenticator() ? m_session.authenticator()->prompt() : std::nullopt;
    const std::optional<auth::Prompt> before = std::exchange(m_prompt, prompt);
    if (before == prompt)
        return;
    if (prompt && before && prompt->url == before->url) {
        printWarning(prompt->warning.isEmpty() ? prompt->browserProblem : prompt->warning);
        return;
    }
    delete m_reading;
    if (!prompt)
        return;
    if (!prompt->question.isEmpty())
        return askAboutProvider(prompt->question);
    m_prompted = true;
    if (m_opensBrowser && !prompt->browserProblem.isEmpty())
        printWarning(prompt->browserProblem);
    printNote(Tr::tr("Sign in to %1 on this page:").arg(m_session.server().label()));
    printNote({"  " + prompt->url.toString(QUrl::FullyEncoded), Style::Accent});
    if (!prompt->userCode.isEmpty()) {
        printNote({Tr::tr("The code is %1").arg(prompt->userCode), Style::Bold});
    } else if (canAsk() || !m_opensBrowser) {
        printNote(Tr::tr("If the browser is on another machine, paste the address that it ends at."));
        m_reading = new QObject(this);
        readPastedCallback();
    }
}

void SessionConsole::askAboutProvider(const QString &question)
{
    m_reading = new QObject(this);
    printNote(question);
    askYesOrNo(Tr::tr("Do you trust this provider for %1?").arg(m_session.server().label()), m_reading,
               [this](bool trusts) { m_session.authenticator()->answerQuestion(trusts); });
}

void SessionConsole::readPastedCallback()
{
    // The address holds a code, so it stays off the screen.
    const auto take = [this](const std::optional<QString> &line) {
        if (!line)
            return;
        const QString address = line->trimmed();
        const Result<> taken = m_session.authenticator()->pasteCallback(address);
        if (!taken && !address.isEmpty())
            printWarning(taken.error().cause + u' ' + taken.error().advice);
        if (!taken && m_reading)
            readPastedCallback();
    };
    readLine(m_reading, take, Echo::Off);
}

void SessionConsole::showLog(const mcp::LogEntry &entry) const
{
    const QStringList &levels = mcp::logLevels();
    const qsizetype lowest =
        m_logLevel.isEmpty() ? (m_verbose ? 0 : levels.indexOf("warning")) : levels.indexOf(m_logLevel);
    switch (entry.source) {
    case mcp::LogEntry::Source::Notification:
        if (levels.indexOf(entry.level) >= lowest)
            printNote({QString("[%1] %2").arg((entry.level + u' ' + entry.logger).trimmed(), entry.text), Style::Dim});
        break;
    case mcp::LogEntry::Source::Stderr:
        if (showsStderr())
            printStderr(entry.text);
        break;
    case mcp::LogEntry::Source::Stdout:
        printWarning(Tr::tr("The server printed text that is no message: %1").arg(entry.text));
        break;
    case mcp::LogEntry::Source::Client:
        // An error also fails the command, which reports it.
        if (entry.level == u"warning")
            printWarning(entry.text);
        else if (entry.level != u"error" && (m_verbose || entry.level != u"debug"))
            printNote({entry.text, Style::Dim});
        break;
    }
}

void SessionConsole::showExchange(ExchangeId id) const
{
    const net::Exchange *exchange = m_session.desk().traffic().find(id);
    if (!exchange || exchange->server != m_session.server().label())
        return;
    QStringList parts{exchange->summary(), exchange->status ? QString::number(exchange->status) : QString(),
                      shownDuration(exchange->totalMs), exchange->failure};
    parts.removeAll(QString());
    printNote({QString("[%1] %2").arg(QString::number(id), parts.join("  ")), Style::Dim});
}

} // namespace mcpdesk::cli
