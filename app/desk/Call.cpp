#include "app/desk/Call.h"

#include "app/base/Log.h"
#include "app/desk/Desk.h"
#include "app/desk/Gate.h"
#include "app/desk/Outcome.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "app/desk/Targets.h"
#include "app/desk/vendors/CurrentSet.h"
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

store::Effect storedEffect(const mcp::Tool &tool)
{
    if (tool.effect() == mcp::Tool::Effect::Destructive)
        return store::Effect::Destructive;
    return tool.isWrite() ? store::Effect::Write : store::Effect::Read;
}

/// More is masked than is kept, so that a secret across the end of what is kept is still recognised.
QString maskedStart(const mcp::Reply &reply, const secrets::Redactor &redactor)
{
    constexpr qsizetype keptBytes = qsizetype{64} * 1024;
    constexpr qsizetype marginBytes = qsizetype{16} * 1024;
    const qsizetype result = reply.raw.left(marginBytes).indexOf("\"result\"");
    const qsizetype start = std::max(reply.raw.indexOf('{', std::max(result, qsizetype{0})), qsizetype{0});
    const QByteArray masked = redactor.redact(reply.raw.mid(start, keptBytes + marginBytes));
    return QString::fromUtf8(masked.left(std::max(masked.size() - marginBytes, qsizetype{0})));
}

} // namespace

CallRequest onceMore(CallRequest request, const CallReport &report)
{
    if (report.outcome == Outcome::Unknown) {
        request.retryOf = report.historyId;
        request.origin = report.target;
    } else if (request.retryOf == 0) {
        request.renewIds();
    }
    return request;
}

template <class T, class Next> Callback<T> Call::then(Next next)
{
    return [this, next](const Result<T> &outcome) {
        if (!m_work)
            return;
        if (!outcome)
            take(fail(outcome.error()));
        else if (!m_session || (!m_session->client() && !m_request.forward))
            take(fail(mcp::connectionClosed()));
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
    // A gateway has opened the file long before, and would pay for this on each call.
    if (!m_request.forward)
        m_desk.database().warmUp();
    // What was meant for the former settings must not go out under the new ones.
    connect(&session, &Session::serverChanged, this, [this] {
        if (m_work && !m_clock.isValid())
            take(fail(serverWasEdited()));
    });
    if (m_request.forward)
        session.prepare(m_work, then([this] { check(); }));
    else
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
        take(fail(m_report.input.toResult().error()));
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
            take(fail(checked.call.error()));
            return;
        }
        m_entry = {.call = *checked.call,
                   .effect = storedEffect(m_request.tool),
                   .retryOf = m_request.retryOf,
                   .caller = m_request.caller};
        then([this] { gate(); })(checked.input.toResult());
    });
}

void Call::gate()
{
    m_entry.call = madeOn(*m_session, m_entry.call);
    m_report.target = m_entry.call.target();
    const GateFacts facts{.target = m_report.target, .caution = cautionFor(m_request, m_session->server())};
    const auto decide = [this](const GateFacts &all) {
        then<QList<Concern>>([this](const QList<Concern> &concerns) { confirm(concerns); })(
            concernsAbout(m_request, all));
    };
    if (!m_request.tool.isWrite() || facts.caution == store::Server::Caution::None) {
        decide(facts);
        return;
    }
    using Twin = std::optional<store::HistoryEntry>;
    const auto findTwin = [this, facts, decide](const QList<Concern> &ofService) {
        m_desk.history().unsettledTwin(m_entry.call, m_work, then<Twin>([facts, decide, ofService](const Twin &twin) {
                                           decide({facts.target, facts.caution, twin ? twin->id : 0, ofService});
                                       }));
    };
    findServiceConcerns(*m_session, m_request, m_work, then<QList<Concern>>(findTwin));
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
        m_request.confirm({concerns, m_entry.call.tool, withMasks(m_entry.call), m_entry.call.server, m_request.caller},
                          answer);
    else
        answer(false);
}

void Call::journal()
{
    // A read that is lost in a crash harms nobody, so it is recorded only once it has ended.
    if (!m_request.tool.isWrite()) {
        send();
        return;
    }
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
    const auto onInFlight = [this](bool inFlight) { m_inFlight = inFlight; };
    const auto onAnswer = [this](const Result<mcp::Reply> &answer) { take(answer); };
    m_entry.started = QDateTime::currentDateTimeUtc();
    m_clock.start();
    if (m_request.forward) {
        m_request.forward(onInFlight, m_work, onAnswer);
        return;
    }
    mcp::Client &client = *m_session->client();
    mcp::Request request = client.toolCall(m_request.tool, m_request.arguments);
    for (const json::Member &member : m_request.otherParams.members())
        request.params.set(member.name(), member.value);
    request.acceptsErrors = true;
    request.onInFlight = onInFlight;
    request.onQuestion = m_request.onQuestion;
    request.onProgress = [this](const mcp::Progress &progress) { emit progressed(progress); };
    client.request(std::move(request), m_work, onAnswer);
}

/// Every call ends here, with the server's answer or with the failure of any step.
void Call::take(const Result<mcp::Reply> &answer)
{
    const bool left = m_clock.isValid();
    const Ending ending = classify(answer, left, m_request.tool.isWrite());
    m_report.durationMs = left ? m_clock.elapsed() : 0;
    m_report.reply = answer.value_or(mcp::Reply());
    m_report.outcome = ending.outcome;
    qCDebug(deskLog) << m_request.tool.name() << "ends as" << store::keyword(ending.outcome) << "- left:" << left
                     << ending.error.value_or(Error()).cause;
    m_report.verdict = ending.verdict;
    if (ending.error) {
        Error error = m_session ? vendors::explained(m_session->service(), *ending.error) : *ending.error;
        // What to do about an unknown write outranks whatever the service advises.
        if (ending.outcome == Outcome::Unknown)
            error.advice = ending.error->advice;
        m_report.error = m_desk.masked(error);
    }
    if (m_report.reply.result.exists() && !m_request.forward)
        examine();
    else
        finish();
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
    take(fail({.kind = Error::Kind::Cancelled,
               .step = Step::Call,
               .cause = Tr::tr("The call was cancelled."),
               .mayHaveRun = m_inFlight}));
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
    if (m_entry.resultTooLarge())
        m_entry.resultStart = maskedStart(m_report.reply, m_desk.redactor());
    else
        m_entry.result = m_desk.redactor().redact(m_report.reply.result);
    m_desk.history().finish(m_entry);
    // A retry that failed may have failed for its own reasons, and says nothing of the first attempt.
    const bool conclusive =
        m_report.outcome == Outcome::Ok || m_report.verdict.kind == vendors::Verdict::Kind::Rejected;
    if (m_entry.retryOf != 0 && conclusive)
        m_desk.history().settle(m_entry.retryOf, &m_desk, [](const Result<> &) {});
}

} // namespace mcpdesk::desk
