#include "tests/conformance/driver/Driver.h"

#include "app/desk/Call.h"
#include "app/desk/Skills.h"
#include "app/mcp/InputRequest.h"

#include <QFile>

namespace mcpdesk::conformance {
namespace {

using json::Value;

/// Something of the right type for each required field.
Value sampleArguments(const Value &schema)
{
    Value arguments = Value::object();
    for (const QString &name : schema["required"].toStringList()) {
        const Value &type = schema["properties"][name]["type"];
        arguments.set(name, type.is("string") ? Value("sample") : type.is("boolean") ? Value(true) : Value(2));
    }
    return arguments;
}

void acceptForm(mcp::InputRequest *request)
{
    Value content = sampleArguments(request->schema());
    const Value defaults = request->defaults();
    for (const json::Member &member : defaults.members())
        content.set(member.name(), member.value);
    request->accept(content);
}

} // namespace

Driver::Driver(Scenario scenario)
    : m_scenario(std::move(scenario)),
      m_desk(store::Profile(m_home.path()), desk::Desk::Secrets::Memory),
      m_session(m_desk, settings(),
                {.signIn = auth::Authenticator::Policy::SignInAndStepUp, .browser = [this](const QUrl &page) {
                     browse(page);
                     return Result<>();
                 }})
{
    m_session.setQuestionHandler(this, acceptForm);
    // A refused answer leaves the sign-in waiting, and the suite sends no second one.
    connect(&m_session, &desk::Session::promptChanged, this, [this] {
        if (!m_session.authenticator()->prompt().value_or(auth::Prompt()).warning.isEmpty())
            m_session.authenticator()->cancelSignIn();
    });
    m_session.open(this, [this](const Result<> &opened) {
        if (opened)
            planVisit();
        proceed(opened);
    });
}

void Driver::planVisit()
{
    const mcp::ServerInfo &info = m_session.info();
    if (mcp::offersSkills(info)) {
        m_steps.emplace_back([this] { useSkills(); });
        return;
    }
    if (info.offers("tools"))
        planList(mcp::ListKind::Tools, &Driver::useTools);
    if (info.offers("resources"))
        planList(mcp::ListKind::Resources, &Driver::useResources);
    if (info.offers("prompts"))
        planList(mcp::ListKind::Prompts, &Driver::usePrompts);
}

void Driver::useSkills()
{
    desk::listSkills(m_session, this, [this](const Result<QList<mcp::Skill>> &skills) {
        if (!skills || skills->isEmpty() || m_scenario.name.endsWith(u"no-prefetch"))
            return proceed(skills);
        desk::loadSkill(m_session, skills->first(), this, [this](const Result<Value> &files) { proceed(files); });
    });
}

store::Server Driver::settings()
{
    const Value &context = m_scenario.context;
    store::OAuthSettings oauth{
        .clientId = context["client_id"].toString(),
        .clientSecret = context["client_secret"].toString(),
        .clientIssuer = context["issuer"].toString(),
        .privateKeyFile = saved("key.pem", context["private_key_pem"]),
        .assertionFile = saved("assertion.jwt", context[context["valid_jwt"].exists() ? "valid_jwt" : "idp_id_token"]),
        .identityEndpoint = QUrl(context["idp_token_endpoint"].toString()),
        .identityClientId = context["idp_client_id"].toString()};
    if (m_scenario.name == u"auth/basic-cimd")
        oauth.clientId = "https://conformance-test.local/client-metadata.json";
    if (m_scenario.name.startsWith(u"auth/client-credentials") || !oauth.assertionFile.isEmpty())
        oauth.flow = store::OAuthSettings::Flow::ClientCredentials;
    return {.url = m_scenario.url, .oauth = oauth, .protocolVersion = m_scenario.protocolVersion};
}

QString Driver::saved(const QString &name, const Value &text)
{
    QFile file(m_home.filePath(name));
    return text.isString() && file.open(QIODevice::WriteOnly) && file.write(text.toUtf8()) > 0 ? file.fileName()
                                                                                               : QString();
}

void Driver::browse(const QUrl &page)
{
    m_session.authenticator()->plainHttp().send(
        {.url = page, .step = Step::Authorization, .followRedirects = false}, this,
        [this](const Result<net::Response> &reply) {
            if (reply && reply->headers.has("Location"))
                browse(reply->url.resolved(QUrl::fromEncoded(reply->headers.value("Location"))));
        });
}

void Driver::useTools(const mcp::Listing &tools)
{
    if (const Value &calls = m_scenario.context["toolCalls"]; calls.exists()) {
        for (const Value &call : calls.items())
            planCall(tools.tool(call["name"].toString()), call["arguments"]);
    } else if (m_scenario.name == u"json-schema-2020-12-preservation") {
        planCall({tools.entries.at(1)}, Value::object({{"schema", tools.entries.at(0)["inputSchema"]}}));
    } else if (m_scenario.name != u"json-schema-ref-no-deref") {
        for (const Value &tool : tools.entries.items())
            planCall({tool}, sampleArguments(tool["inputSchema"]));
    }
}

void Driver::useResources(const mcp::Listing &resources)
{
    for (const Value &resource : resources.entries.items()) {
        m_steps.emplace_back([this, uri = resource["uri"].toString()] {
            m_session.readResource(uri, this, [this](const Result<mcp::Reply> &reply) { proceed(reply); });
        });
    }
}

void Driver::usePrompts(const mcp::Listing &prompts)
{
    for (const Value &prompt : prompts.entries.items()) {
        m_steps.emplace_back([this, name = prompt["name"].toString()] {
            m_session.getPrompt(name, Value::object(), this,
                                [this](const Result<mcp::Reply> &reply) { proceed(reply); });
        });
    }
}

void Driver::planList(mcp::ListKind kind, void (Driver::*use)(const mcp::Listing &))
{
    m_steps.emplace_back([this, kind, use] {
        m_session.list(kind, this, [this, use](const Result<mcp::Listing> &listing) {
            if (listing)
                (this->*use)(*listing);
            proceed(listing);
        });
    });
}

void Driver::planCall(const mcp::Tool &tool, const Value &arguments)
{
    // The suite's own arguments break their schema on purpose, as "Send anyway" allows.
    const desk::CallRequest request{
        .tool = tool, .arguments = arguments, .validates = !m_scenario.context["toolCalls"].exists()};
    m_steps.emplace_back([this, request] {
        connect(new desk::Call(m_session, request, &m_session), &desk::Call::finished, this,
                [this](const desk::CallReport &report) { proceed(report.error ? fail(*report.error) : Result<>()); });
    });
}

template <class T> void Driver::proceed(const Result<T> &outcome)
{
    if (!outcome)
        qWarning("%s", qPrintable(outcome.error().toString()));
    if (!outcome || m_steps.empty())
        return finish(outcome ? 0 : 1);
    const std::function<void()> step = m_steps.front();
    m_steps.pop_front();
    step();
}

void Driver::finish(int exitCode)
{
    m_session.close(this, [exitCode] { QCoreApplication::exit(exitCode); });
}

} // namespace mcpdesk::conformance
