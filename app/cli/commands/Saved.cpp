#include "app/cli/Commands.h"
#include "app/cli/Content.h"

namespace mcpdesk::cli {
namespace {

class ListSavedCommand : public Command {
    void run() override
    {
        desk().savedCalls().list(
            this, then<QList<store::SavedCall>>([this](const QList<store::SavedCall> &calls) {
                json::Value list = json::Value::array();
                QList<Texts> rows;
                for (const store::SavedCall &saved : calls) {
                    list.append(store::toJson(saved));
                    rows.append({{saved.name, Style::Bold},
                                 saved.call.server,
                                 saved.call.tool,
                                 shownArguments(saved.call.arguments)});
                }
                finishWithList(list, {Tr::tr("Name"), Tr::tr("Server"), Tr::tr("Tool"), Tr::tr("Arguments")}, rows,
                               Tr::tr("No call is saved. Keep one with \"call --save NAME\" or \"history save\"."));
            }));
    }
};

class RemoveSavedCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("NAME", m_name, Tr::tr("A saved call's name"));
        options.option("--server", "SERVER", m_server, Tr::tr("Whose call it is, where several have that name"));
    }

    void run() override
    {
        const std::optional<store::Target> owner = targetNamed(desk(), m_server);
        if (!m_server.isEmpty() && !owner)
            return failWith(desk().servers().resolve(m_server).error());
        desk().savedCalls().remove(m_name, owner, this, then([this] {
                                       finishWith(Tr::tr("Removed %1.").arg(m_name),
                                                  json::Value::object({{"removed", m_name}}));
                                   }));
    }

    QString m_name;
    QString m_server;
};

} // namespace

QList<CommandInfo> savedCallCommands()
{
    return {{"saved list", Tr::tr("List the saved calls"), "saved list", makeCommand<ListSavedCommand>},
            {"saved remove", Tr::tr("Remove a saved call"), "saved remove lidar", makeCommand<RemoveSavedCommand>}};
}

} // namespace mcpdesk::cli
