#include "app/desk/Call.h"

#include "app/desk/CallRecord.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "app/desk/services/CurrentSet.h"
#include "app/json/Preview.h"

namespace mcpdesk::desk {
namespace {

using store::Outcome;

json::Value withMasks(const store::Call &call)
{
    json::Value shown = call.arguments;
    for (const json::Path &path : call.secretPaths) {
        if (const json::Value &kept = json::find(shown, path); !kept.exists() || kept.isNull())
            shown = json::withValueAt(shown, path, secrets::mask).value_or(shown);
    }
    return shown;
}

QStringList outputMismatches(const mcp::Tool &tool, const json::Value &result)
{
    if (!tool.outputSchema().exists() || result["isError"].isTrue())
        return {};
    if (!result["structuredContent"].exists())
        return {Tr::tr("The tool has an output schema, but its result has no structuredContent.")};
    QStringList mismatches;
    for (const schema::Problem &problem :
         schema::Schema(tool.outputSchema()).validate(result["structuredContent"]).problems)
        mismatches += problem.toString();
    return mismatches;
}

QString unknownOutcomeAdvice()
{
    return Tr::tr("The write may or may not have run. Read the current state first, then retry it or mark it settled "
                  "in the history.");
}

} // namespace

template <class T, class Next> Callback<T> Call::then(Next next)
{
    return [this, next](const Result<T> &outcome) {
        if (!m_work)
            return;
        if (!outcome)
            failWith(outcome.error());
        else if (!m_session || !m_session->client())
            failWith(mcp::connectionClosed());
        else if constexpr (std::is_void_v<T>)
            next();
        else
            next(*outcome);
    };
}

Call::Call(Session &session, CallRequest request, QObject *parent)
    : QObject(parent),
      m_desk(session.desk()),
      m_session(&session),
      m_request(std::move(request)),
      m_work(new QObject(this))
{
    m_desk.database().warmUp();
    session.open(m_work, then([this] { check(); }));
}

Call::~Call()
{
    blockSignals(true);
    cancel();
}

void Call::check()
{
    if (const QList<json::Path> absent = m_request.absentSecrets(); !absent.isEmpty()) {
        for (const json::Path &path : absent)
            m_report.input.problems.push_back({path, "required", Tr::tr("This secret was not kept; enter it again.")});
        failWith(m_report.input.toResult().error());
        return;
    }
    struct Checked {
        schema::Report input;
        Result<store::Call> call;
    };
    const auto work = [request = m_request, server = m_session->server(), redactor = m_desk.sharedRedactor(),
                       profile = m_desk.profile()] {
        return Checked{request.validates ? schema::Schema(request.tool.inputSchema()).validate(request.arguments)
                                         : schema::Report(),
                       withDigest(storable(server, request, *redactor), request, profile)};
    };
    const qsizetype size = json::approximateSize(m_request.arguments, backgroundThreshold) +
                           json::approximateSize(m_request.tool.inputSchema(), backgroundThreshold);
    bySize(size, m_work, work, [this](const Checked &checked) {
        m_report.input = checked.input;
        if (!checked.call) {
            failWith(checked.call.error());
            return;
        }
        m_entry = {.call = *checked.call, .effect = storedEffect(m_request.tool), .retryOf = m_request.retryOf};
        then([this] { gatherConcerns(); })(checked.input.toResult());
    });
}

void Call::gatherConcerns()
{
    if (!m_request.tool.isWrite()) {
        send();
        return;
    }
    findServiceConcerns(*m_session, m_request, m_work,
                        then<QList<Concern>>([this](const QList<Concern> &concerns) { addCommonConcerns(concerns); }));
}

void Call::addCommonConcerns(const QList<Concern> &ofService)
{
    using Twin = std::optional<store::HistoryEntry>;
    m_desk.history().unsettledTwin(
        m_entry.call, m_work, then<Twin>([this, ofService](const Twin &twin) {
            QList<Concern> concerns = ofService;
            if (m_request.tool.effect() == mcp::Tool::Effect::Destructive)
                concerns += {Concern::Kind::Destructive, Tr::tr("The server marks this tool as destructive.")};
            if (twin && m_request.retryOf == 0) {
                concerns += {
                    Concern::Kind::UnsettledTwin,
                    Tr::tr("The same write was sent as call %1, and its outcome is still unknown. To repeat it safely, "
                           "use Retry in the history. Sending it as "
                           "a new call may do it twice.")
                        .arg(twin->id),
                    twin->id};
            }
            confirm(concerns);
        }));
}

void Call::confirm(const QList<Concern> &concerns)
{
    if (concerns.isEmpty()) {
        journal();
        return;
    }
    QStringList reasons;
    for (const Concern &concern : concerns)
        reasons += concern.text;
    const Result<> refusal =
        fail(Error::Kind::Refused, Step::Input,
             Tr::tr("The call was not confirmed, so nothing was sent. %1").arg(reasons.join(u' ')));
    const auto answer = [work = QPointer(m_work), next = then([this] { journal(); }), refusal](bool yes) {
        if (work)
            deliver(work, next, yes ? Result<>() : refusal);
    };
    if (m_request.confirm)
        m_request.confirm({concerns, m_entry.call.tool, withMasks(m_entry.call)}, answer);
    else
        answer(false);
}

void Call::journal()
{
    m_entry.started = QDateTime::currentDateTimeUtc();
    m_journalling = true;
    // The desk is the context, so that an entry whose call is cancelled meanwhile is still closed.
    m_desk.history().begin(
        m_entry, &m_desk,
        [this, work = QPointer(m_work), &desk = m_desk, entry = m_entry](const Result<store::CallId> &id) mutable {
            if (work) {
                m_journalling = false;
                m_entry.id = id.value_or(0);
                then<store::CallId>([this](store::CallId) { send(); })(id);
            } else if (id) {
                entry.id = *id;
                entry.outcome = Outcome::NotSent;
                desk.history().finish(entry);
            }
        });
}

void Call::send()
{
    rememberSecrets(m_desk.redactor(), m_request.arguments, m_entry.call);
    mcp::Client &client = *m_session->client();
    mcp::Request request = client.toolCall(m_request.tool, m_request.arguments);
    for (const json::Member &member : m_request.otherParams.members())
        request.params.set(member.name(), member.value);
    request.acceptsErrors = true;
    request.onInFlight = [this](bool inFlight) { m_inFlight = inFlight; };
    request.onProgress = [this](const mcp::Progress &progress) { emit progressed(progress); };
    m_entry.started = QDateTime::currentDateTimeUtc();
    m_clock.start();
    client.request(std::move(request), m_work, [this](const Result<mcp::Reply> &reply) { take(reply); });
}

void Call::take(const Result<mcp::Reply> &reply)
{
    m_report.durationMs = m_clock.elapsed();
    if (reply)
        m_report.reply = *reply;
    const Result<mcp::Reply> answer = reply.and_then([](const mcp::Reply &it) { return it.successful(Step::Call); });
    if (!answer) {
        failWith(answer.error());
        return;
    }
    m_report.verdict = services::readVerdict(answer->result);
    m_report.outcome = outcomeOfVerdict(m_report.verdict.kind, m_request.tool.isWrite());
    if (m_report.outcome == Outcome::Unknown) {
        m_report.error = {.kind = Error::Kind::Protocol,
                          .step = Step::Call,
                          .cause = Tr::tr("The server is not sure what became of the call."),
                          .advice = unknownOutcomeAdvice(),
                          .exchange = answer->exchange,
                          .mayHaveRun = true};
    }
    examine();
}

void Call::examine()
{
    const bool checksOutput = m_request.tool.outputSchema().exists();
    bySize(
        checksOutput ? m_report.reply.raw.size() : 0, m_work,
        [tool = m_request.tool, result = m_report.reply.result] { return outputMismatches(tool, result); },
        [this](const QStringList &mismatches) {
            m_report.outputMismatches = mismatches;
            finish();
        });
}

void Call::cancel()
{
    if (!m_work)
        return;
    // Deleted first and at once, so that the server hears of it before the caller can close the session.
    delete std::exchange(m_work, new QObject(this));
    if (m_report.reply.result.exists()) {
        finish();
        return;
    }
    m_report.durationMs = m_clock.isValid() ? m_clock.elapsed() : 0;
    failWith({.kind = Error::Kind::Cancelled,
              .step = Step::Call,
              .cause = Tr::tr("The call was cancelled."),
              .mayHaveRun = m_inFlight});
}

void Call::failWith(Error error)
{
    if (m_session)
        error = services::explained(m_session->service(), error);
    const bool left = m_clock.isValid();
    const bool turnedDown = error.httpStatus != 0 || m_report.reply.error.exists();
    if (left && error.mayHaveRun)
        m_report.outcome = m_request.tool.isWrite() ? Outcome::Unknown : Outcome::Failed;
    else if (m_report.reply.errorCode() == mcp::InternalError)
        m_report.outcome = Outcome::Failed;
    else
        m_report.outcome = left && turnedDown ? Outcome::Rejected : Outcome::NotSent;
    error.mayHaveRun = m_report.outcome == Outcome::Unknown;
    if (error.mayHaveRun) {
        error.advice = unknownOutcomeAdvice();
        error.remedy = Error::Remedy::None;
    }
    m_report.error = m_desk.masked(std::move(error));
    finish();
}

void Call::finish()
{
    std::exchange(m_work, nullptr)->deleteLater();
    if (!m_journalling && (m_entry.id != 0 || m_clock.isValid()))
        record();
    emit finished(m_report);
}

void Call::record()
{
    m_report.historyId = m_entry.id;
    m_entry.outcome = m_report.outcome;
    m_entry.durationMs = m_report.durationMs;
    m_entry.exchange = m_report.error ? m_report.error->exchange : m_report.reply.exchange;
    m_entry.error = m_report.error ? m_report.error->cause : QString();
    m_entry.resultBytes = m_report.reply.result.exists() ? m_report.reply.raw.size() : 0;
    if (!m_entry.resultTooLarge())
        m_entry.result = m_desk.redactor().redact(m_report.reply.result);
    m_desk.history().finish(m_entry);
    // A retry that failed may have failed for its own reasons, and says nothing of the first attempt.
    const bool conclusive =
        m_report.outcome == Outcome::Ok || m_report.verdict.kind == services::Verdict::Kind::Rejected;
    if (m_entry.retryOf != 0 && conclusive)
        m_desk.history().settle(m_entry.retryOf, &m_desk, [](const Result<> &) {});
}

} // namespace mcpdesk::desk
