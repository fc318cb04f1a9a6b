#include "app/desk/Drafts.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"

namespace mcpdesk::desk {

void Drafts::save(const CallRequest &request)
{
    Desk &desk = m_session.desk();
    const CallRequest draft{.tool = request.tool,
                            .arguments = withoutGeneratedIds(request.arguments, request.generatedPaths)};
    m_whole.insert(draft.tool.name(), draft.arguments);
    const auto withoutSecrets = [server = m_session.server(), draft, redactor = desk.sharedRedactor()] {
        return storable(server, draft, *redactor).arguments;
    };
    desk.notes().writeMade(m_session.server(), store::Notes::Topic::Draft, draft.tool.name(), withoutSecrets);
}

void Drafts::load(const QString &tool, QObject *context, std::function<void(const json::Value &)> done)
{
    if (m_whole.contains(tool)) {
        done(m_whole.value(tool));
        return;
    }
    m_session.desk().notes().read(
        m_session.server(), store::Notes::Topic::Draft, tool, context,
        [done = std::move(done)](const Result<json::Value> &draft) { done(draft.value_or(json::Value())); });
}

} // namespace mcpdesk::desk
