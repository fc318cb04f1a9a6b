#include "app/cli/Command.h"

#include "app/cli/Approval.h"
#include "app/cli/SessionConsole.h"
#include "app/cli/Terminal.h"
#include "app/cli/vendors/Advising.h"
#include "app/desk/Sessions.h"

#include <QCoreApplication>

namespace mcpdesk::cli {
namespace {

QString remedyCommand(Error::Remedy remedy, const store::Server &server)
{
    switch (remedy) {
    case Error::Remedy::SignIn:
        return loginCommand(server);
    case Error::Remedy::MoreScope:
        return loginCommand(server, {"--add-scope", "SCOPE"});
    case Error::Remedy::RegisterAgain:
        return server.oauth.clientId.isEmpty() ? loginCommand(server, {"--register-again"}) : QString();
    default:
        return {};
    }
}

} // namespace

std::optional<store::Target> targetNamed(desk::Desk &desk, const QString &server)
{
    if (server.isEmpty())
        return std::nullopt;
    const Result<store::Server> found = desk.servers().resolve(server);
    return found ? std::optional(store::targetOf(*found)) : std::nullopt;
}

QString loginCommand(const store::Server &server, const QStringList &options)
{
    QStringList words{"mcpdesk-cli", "login", server.label()};
    if (!server.account.isEmpty())
        words << "--account" << server.account;
    return joinWords(words + options);
}

Exit exitFor(const Error &error)
{
    switch (error.kind) {
    case Error::Kind::Usage:
        return Exit::Usage;
    case Error::Kind::Refused:
        return Exit::Refused;
    case Error::Kind::SignIn:
        return Exit::SignIn;
    default:
        return Exit::Unreachable;
    }
}

Command::Command() = default;

Command::~Command()
{
    // Children use the desk, so they go first; the newest may use an older one.
    onOutputFailure({});
    while (!children().isEmpty())
        delete children().last();
}

void Command::declareAll(Options &options)
{
    options.flag("--json", m_json, Tr::tr("Print the result as JSON"));
    declare(options);
}

int Command::execute()
{
    onOutputFailure([this] { later(this, [this] { interrupt(Exit::Done); }); });
    later(this, [this] { run(); });
    QCoreApplication::exec();
    clearProgress();
    if (m_desk) {
        m_desk->flushTraffic();
        m_desk->database().flush();
        QCoreApplication::sendPostedEvents(&m_desk->database());
    }
    Exit exit = m_exit.value_or(Exit::Interrupted);
    if (const QString failure = outputFailure().value_or(QString()); !failure.isEmpty()) {
        printError({.cause = Tr::tr("The output could not be written: %1.").arg(failure)});
        exit = exit == Exit::Done ? Exit::Usage : exit;
    }
    if (exit == Exit::Done && outputFailure() && wasInterrupted())
        exit = Exit::Interrupted;
    return static_cast<int>(exit);
}

desk::Desk &Command::desk()
{
    if (!m_desk) {
        m_desk = std::make_unique<desk::Desk>();
        const auto warn = [this, last = QString()](const Error &problem) mutable {
            if (std::exchange(last, problem.cause) != problem.cause)
                printWarning(m_desk->masked(problem).toString());
        };
        connect(&m_desk->database(), &store::Database::problem, this, warn);
    }
    return *m_desk;
}

void Command::finish(Exit exit)
{
    if (m_exit)
        return;
    m_exit = exit;
    later(this, [this] { endSessions(); });
}

void Command::finishWith(const Text &text, const json::Value &asJson)
{
    if (m_json)
        printJson(asJson);
    else
        printLine(text);
    finish();
}

void Command::finishWithList(const json::Value &asJson, const QStringList &header, const QList<Texts> &rows,
                             const QString &ifEmpty)
{
    if (m_json)
        printJson(asJson);
    else if (rows.isEmpty())
        printNote(ifEmpty);
    else
        printTable(header, rows);
    finish();
}

void Command::endSessions()
{
    if (!m_consoles.isEmpty())
        m_consoles.takeLast()->revokeUnkeptGrant([this] { endSessions(); });
    else if (m_sessions)
        m_sessions->closeAll(this, QCoreApplication::quit);
    else if (m_desk)
        m_desk->grants().whenIdle(this, QCoreApplication::quit);
    else
        QCoreApplication::quit();
}

void Command::failWith(const Error &error)
{
    if (m_exit)
        return;
    report(error);
    finish(exitFor(error));
}

void Command::report(Error error)
{
    if (m_consoles.size() == 1) {
        if (error.step == Step::Launch)
            m_consoles.first()->showLastStderr();
        if (const QString command = remedyCommand(error.remedy, m_consoles.first()->session().server());
            !command.isEmpty())
            error.advice = Tr::tr("%1 Run: %2").arg(error.advice, command).trimmed();
    }
    printError(m_desk ? m_desk->masked(error) : error);
}

void Command::withSession(const QString &server, const ServerOptions &options,
                          std::function<void(desk::Session &)> next)
{
    then<store::Server>([&](const store::Server &applied) {
        withSession(applied, options, options.sessionOptions(), std::move(next));
    })(resolveServer(desk(), server).and_then([&](const store::Server &found) { return options.appliedTo(found); }));
}

void Command::withSession(const store::Server &server, const ServerOptions &options,
                          desk::SessionOptions sessionOptions, std::function<void(desk::Session &)> next)
{
    if (server.needsApproval) {
        askForApproval(desk(), server, this, then([=, this] {
                           store::Server approved = server;
                           approved.needsApproval = false;
                           withSession(approved, options, sessionOptions, next);
                       }));
        return;
    }
    catchInterruptsOnce();
    // Every session leaves traffic to store, and the file opens while the server answers.
    desk().database().warmUp();
    if (!m_sessions)
        m_sessions = new desk::Sessions(desk(), this);
    desk::Session *session = &m_sessions->add(server, std::move(sessionOptions));
    m_consoles.append(new SessionConsole(*session, options));
    if (!options.hasTimeout())
        return next(*session);
    // A wait that the user has typed holds for the sign-in too.
    session->prepare(this, then([session, next] {
                         session->authenticator()->setSignInTimeout(*session->server().timeout);
                         next(*session);
                     }));
}

void Command::onInterrupt(std::function<void()> handler)
{
    m_onInterrupt = std::move(handler);
    catchInterruptsOnce();
}

void Command::catchInterruptsOnce()
{
    if (std::exchange(m_catchesInterrupts, true))
        return;
    catchInterrupts(this, [this] {
        // Ends the line of the "^C", or of a question.
        if (isTerminal(Stream::Err))
            printNote({});
        if (m_exit)
            QCoreApplication::quit();
        else
            interrupt(Exit::Interrupted);
    });
}

void Command::interrupt(Exit exit)
{
    if (m_onInterrupt && !m_exit)
        std::exchange(m_onInterrupt, {})();
    else
        finish(exit);
}

void ServerCommand::declare(Options &options)
{
    options.argument("SERVER", m_server, serverHelp());
    declareOwn(options);
    m_options.declare(options);
}

void ServerCommand::run()
{
    const Result<store::Server> server =
        prepare().and_then([&] { return resolveServer(desk(), m_server); }).and_then([&](const auto &found) {
            return m_options.appliedTo(found);
        });
    if (!server)
        return failWith(server.error());
    desk::SessionOptions options = m_options.sessionOptions();
    adjust(options);
    withSession(*server, m_options, options, [this](desk::Session &session) { runOn(session); });
}

} // namespace mcpdesk::cli
