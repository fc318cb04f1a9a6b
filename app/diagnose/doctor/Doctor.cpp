#include "app/diagnose/doctor/Doctor.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/ShutdownTask.h"
#include "app/diagnose/doctor/Prospects.h"

namespace mcpdesk::diagnose {

namespace {

constexpr auto checkupNote = "checkup";

struct Stage {
    Step step;
    void (*run)(Visit &);
    QString rule;
};

std::vector<Stage> stagesFor(const Visit &visit)
{
    const Stage handshake{Step::Handshake, checkHandshake,
                          Tr::tr("The server answers initialize or server/discover with a protocol version that the "
                                 "client knows (MCP, Lifecycle).")};
    const Stage catalog{Step::Catalog, checkCatalog,
                        Tr::tr("The server lists every page of what it offers (MCP, Tools and Pagination).")};
    if (visit.server.isStdio())
        return {{Step::Launch, checkLaunch, Tr::tr("The client starts the server as a child process (MCP, stdio).")},
                handshake,
                catalog};
    std::vector<Stage> stages{
        {Step::Input, checkUrl, Tr::tr("A server is named by one https URL, with no fragment (MCP, Authorization).")},
        {Step::Dns, checkDns, Tr::tr("The host name resolves to an address.")},
        {Step::Connect, checkTcp, Tr::tr("The port accepts connections.")},
        {Step::Tls, checkTls,
         Tr::tr("The certificate is current, names the host, and chains to a trusted authority (RFC 9110, 4.3.4).")},
        {Step::Challenge, checkChallenge,
         Tr::tr("The endpoint answers a POST with JSON-RPC, or with 401 and a Bearer challenge (MCP, Transports and "
                "Authorization).")},
        {Step::ResourceMetadata, checkResourceMetadata,
         Tr::tr("A protected server publishes JSON that names itself and its authorization servers (RFC 9728).")},
        {Step::ServerMetadata, checkServerMetadata,
         Tr::tr("The issuer publishes its endpoints as JSON at a well-known address (RFC 8414).")},
        {Step::Registration, checkRegistration,
         Tr::tr("A client registers itself (RFC 7591), shows a metadata document, or is registered beforehand (MCP, "
                "Authorization).")},
        {Step::Authorization, checkAuthorization,
         Tr::tr("The browser returns with a code, its state and the issuer (RFC 6749, 4.1; RFC 9207).")},
        {Step::Token, checkToken,
         Tr::tr("The code and its PKCE verifier buy a token for this resource (RFC 7636, RFC 8707).")},
        {Step::Refresh, checkRefresh, Tr::tr("A refresh token buys a new access token (RFC 6749, 6).")},
        handshake,
        catalog,
    };
    if (visit.options.signsIn)
        stages.push_back({Step::Revocation, checkRevocation, Tr::tr("A client can end its own grant (RFC 7009).")});
    return stages;
}

/// Why a step cannot run; empty if it can.
QString obstacleTo(Step step, const Visit &visit)
{
    const bool isAboutSignIn = step >= Step::ResourceMetadata && step <= Step::Refresh;
    const bool unreachable = visit.hasFailed(Step::Input, Step::Challenge) && !visit.evidence.wantsSignIn;
    if (unreachable || (step == Step::Catalog && visit.hasFailed(Step::Handshake, Step::Handshake)))
        return Tr::tr("An earlier step failed.");
    if (isAboutSignIn && !visit.evidence.wantsSignIn)
        return Tr::tr("The server asks for no sign-in.");
    // A fault in one document does not hide those in the next, but nobody is asked to sign in after it.
    const bool blocked = step == Step::ServerMetadata ? !visit.evidence.knowsResource
                                                      : visit.hasFailed(Step::ResourceMetadata, Step::Token);
    return isAboutSignIn && blocked ? Tr::tr("An earlier step failed.") : QString();
}

} // namespace

Doctor::Doctor(desk::Desk &desk, store::Server server, DoctorOptions options, QObject *parent, Callback<Checkup> done)
    : QObject(parent), m_visit(std::make_unique<Visit>(desk, std::move(options))), m_done(std::move(done))
{
    Visit &visit = *m_visit;
    visit.owner = this;
    visit.diagnosis = {.server = server.label(),
                       .address = server.shownAddress(),
                       .assistant = visit.options.assistant.value_or(assistants::Preset()).title,
                       .started = QDateTime::currentDateTimeUtc()};
    visit.changed = [this] { emit progressed(); };
    visit.ended = [this] {
        later(this, [this] { runNext(); });
        emit progressed();
    };
    // The task is over when the doctor is, which is after it has revoked its trial sign-in.
    auto *task = new desk::ShutdownTask(desk, [this](QObject *, const std::function<void()> &) { cancel(); });
    connect(this, &QObject::destroyed, task, [task] { delete task; });
    desk.servers().withSecrets(std::move(server), this, [this, &visit](const Result<store::Server> &ready) {
        if (!ready)
            return deliver(this, m_done, fail(ready.error()));
        visit.server = *ready;
        visit.evidence.isStdio = ready->isStdio();
        visit.evidence.url = ready->url;
        visit.http = new auth::GuardedHttp(visit.desk.traffic(), *ready, this);
        connect(visit.http, &auth::GuardedHttp::tolerated, this,
                [&visit](const net::SeenFault &fault) { visit.warnOf(fault); });
        runNext();
    });
}

Doctor::~Doctor()
{
    // All of them use the visit, and the newest may use an older one.
    while (!children().isEmpty())
        delete children().last();
}

const Diagnosis &Doctor::diagnosis() const
{
    return m_visit->diagnosis;
}

std::optional<auth::Prompt> Doctor::prompt() const
{
    return m_visit->prompt;
}

void Doctor::cancel()
{
    m_cancelled = true;
    // A request for tokens is seen through, so that what it buys can be revoked.
    const Step step = m_visit->check.step;
    if (!m_visit->underWay || step == Step::Token || step == Step::Refresh || step == Step::Revocation)
        return;
    m_visit->skip(Tr::tr("Cancelled."));
}

void Doctor::runNext()
{
    Visit &visit = *m_visit;
    delete std::exchange(visit.work, nullptr);
    const std::vector<Stage> stages = stagesFor(visit);
    if (m_next == stages.size())
        return conclude();
    const Stage &stage = stages[m_next++];
    visit.check = {.step = stage.step, .rule = stage.rule};
    visit.work = new QObject(this);
    visit.underWay = true;
    visit.clock.start();
    const QString obstacle = m_cancelled ? Tr::tr("Cancelled.") : obstacleTo(stage.step, visit);
    if (obstacle.isEmpty() || stage.step == Step::Revocation)
        stage.run(visit);
    else
        visit.skip(obstacle);
}

void Doctor::conclude()
{
    Visit &visit = *m_visit;
    if (desk::Session *session = std::exchange(visit.session, nullptr))
        return session->close(this, [this] { conclude(); });
    const auto work = [diagnosis = visit.diagnosis, evidence = visit.evidence] {
        return judgeAssistants(diagnosis, evidence);
    };
    inBackground(this, work, [this, &visit](const QList<AssistantVerdict> &verdicts) {
        visit.diagnosis.assistants = verdicts;
        const Checkup checkup{visit.diagnosis, visit.evidence.catalog};
        const json::Value catalog = checkup.catalog.tools.exists() ? toJson(checkup.catalog) : json::Value();
        visit.desk.notes().write(visit.server, store::Notes::Topic::Catalog, checkupNote,
                                 json::Value::object({{"diagnosis", toJson(checkup.diagnosis)}, {"catalog", catalog}}));
        deliver(this, m_done, checkup);
    });
}

void recallCheckup(desk::Desk &desk, const store::Server &server, QObject *context,
                   std::function<void(const Checkup &)> done)
{
    desk.notes().read(server, store::Notes::Topic::Catalog, checkupNote, context,
                      [done = std::move(done)](const Result<json::Value> &read) {
                          const json::Value note = read.value_or(json::Value());
                          done({readDiagnosis(note["diagnosis"]),
                                checks::readSnapshot(note["catalog"], {}).value_or(checks::Snapshot())});
                      });
}

} // namespace mcpdesk::diagnose
