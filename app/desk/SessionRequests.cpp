// What a session asks of its server, and keeps of the answers. Opening and closing are in Session.cpp.
#include "app/base/ClosestName.h"
#include "app/desk/Call.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"

namespace mcpdesk::desk {
namespace {

using mcp::ListKind;

/// For legacy servers, which give no hint. Deputise allows this long.
constexpr std::chrono::minutes unhintedFreshness{5};
constexpr qsizetype maxKeptReads = 64;

Error noSuchTool(const QString &name, const mcp::Listing &listing)
{
    const QString closest = closestName(name, listing.names());
    const QString hint = closest.isEmpty() ? Tr::tr("Check its name, and the scopes that were granted.")
                                           : Tr::tr("Did you mean %1?").arg(closest);
    return {.kind = Error::Kind::Usage,
            .step = Step::Input,
            .cause = Tr::tr("The server lists no tool named %1.").arg(name),
            .advice = (QStringList(hint) + listing.warnings.filter(name)).join(u' '),
            .reason = Error::Reason::NoSuchTool};
}

} // namespace

template <class T, class Action> void Session::whenOpen(QObject *context, Callback<T> done, Action action)
{
    const Callback<T> masking = [&desk = m_desk, service = service(), done = std::move(done)](Result<T> outcome) {
        if (!outcome)
            outcome.error() = desk.masked(vendors::explained(service, outcome.error()));
        done(std::move(outcome));
    };
    open(context, [self = QPointer(this), masking, action](const Result<> &opened) {
        if (opened && self && self->m_state == State::Open)
            action(*self->client(), masking);
        else
            masking(fail(opened ? mcp::connectionClosed() : opened.error()));
    });
}

const std::optional<mcp::Listing> &Session::listed(ListKind kind) const
{
    return m_lists.at(static_cast<size_t>(kind)).listing;
}

void Session::list(ListKind kind, QObject *context, Callback<mcp::Listing> done, Freshness freshness)
{
    whenOpen(context, std::move(done), [=, this](mcp::Client &, const Callback<mcp::Listing> &reply) {
        KeptList &kept = m_lists.at(static_cast<size_t>(kind));
        if (freshness == Freshness::Cached && kept.listing && !kept.freshUntil.hasExpired())
            reply(*kept.listing);
        else if (kept.waiters.join(context, reply))
            fetch(kind);
    });
}

void Session::fetch(ListKind kind)
{
    KeptList &kept = m_lists.at(static_cast<size_t>(kind));
    kept.changedMeanwhile = false;
    mcp::fetchList(*client(), kind, m_attempt, [this, kind, &kept, attempt = m_attempt](Result<mcp::Listing> listing) {
        if (attempt != m_attempt)
            return;
        kept.waiters.resolve(listing);
        if (!listing)
            return;
        kept.listing = *listing;
        kept.freshUntil = QDeadlineTimer(m_info.isModern() ? listing->freshFor : unhintedFreshness);
        for (const QString &warning : std::as_const(listing->warnings))
            addToLog({.level = "warning", .text = warning});
        emit listFetched(kind);
        if (kept.changedMeanwhile)
            invalidate(kind);
    });
}

void Session::invalidate(ListKind kind)
{
    KeptList &kept = m_lists.at(static_cast<size_t>(kind));
    kept.freshUntil = {};
    // An answer on its way may predate the change; one notice after it serves for any number of changes.
    kept.changedMeanwhile = !kept.waiters.isEmpty();
    if (!kept.changedMeanwhile)
        emit listChanged(kind);
}

void Session::invalidateAll()
{
    m_reads.clear();
    for (const ListKind kind :
         {ListKind::Tools, ListKind::Resources, ListKind::ResourceTemplates, ListKind::Prompts, ListKind::Skills})
        invalidate(kind);
}

void Session::tool(const QString &name, QObject *context, Callback<mcp::Tool> done)
{
    list(ListKind::Tools, context, [name, done = std::move(done)](const Result<mcp::Listing> &listing) {
        done(listing.and_then([&name](const mcp::Listing &tools) -> Result<mcp::Tool> {
            if (mcp::Tool found = tools.tool(name); found.definition.exists())
                return found;
            return fail(noSuchTool(name, tools));
        }));
    });
}

void Session::readResource(const QString &uri, QObject *context, Callback<mcp::Reply> done, Freshness freshness)
{
    if (const auto kept = m_reads.constFind(uri);
        freshness == Freshness::Cached && kept != m_reads.cend() && !kept->freshUntil.hasExpired()) {
        deliver(context, std::move(done), kept->reply);
        return;
    }
    m_reads.remove(uri);
    request({.method = "resources/read", .params = json::Value::object({{"uri", uri}})}, context,
            [self = QPointer(this), uri, done = std::move(done)](const Result<mcp::Reply> &reply) {
                const qint64 freshMs = reply ? reply->result["ttlMs"].toInteger().value_or(0) : 0;
                if (self && freshMs > 0 && !reply->answeredInput) {
                    if (self->m_reads.size() == maxKeptReads)
                        self->m_reads.clear();
                    self->m_reads.insert(uri, {*reply, QDeadlineTimer(freshMs)});
                }
                done(reply);
            });
}

void Session::getPrompt(const QString &name, const json::Value &arguments, QObject *context, Callback<mcp::Reply> done)
{
    request({.method = "prompts/get", .params = json::Value::object({{"name", name}, {"arguments", arguments}})},
            context, std::move(done));
}

void Session::complete(const CompletionQuery &query, QObject *context, Callback<QStringList> done)
{
    using json::Value;
    const Value reference = query.target == CompletionQuery::Target::Prompt
                                ? Value::object({{"type", "ref/prompt"}, {"name", query.name}})
                                : Value::object({{"type", "ref/resource"}, {"uri", query.name}});
    const Value others =
        query.otherArguments.size() > 0 ? Value::object({{"arguments", query.otherArguments}}) : Value();
    request({.method = "completion/complete",
             .params = Value::object({{"ref", reference},
                                      {"argument", Value::object({{"name", query.argument}, {"value", query.typed}})},
                                      {"context", others}}),
             .acceptsErrors = true},
            context, [done = std::move(done)](const Result<mcp::Reply> &reply) {
                if (reply && reply->errorCode() == mcp::MethodNotFound) {
                    done(QStringList());
                    return;
                }
                done(reply.and_then([](const mcp::Reply &it) { return it.successful(Step::Call); })
                         .map([](const mcp::Reply &it) { return it.result["completion"]["values"].toStringList(); }));
            });
}

void Session::subscribe(const QString &uri, QObject *context, Callback<> done)
{
    whenOpen(context, std::move(done),
             [=](mcp::Client &client, const Callback<> &reply) { client.subscribe(uri, context, reply); });
}

void Session::unsubscribe(const QString &uri, QObject *context, Callback<> done)
{
    whenOpen(context, std::move(done),
             [=](mcp::Client &client, const Callback<> &reply) { client.unsubscribe(uri, context, reply); });
}

void Session::setLogLevel(const QString &level, QObject *context, Callback<> done)
{
    m_options.client.logLevel = level;
    whenOpen(context, std::move(done),
             [=](mcp::Client &client, const Callback<> &reply) { client.setLogLevel(level, context, reply); });
}

void Session::request(mcp::Request request, QObject *context, Callback<mcp::Reply> done, const Confirm &confirm)
{
    if (request.method == u"tools/call") {
        callRaw(request, context, std::move(done), confirm);
        return;
    }
    const bool reads = mcp::isReadMethod(request.method);
    request.repeatable = request.repeatable || reads;
    whenOpen(context, std::move(done), [=](mcp::Client &client, const Callback<mcp::Reply> &reply) {
        client.request(request, context, [reads, reply](Result<mcp::Reply> outcome) {
            if (!outcome && reads)
                outcome.error().mayHaveRun = false;
            reply(std::move(outcome));
        });
    });
}

void Session::callRaw(const mcp::Request &request, QObject *context, Callback<mcp::Reply> done, const Confirm &confirm)
{
    list(ListKind::Tools, context, [=, self = QPointer(this)](const Result<mcp::Listing> &listing) {
        if (!listing || !self) {
            done(fail(listing ? mcp::connectionClosed() : listing.error()));
            return;
        }
        const json::Value &name = request.params["name"];
        CallRequest raw{.tool = listing->tool(name.toString()),
                        .arguments = request.params["arguments"],
                        .validates = false,
                        .confirm = confirm,
                        .otherParams = request.params,
                        .onQuestion = request.onQuestion};
        // A tool that is not listed is not marked read-only, and so counts as a write.
        if (!raw.tool.definition.exists())
            raw.tool = {json::Value::object({{"name", name}})};
        auto *call = new Call(*self, raw, context);
        connect(call, &Call::finished, context,
                [call, done, accepts = request.acceptsErrors](const CallReport &report) {
                    call->deleteLater();
                    const bool refusal =
                        accepts && report.reply.error.exists() && report.outcome != store::Outcome::Unknown;
                    if (report.error && !refusal)
                        deliver(call->parent(), done, fail(*report.error));
                    else
                        deliver(call->parent(), done, report.reply);
                });
    });
}

} // namespace mcpdesk::desk
