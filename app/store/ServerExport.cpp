#include "app/store/ServerExport.h"

#include "app/store/ServerSecrets.h"

#include <QRegularExpression>

namespace mcpdesk::store {
namespace {

json::Value exportedSettings(const QList<Setting> &settings, const QString &prefix)
{
    static const QRegularExpression notInVariable(R"(\W|^(?=\d))");
    json::Value object;
    for (const Setting &setting : settings) {
        const QString variable = (prefix + setting.name).toUpper().replace(notInVariable, "_");
        object.set(setting.name, setting.secret && setting.value.isEmpty() ? "${" + variable + u'}' : setting.value);
    }
    return object;
}

json::Value exportedServer(const Server &server)
{
    using json::Value;
    if (!server.isStdio()) {
        return Value::object({{"type", server.transport == Server::Transport::Sse ? "sse" : "http"},
                              {"url", server.shownAddress()},
                              {"headers", exportedSettings(server.headers, server.name + u'_')}});
    }
    return Value::object({{"type", "stdio"},
                          {"command", server.command.first()},
                          {"args", server.command.mid(1)},
                          {"env", exportedSettings(server.environment, {})},
                          {"cwd", server.workingFolder.isEmpty() ? Value() : server.workingFolder}});
}

} // namespace

json::Value exportServers(const QList<Server> &servers)
{
    std::vector<json::Member> entries;
    for (const Server &server : servers)
        entries.push_back({server.name, exportedServer(separateSecrets(server).server)});
    return json::Value::object({{"mcpServers", json::Value::object(std::move(entries))}});
}

} // namespace mcpdesk::store
