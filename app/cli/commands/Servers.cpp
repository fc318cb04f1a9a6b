#include "app/cli/Approval.h"
#include "app/cli/Commands.h"
#include "app/cli/Files.h"
#include "app/cli/Questions.h"
#include "app/cli/vendors/Advising.h"
#include "app/desk/RemoveServer.h"
#include "app/store/ServerExport.h"

#include <QDir>

namespace mcpdesk::cli {
namespace {

QString savedNameHelp()
{
    return Tr::tr("A saved server's name");
}

class ListServersCommand : public Command {
    void run() override
    {
        const Result<QList<store::Server>> servers = desk().servers().servers();
        if (!servers)
            return failWith(servers.error());
        json::Value list = json::Value::array();
        QList<Texts> rows;
        for (const store::Server &server : *servers) {
            list.append(store::toJson(server));
            rows.append({{server.name, Style::Bold}, stateOf(server), server.shownAddress()});
        }
        finishWithList(list, {Tr::tr("Name"), Tr::tr("State"), Tr::tr("Address")}, rows,
                       Tr::tr("No server is saved. Add one with: mcpdesk-cli servers add NAME SERVER"));
    }

    Text stateOf(const store::Server &server)
    {
        if (server.needsApproval)
            return {Tr::tr("not approved"), Style::Warning};
        if (!desk().grants().find(server))
            return {"-", Style::Dim};
        return {server.account.isEmpty() ? Tr::tr("signed in") : Tr::tr("signed in (%1)").arg(server.account),
                Style::Good};
    }
};

class AddServerCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("NAME", m_name, Tr::tr("What to call it"));
        options.argument("SERVER", m_source, Tr::tr("A URL, \"stdio:COMMAND ARGS\", or a saved server to start from"));
        options.flag("--replace", m_replaces, Tr::tr("Take the place of the server of that name"));
        m_options.declareSettings(options);
    }

    void run() override
    {
        const Result<store::Server> server = resolveServer(desk(), m_source).and_then([this](const auto &found) {
            m_read = found;
            return m_options.appliedTo(found);
        });
        if (!server)
            return failWith(server.error());
        save(*server);
    }

    void save(store::Server server)
    {
        const auto isRelativeFile = [](const QString &word) {
            return QDir::isRelativePath(word) && QFile::exists(word);
        };
        if (server.name.isEmpty() && server.workingFolder.isEmpty() &&
            std::ranges::any_of(server.command, isRelativeFile))
            server.workingFolder = QDir::currentPath();
        server.name = m_name;
        // Where it starts from itself, it is replaced only if it is still as it was read.
        const store::Server saved =
            m_source == m_name ? m_read : desk().servers().resolve(m_name).value_or(store::Server());
        desk().servers().replace(m_replaces ? saved : store::Server(), server, this, then([this, server] {
                                     finishWith(Tr::tr("Saved %1.").arg(m_name),
                                                store::toJson(desk().servers().resolve(m_name).value_or(server)));
                                 }));
    }

    store::Server m_read;
    QString m_name;
    QString m_source;
    bool m_replaces = false;
    ServerOptions m_options;
};

class RemoveServerCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("NAME", m_name, savedNameHelp());
        options.flag("--keep-grant", m_keepsGrant, Tr::tr("Stay signed in to it"));
        options.flag("-y,--yes", m_yes, Tr::tr("Revoke its grant without asking"));
    }

    void run() override
    {
        const Result<store::Server> server = desk().servers().resolve(m_name);
        if (!server)
            return failWith(server.error());
        if (m_keepsGrant || m_yes || !canAsk() || !desk::soleGrant(desk(), *server))
            return remove(!m_keepsGrant);
        askYesOrNo(Tr::tr("This desk is signed in to %1. Revoke that too?").arg(m_name), this,
                   [this](bool yes) { remove(yes); });
    }

    void remove(bool revokes)
    {
        desk::removeServer(desk(), m_name, revokes ? desk::GrantFate::Revoke : desk::GrantFate::Keep, this,
                           then<desk::Removal>([this](const desk::Removal &removal) {
                               desk().history().eraseRemovedServers(this, then([this, removal] { show(removal); }));
                           }));
    }

    void show(const desk::Removal &removal)
    {
        const std::optional<auth::Revocation> &revocation = removal.revocation;
        if (wantsJson())
            printJson(json::Value::object({{"removed", m_name}, {"revoked", revocation && revocation->confirmed()}}));
        printNote(Tr::tr("Removed %1.").arg(m_name));
        if (revocation)
            printNote(revocation->toString());
        if (desk::soleGrant(desk(), removal.server))
            printWarning(Tr::tr("Its grant is still live. See: mcpdesk-cli connections list"));
        finish(revocation && revocation->failure ? exitFor(*revocation->failure) : Exit::Done);
    }

    QString m_name;
    bool m_keepsGrant = false;
    bool m_yes = false;
};

class ApproveServerCommand : public Command {
    void declare(Options &options) override
    {
        options.argument("NAME", m_name, savedNameHelp());
        options.flag("-y,--yes", m_yes, Tr::tr("Approve it without asking"));
    }

    void run() override
    {
        const Result<store::Server> server = desk().servers().resolve(m_name);
        if (!server)
            return failWith(server.error());
        const Callback<> approved = then([this] {
            finishWith(Tr::tr("%1 is ready to use.").arg(m_name), json::Value::object({{"approved", m_name}}));
        });
        if (!server->needsApproval)
            approved({});
        else if (m_yes)
            showForApproval(desk(), *server, this,
                            then([this, approved] { approved(desk().servers().approve(m_name)); }));
        else
            askForApproval(desk(), *server, this, approved);
    }

    QString m_name;
    bool m_yes = false;
};

class ExportServersCommand : public Command {
    void declare(Options &options) override
    {
        options.arguments("NAME", m_names, Tr::tr("Only these servers"));
        options.option("-o,--output", "FILE", m_file, Tr::tr("Write there, and not to stdout"));
    }

    void run() override
    {
        Result<QList<store::Server>> servers = m_names.isEmpty() ? desk().servers().servers() : QList<store::Server>();
        if (!servers)
            return failWith(servers.error());
        for (const QString &name : std::as_const(m_names)) {
            const Result<store::Server> server = desk().servers().resolve(name);
            if (!server)
                return failWith(server.error());
            servers->append(*server);
        }
        const json::Value document = store::exportServers(*servers);
        if (!m_file.isEmpty())
            return then([this] { finish(); })(writeFile(m_file, json::print(document, json::Layout::Indented) + '\n'));
        printIndentedJson(document);
        finish();
    }

    QStringList m_names;
    QString m_file;
};

} // namespace

QList<CommandInfo> serverCommands()
{
    return {{"servers list", Tr::tr("List the saved servers"), "servers list", makeCommand<ListServersCommand>},
            {"servers add", Tr::tr("Save a server under a name, with its secrets in the keychain"),
             "servers add tasks http://127.0.0.1:8801/mcp/paperclip\n"
             "servers add mine \"stdio:node server.js\" --env API_KEY=\"$KEY\"",
             makeCommand<AddServerCommand>},
            {"servers remove", Tr::tr("Remove a saved server and its calls, and revoke its grant"),
             "servers remove tasks", makeCommand<RemoveServerCommand>},
            {"servers approve", Tr::tr("See what an imported server runs and sends, and allow it"),
             "servers approve mine", makeCommand<ApproveServerCommand>},
            {"servers export", Tr::tr("Print the saved servers for an assistant, without their secrets"),
             "servers export -o mcp.json", makeCommand<ExportServersCommand>}};
}

} // namespace mcpdesk::cli
