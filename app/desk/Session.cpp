#include "app/desk/Session.h"

#include "app/base/Log.h"
#include "app/desk/Desk.h"

namespace mcpdesk::desk {

Error serverWasEdited()
{
    return {.kind = Error::Kind::Cancelled,
            .step = Step::Call,
            .cause = Tr::tr("The server's settings were changed."),
            .advice = Tr::tr("Start again to use the new settings."),
            .remedy = Error::Remedy::Retry};
}

Session::Connection::Connection(std::shared_ptr<PreparedServer> server, net::TrafficLog &traffic,
                                const mcp::ClientOptions &options, QObject *parent)
    : QObject(parent), prepared(std::move(server)), client(prepared->server, prepared->authenticator, traffic, options)
{
}

Session::Session(Desk &desk, store::Server server, SessionOptions options, QObject *parent)
    : QObject(parent), m_desk(desk), m_server(std::move(server)), m_options(std::move(options))
{
}

Session::~Session()
{
    m_opening.resolve(fail(mcp::connectionClosed()));
    for (KeptList &kept : m_lists)
        kept.waiters.resolve(fail(mcp::connectionClosed()));
    delete m_attempt;
    if (m_prepared)
        m_prepared->authenticator.disconnect(this);
}

void Session::setServer(store::Server server)
{
    m_server = std::move(server);
    ++m_edits;
    releasePrepared();
    close();
    m_lists.fill({});
    m_info = {};
    m_faults.clear();
    emit promptChanged();
    emit serverChanged();
}

void Session::releasePrepared()
{
    if (!m_prepared)
        return;
    m_prepared->authenticator.disconnect(this);
    m_prepared->authenticator.cancelSignIn();
    // Held for one more turn, since its own code may be among our callers.
    later(this, [former = std::exchange(m_prepared, nullptr)] {});
}

std::shared_ptr<auth::Authenticator> Session::authenticator() const
{
    return {m_prepared, m_prepared ? &m_prepared->authenticator : nullptr};
}

void Session::prepare(QObject *context, Callback<> done)
{
    const auto finish = [this, alive = QPointer(this), edits = m_edits,
                         done = std::move(done)](const Result<store::Server> &withSecrets) {
        if (!alive || edits != m_edits) {
            done(fail(alive ? serverWasEdited() : mcp::connectionClosed()));
            return;
        }
        if (withSecrets && !m_prepared)
            adopt(*withSecrets);
        done(withSecrets.map([](const store::Server &) {}));
    };
    if (m_prepared)
        deliver(context, finish, m_prepared->server);
    else
        m_desk.servers().withSecrets(m_server, context, finish);
}

void Session::adopt(store::Server withSecrets)
{
    for (const QString &secret : withSecrets.secretValues())
        m_desk.redactor().remember(secret);
    m_prepared = std::make_shared<PreparedServer>(std::move(withSecrets), m_desk.grants());
    auth::Authenticator *authenticator = &m_prepared->authenticator;
    authenticator->setPolicy(m_options.signIn);
    authenticator->setDepartures(m_options.departures);
    if (m_options.browser)
        authenticator->setBrowser(*m_options.browser);
    authenticator->setPrecondition(
        [&http = authenticator->plainHttp(), url = m_prepared->server.url](const QStringList &scopes, auto... rest) {
            vendors::checkForAccounts(vendors::recognise(url, {}, scopes), http, url, rest...);
        });
    connect(authenticator, &auth::Authenticator::lapsed, this,
            [this](const Error &why) { addToLog({.level = "error", .text = why.cause}); });
    connect(authenticator, &auth::Authenticator::promptChanged, this, &Session::promptChanged);
    connect(authenticator, &auth::Authenticator::tolerated, this, &Session::noteFault);
    connect(authenticator, &auth::Authenticator::grantChanged, this, [this] {
        if (m_state == State::Open)
            invalidateAll();
        emit grantChanged();
    });
}

void Session::open(QObject *context, Callback<> done)
{
    if (m_state == State::Open) {
        deliver(context, std::move(done), Result<>());
        return;
    }
    if (!m_opening.join(context, std::move(done)))
        return;
    m_attempt = new QObject(this);
    prepare(m_attempt, [this, attempt = m_attempt](const Result<> &prepared) {
        if (attempt != m_attempt)
            return;
        if (prepared)
            startClient();
        else
            failWith(prepared.error());
    });
    setState(State::Opening);
}

void Session::startClient()
{
    m_connection = new Connection(m_prepared, m_desk.traffic(), m_options.client, this);
    mcp::Client *client = &m_connection->client;
    connect(client, &mcp::Client::logged, this, &Session::addToLog);
    connect(client, &mcp::Client::tolerated, this, &Session::noteFault);
    connect(client, &mcp::Client::notified, m_attempt,
            [this](const QString &method, const json::Value &params) { emit notified(method, params); });
    connect(client, &mcp::Client::listChanged, m_attempt, [this](mcp::ListKind kind) { invalidate(kind); });
    connect(client, &mcp::Client::resourceUpdated, m_attempt, [this](const QString &uri) {
        m_reads.remove(uri);
        emit resourceUpdated(uri);
    });
    connect(client, &mcp::Client::updatesEnded, m_attempt, [this](const Error &why) {
        addToLog({.level = "error", .text = why.cause});
        emit updatesEnded(explained(why));
    });
    connect(client, &mcp::Client::inputRequested, this, &Session::ask);
    connect(client, &mcp::Client::lost, m_attempt, [this](const Error &error) { failWith(error); });
    const store::KnownProtocol hint =
        m_options.recallsProtocol ? store::recallProtocol(m_desk.profile(), m_server) : store::KnownProtocol();
    client->open(hint, m_attempt, [this, attempt = m_attempt](const Result<> &outcome) {
        if (attempt == m_attempt)
            opened(outcome);
    });
}

void Session::opened(const Result<> &outcome)
{
    if (!outcome) {
        failWith(outcome.error());
        return;
    }
    m_info = client()->info();
    using Transport = store::Server::Transport;
    if (m_server.protocolVersion.isEmpty()) {
        const bool overSse = m_info.carrier == mcp::ServerInfo::Carrier::Sse;
        store::rememberProtocol(m_desk.profile(), m_server,
                                {m_info.protocolVersion, overSse ? Transport::Sse : Transport::StreamableHttp});
    }
    m_opening.resolve({});
    setState(State::Open);
}

Error Session::explained(const Error &error) const
{
    return m_desk.masked(vendors::explained(service(), error, m_server.url));
}

void Session::failWith(const Error &error)
{
    m_failure = explained(error);
    m_failure.mayHaveRun = false;
    if (error.step == Step::Launch)
        addToLog({.level = "error", .text = error.cause});
    dropClient(m_failure, nullptr, {});
    setState(error.kind == Error::Kind::Cancelled ? State::Closed : State::Failed);
}

void Session::close(QObject *context, std::function<void()> done)
{
    if (m_prepared && m_state == State::Opening)
        m_prepared->authenticator.cancelSignIn();
    dropClient(mcp::connectionClosed(), context, std::move(done));
    setState(State::Closed);
}

void Session::dropClient(const Error &reason, QObject *context, std::function<void()> done)
{
    m_opening.resolve(fail(reason));
    for (KeptList &kept : m_lists) {
        kept.waiters.resolve(fail(reason));
        kept.freshUntil = {};
    }
    m_reads.clear();
    if (context && done)
        m_closing.join(context, [done = std::move(done)](const Result<> &) { done(); });
    if (Connection *connection = std::exchange(m_connection, nullptr)) {
        connection->client.disconnect(m_attempt);
        ++m_closingClients;
        connection->client.close(&connection->client, [this, connection] {
            connection->deleteLater();
            if (--m_closingClients == 0)
                m_closing.resolve({});
        });
    }
    if (m_attempt)
        std::exchange(m_attempt, nullptr)->deleteLater();
    if (m_closingClients == 0)
        m_closing.resolve({});
}

void Session::setState(State state)
{
    qCDebug(deskLog) << m_server.label() << "goes to state" << static_cast<int>(state);
    if (std::exchange(m_state, state) != state)
        emit stateChanged();
}

std::optional<auth::Grant> Session::grant() const
{
    return m_prepared ? m_prepared->authenticator.grant() : m_desk.grants().find(m_server);
}

void Session::signIn(const auth::SignInOptions &options, QObject *context, Callback<auth::Grant> done)
{
    prepare(context, [this, options, context, done](const Result<> &prepared) {
        if (!prepared) {
            done(fail(prepared.error()));
        } else if (m_server.isStdio()) {
            done(fail(Error::Kind::Usage, Step::Input, Tr::tr("A stdio server has no sign-in."),
                      Tr::tr("Give it its credentials as environment variables.")));
        } else {
            authenticator()->signIn(options, context, [done, service = service()](const Result<auth::Grant> &grant) {
                done(grant.map_error([service](const Error &error) { return vendors::explained(service, error); }));
            });
        }
    });
}

void Session::signOut(QObject *context, Callback<auth::Revocation> done)
{
    close(context, [this, alive = QPointer(this), context, done] {
        if (!alive) {
            done(fail(mcp::connectionClosed()));
            return;
        }
        // What was listed for one credential is not shown without it.
        m_lists.fill({});
        prepare(context, [this, context, done](const Result<> &prepared) {
            if (prepared)
                authenticator()->signOut(context, done);
            else
                done(fail(prepared.error()));
        });
    });
}

void Session::setQuestionHandler(QObject *context, mcp::QuestionHandler handler)
{
    m_questionContext = context;
    m_onQuestion = std::move(handler);
}

void Session::ask(mcp::InputRequest *question)
{
    if (m_questionContext)
        m_onQuestion(question);
    else
        question->decline();
}

void Session::noteFault(const net::SeenFault &fault)
{
    if (std::ranges::count(m_faults, fault.fault, &net::SeenFault::fault) > 0)
        return;
    m_faults += fault;
    // A load balancer's cookie is no sign that anything is wrong.
    addToLog({.level = fault.fault == net::Fault::StickyCookie ? "debug" : "warning", .text = fault.toString()});
}

void Session::addToLog(mcp::LogEntry entry)
{
    constexpr qsizetype longestEntry = qsizetype{64} * 1024;
    entry.text = m_desk.redactor().redact(entry.text.left(2 * longestEntry)).left(longestEntry);
    entry.logger = m_desk.redactor().redact(entry.logger);
    if (m_log.size() == maxLogEntries)
        m_log.removeFirst();
    m_log += entry;
    emit logged(entry);
}

} // namespace mcpdesk::desk
