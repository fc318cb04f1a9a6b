#pragma once

#include "app/desk/CallRequest.h"
#include "app/desk/PreparedServer.h"
#include "app/mcp/Client.h"
#include "app/vendors/Service.h"

#include <QDeadlineTimer>
#include <array>

namespace mcpdesk::desk {

class Desk;

struct SessionOptions {
    mcp::ClientOptions client;
    auth::Authenticator::Policy signIn = auth::Authenticator::Policy::Never;
    auth::Authenticator::Departures departures = auth::Authenticator::Departures::Refuse;
    /// Replaces net::openInBrowser.
    std::optional<auth::Browser> browser;
    /// Greets the server first in the way that worked last time. Off, it is met as on a first visit.
    bool recallsProtocol = true;
};

/// What `completion/complete` is asked.
struct CompletionQuery {
    enum class Target { Prompt, ResourceTemplate };

    Target target = Target::Prompt;
    QString name; ///< The prompt's name, or the URI template.
    QString argument;
    QString typed;
    json::Value otherArguments;
};

constexpr qsizetype maxLogEntries = 10'000;

/// How work ends whose server was edited under it.
Error serverWasEdited();

/// One server as one account: the path that the window, the CLI and every other caller take to it. Each method
/// that needs the server opens the session first. Tools are run by making a desk::Call.
class Session : public QObject {
    Q_OBJECT

public:
    enum class State { Closed, Opening, Open, Failed };
    enum class Freshness { Cached, Reload };

    /// `server` is as ServerList gives it; its secrets are read when first needed.
    Session(Desk &desk, store::Server server, SessionOptions options = {}, QObject *parent = nullptr);
    ~Session() override;

    Desk &desk() const { return m_desk; }
    const store::Server &server() const { return m_server; }
    /// Closes the session and ends all that was begun under the former settings; the next open() uses these.
    void setServer(store::Server server);
    State state() const { return m_state; }
    /// Why the state is Failed.
    const Error &failure() const { return m_failure; }
    /// Empty until Open.
    const mcp::ServerInfo &info() const { return m_info; }
    /// Whose conventions apply, by what the server has advertised so far.
    vendors::Service service() const { return vendors::recognise(m_server.url, m_info); }
    /// `error` as a user should read it: in the service's terms, and with secrets masked.
    Error explained(const Error &error) const;

    /// Signs in where it must and may, and shakes hands; it lists nothing. Callers share an attempt, which only
    /// close() cancels.
    void open(QObject *context, Callback<> done);
    /// Ends the server's session or process in good order. What waits fails with Kind::Cancelled. To restart a stdio
    /// server, open() in `done`.
    void close(QObject *context = nullptr, std::function<void()> done = {});

    /// Reads the server's secrets and makes the authenticator, without connecting. It fails if the server is edited
    /// meanwhile, so on success prepared() is set while `done` runs.
    void prepare(QObject *context, Callback<> done);
    /// Null until prepared, and again after setServer().
    std::shared_ptr<PreparedServer> prepared() const { return m_prepared; }
    /// That of prepared(), which it keeps alive.
    std::shared_ptr<auth::Authenticator> authenticator() const;
    /// Null unless Opening or Open. Do not keep it past the current turn of the event loop.
    mcp::Client *client() const { return m_connection ? &m_connection->client : nullptr; }

    std::optional<auth::Grant> grant() const;
    /// Signs in anew, whatever the policy. An open session then reports its lists as changed.
    void signIn(const auth::SignInOptions &options, QObject *context, Callback<auth::Grant> done);
    /// Closes the session and revokes its grant.
    void signOut(QObject *context, Callback<auth::Revocation> done);

    /// Every page of a list. It is kept until the server's hint runs out, the server says that it changed, or the
    /// grant does; with no hint, for five minutes.
    void list(mcp::ListKind kind, QObject *context, Callback<mcp::Listing> done,
              Freshness freshness = Freshness::Cached);
    /// The last list fetched, however old.
    const std::optional<mcp::Listing> &listed(mcp::ListKind kind) const;
    /// Fails with Kind::Usage, and the closest name, where there is no such tool.
    void tool(const QString &name, QObject *context, Callback<mcp::Tool> done);

