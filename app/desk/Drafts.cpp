#include "app/desk/Drafts.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"

namespace mcpdesk::desk {
namespace {

// A draft without masks is stored as its bare arguments.
constexpr auto maskedFieldsKey = "mcpdesk/maskedFields";

/// A field that is left out needs no note: the form shows it as empty.
QList<json::Path> pathsWithMasks(const json::Value &arguments, QList<json::Path> secretPaths)
{
    secretPaths.removeIf(
        [&](const json::Path &path) { return !json::print(json::find(arguments, path)).contains(secrets::mask); });
    return secretPaths;
}

json::Value storedDraft(const store::Call &call)
{
    json::Value fields = json::Value::array();
    for (const json::Path &path : pathsWithMasks(call.arguments, call.secretPaths))
        fields.append(json::toString(path));
    return fields.size() == 0 ? call.arguments
                              : json::Value::object({{maskedFieldsKey, fields}, {"arguments", call.arguments}});
}

Draft readDraft(const json::Value &stored)
{
    Draft draft{.arguments = stored[maskedFieldsKey].exists() ? stored["arguments"] : stored};
    for (const json::Value &field : stored[maskedFieldsKey].items())
        draft.maskedPaths.append(json::parsePath(field.toString()).value_or(json::Path()));
    return draft;
}

} // namespace

void Drafts::save(const CallRequest &request)
{
    Desk &desk = m_session.desk();
    const CallRequest draft{.tool = request.tool,
                            .arguments = withoutGeneratedIds(request.arguments, request.generatedPaths),
                            .neededSecrets = request.neededSecrets};
    m_whole.insert(draft.tool.name(), {draft.arguments, pathsWithMasks(draft.arguments, draft.neededSecrets)});
    const auto withoutSecrets = [server = m_session.server(), draft, redactor = desk.sharedRedactor()] {
        return storedDraft(storable(server, draft, *redactor));
    };
    desk.notes().writeMade(m_session.server(), store::Notes::Topic::Draft, draft.tool.name(), withoutSecrets);
}

void Drafts::load(const QString &tool, QObject *context, std::function<void(const Draft &)> done)
{
    if (m_whole.contains(tool)) {
        done(m_whole.value(tool));
        return;
    }
    m_session.desk().notes().read(
        m_session.server(), store::Notes::Topic::Draft, tool, context,
        [done = std::move(done)](const Result<json::Value> &draft) { done(readDraft(draft.value_or(json::Value()))); });
}

} // namespace mcpdesk::desk
