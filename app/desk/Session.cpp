#include "app/desk/Session.h"

#include "app/desk/Desk.h"

#include <QMetaMethod>

namespace mcpdesk::desk {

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
    // Clients, also those still closing, go before the authenticators that carry their requests.
    qDeleteAll(findChildren<mcp::Client *>(Qt::FindDirectChildrenOnly));
    qDeleteAll(findChildren<auth::Authenticator *>(Qt::FindDirectChildrenOnly));
}

void Session::setServer(store::Server server)
{
    auth::Authenticator *old = m_authenticator;
    m_server = std::move(server);
    close(this, [old] {
        if (old)
            old->deleteLater();
    });
    if (old)
        old->disconnect(this);
    m_lists.fill({});
    m_authenticator = nullptr;
    m_prepared = {};
    m_info = {};
    m_faults.clear();
}

void Session::prepare(QObject *context, Callback<> done)
{
    if (m_authenticator) {
        deliver(context, std::move(done), Result<>());
        return;
    }
    m_desk.servers().withSecrets(m_server, context, [this, alive = QPointer(this), done](Result<store::Server> server) {
        if (alive && server && !m_authenticator)
            adopt(std::move(*server));
        done(alive ? server.map([](const store::Server &) {}) : fail(mcp::connectionClosed()));
    });
}

void Session::adopt(store::Server prepared)
{
    m_prepared = std::move(prepared);
    for (const QString &secret : m_prepared.secretValues())
        m_desk.redactor().remember(secret);
    m_authenticator = new auth::Authenticator(m_prepared, m_desk.grants(), this);
    m_authenticator->setPolicy(m_options.signIn);
    m_authenticator->setDepartures(m_options.departures);
    if (m_options.browser)
        m_authenticator->setBrowser(*m_options.browser);
    connect(m_authenticator, &auth::Authenticator::promptChanged, this, &Session::promptChanged);
    connect(m_authenticator, &auth::Authenticator::tolerated, this, &Session::noteFault);
    connect(m_authenticator, &auth::Authenticator::grantChanged, this, [this] {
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
        if (attempt == m_attempt)
            prepared ? startClient() : opened(prepared);
    });
    setState(State::Opening);
}

void Session::startClient()
{
    m_client = new mcp::Client(m_prepared, *m_authenticator, m_desk.traffic(), m_options.client, this);
    connect(m_client, &mcp::Client::logged, this, &Session::addToLog);
    connect(m_client, &mcp::Client::tolerated, this, &Session::noteFault);
    connect(m_client, &mcp::Client::notified, m_attempt,
            [this](const QString &method, const json::Value &params) { emit notified(method, params); });
    connect(m_client, &mcp::Client::listChanged, m_attempt, [this](mcp::ListKind kind) { invalidate(kind); });
    connect(m_client, &mcp::Client::resourceUpdated, m_attempt, [this](const QString &uri) {
        m_reads.remove(uri);
        emit resourceUpdated(uri);
    });
    connect(m_client, &mcp::Client::updatesEnded, m_attempt, [this](const Error &why) {
        addToLog({.level = "error", .text = why.cause});
        emit updatesEnded(explained(why));
    });
    connect(m_client, &mcp::Client::inputRequested, this, [this](mcp::InputRequest *request) {
        if (isSignalConnected(QMetaMethod::fromSignal(&Session::inputRequested)))
            emit inputRequested(request);
        else
            request->decline();
    });
    connect(m_client, &mcp::Client::lost, m_attempt, [this](const Error &error) { failWith(error); });
    const store::KnownProtocol hint =
        m_options.recallsProtocol ? store::recallProtocol(m_desk.profile(), m_server) : store::KnownProtocol();
    m_client->open(hint, m_attempt, [this, attempt = m_attempt](const Result<> &outcome) {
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
    m_info = m_client->info();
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
    return m_desk.masked(services::explained(service(), error, m_server.url));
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
    if (m_authenticator && m_state == State::Opening)
        m_authenticator->cancelSignIn();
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
    if (mcp::Client *client = std::exchange(m_client, nullptr)) {
        client->disconnect(m_attempt);
        ++m_closingClients;
        client->close(client, [this, client] {
            client->deleteLater();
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
    if (std::exchange(m_state, state) != state)
        emit stateChanged();
}

std::optional<auth::Grant> Session::grant() const
{
    return m_authenticator ? m_authenticator->grant() : m_desk.grants().find(m_server);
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
            m_authenticator->signIn(options, context, [done, service = service()](const Result<auth::Grant> &grant) {
                done(grant.map_error([service](const Error &error) { return services::explained(service, error); }));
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
                m_authenticator->signOut(context, done);
            else
                done(fail(prepared.error()));
        });
    });
}

void Session::noteFault(const net::SeenFault &fault)
{
    if (std::ranges::count(m_faults, fault.fault, &net::SeenFault::fault) > 0)
        return;
    m_faults += fault;
    addToLog({.level = "warning", .text = fault.toString()});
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