    void readResource(const QString &uri, QObject *context, Callback<mcp::Reply> done,
                      Freshness freshness = Freshness::Cached);
    void getPrompt(const QString &name, const json::Value &arguments, QObject *context, Callback<mcp::Reply> done);
    /// Empty where the server offers no completion.
    void complete(const CompletionQuery &query, QObject *context, Callback<QStringList> done);
    void subscribe(const QString &uri, QObject *context, Callback<> done);
    void unsubscribe(const QString &uri, QObject *context, Callback<> done);
    void setLogLevel(const QString &level, QObject *context, Callback<> done);
    /// Any method. A `tools/call` is sent unchecked, but confirmed and journalled like any other; where its outcome
    /// is unknown it fails with Error::mayHaveRun. That flag is never set for a method known to be a read.
    void request(mcp::Request request, QObject *context, Callback<mcp::Reply> done, const Confirm &confirm = {});

    /// While `context` lives, `handler` takes each question of the server that no request's own handler does.
    void setQuestionHandler(QObject *context, mcp::QuestionHandler handler);
    /// Hands a question to that handler. Without one, it is declined.
    void ask(mcp::InputRequest *question);

    /// The newest entries, oldest first, with secrets masked.
    const QList<mcp::LogEntry> &log() const { return m_log; }
    /// The server's faults that were got through, each kind once.
    const QList<net::SeenFault> &faults() const { return m_faults; }
    /// Names the fault in the log, unless its kind has been named.
    void noteFault(const net::SeenFault &fault);

signals:
    void stateChanged();
    /// setServer() was called.
    void serverChanged();
    /// Forwarded from the authenticator.
    void promptChanged();
    void grantChanged();
    /// That list is out of date; list() fetches it again.
    void listChanged(mcpdesk::mcp::ListKind kind);
    /// listed() has a new answer.
    void listFetched(mcpdesk::mcp::ListKind kind);
    void resourceUpdated(const QString &uri);
    /// Every subscription to a resource is gone.
    void updatesEnded(const mcpdesk::Error &why);
    void notified(const QString &method, const mcpdesk::json::Value &params);
    void logged(const mcpdesk::mcp::LogEntry &entry);

private:
    /// A client, with the credentials that it needs until it has closed.
    struct Connection : QObject {
        Connection(std::shared_ptr<PreparedServer> server, net::TrafficLog &traffic, const mcp::ClientOptions &options,
                   QObject *parent);

        std::shared_ptr<PreparedServer> prepared;
        mcp::Client client;
    };
    struct KeptList {
        std::optional<mcp::Listing> listing;
        QDeadlineTimer freshUntil;
        Waiters<mcp::Listing> waiters;
        bool changedMeanwhile = false;
    };
    struct KeptRead {
        mcp::Reply reply;
        QDeadlineTimer freshUntil;
    };

    void adopt(store::Server withSecrets);
    void releasePrepared();
    void startClient();
    void opened(const Result<> &outcome);
    void failWith(const Error &error);
    void dropClient(const Error &reason, QObject *context, std::function<void()> done);
    void setState(State state);
    void fetch(mcp::ListKind kind);
    void invalidate(mcp::ListKind kind);
    void invalidateAll();
    void callRaw(const mcp::Request &request, QObject *context, Callback<mcp::Reply> done, const Confirm &confirm);
    void addToLog(mcp::LogEntry entry);
    /// Opens the session, then runs `action(client, done)`, with errors masked.
    template <class T, class Action> void whenOpen(QObject *context, Callback<T> done, Action action);

    Desk &m_desk;
    store::Server m_server;
    int m_edits = 0;
    std::shared_ptr<PreparedServer> m_prepared;
    SessionOptions m_options;
    State m_state = State::Closed;
    Error m_failure;
    mcp::ServerInfo m_info;
    Connection *m_connection = nullptr;
    QObject *m_attempt = nullptr; ///< The context of all work that ends with the client.
    QPointer<QObject> m_questionContext;
    mcp::QuestionHandler m_onQuestion;
    Waiters<> m_opening;
    Waiters<> m_closing;
    int m_closingClients = 0;
    std::array<KeptList, 5> m_lists;
    QHash<QString, KeptRead> m_reads;
    QList<mcp::LogEntry> m_log;
    QList<net::SeenFault> m_faults;
};

} // namespace mcpdesk::desk
