#include "app/base/ClosestName.h"
#include "app/cli/Commands.h"
#include "app/cli/Content.h"
#include "app/cli/Listings.h"
#include "app/mcp/UriTemplate.h"

namespace mcpdesk::cli {
namespace {

void addResourceRows(QList<Texts> &rows, const json::Value &entries, const char *addressKey)
{
    for (const json::Value &entry : entries.items()) {
        const json::Value &name = entry["title"].isString() ? entry["title"] : entry["name"];
        rows.append({{entry[addressKey].toString(), Style::Bold},
                     name.toString(),
                     {entry["mimeType"].toString(), Style::Dim},
                     firstLine(entry["description"].toString())});
    }
}

class ResourcesCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.flag("--templates", m_onlyTemplates, Tr::tr("List only the templates; --json omits them otherwise"));
    }

    void runOn(desk::Session &session) override
    {
        if (m_onlyTemplates)
            return listTemplates(session);
        withList(*this, session, mcp::ListKind::Resources, [this, &session](const mcp::Listing &listing) {
            if (wantsJson())
                return show(listing.entries);
            addResourceRows(m_rows, listing.entries, "uri");
            listTemplates(session);
        });
    }

    void listTemplates(desk::Session &session)
    {
        withList(*this, session, mcp::ListKind::ResourceTemplates, [this](const mcp::Listing &listing) {
            addResourceRows(m_rows, listing.entries, "uriTemplate");
            show(listing.entries);
        });
    }

    void show(const json::Value &entries)
    {
        finishWithList(entries, {Tr::tr("URI"), Tr::tr("Name"), Tr::tr("Type"), Tr::tr("Description")}, m_rows,
                       Tr::tr("The server lists no resources."));
    }

    bool m_onlyTemplates = false;
    QList<Texts> m_rows;
};

class ReadCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.argument("URI", m_uri, Tr::tr("A resource, or a template"));
        options.arguments("NAME=VALUE", m_pairs, Tr::tr("The template's variables"));
        options.option("-o,--output", "FILE", m_file, Tr::tr("Save its exact bytes there"));
        options.flag("-f,--follow", m_follows, Tr::tr("Subscribe, and read it again at each update until Ctrl+C"));
    }

    Result<> prepare() override
    {
        if (m_pairs.isEmpty())
            return {};
        return parsePairs(m_pairs).and_then([this](const json::Value &given) -> Result<> {
            const QStringList variables = mcp::templateVariables(m_uri);
            QMap<QString, QString> values;
            for (const json::Member &member : given.members()) {
                if (!variables.contains(member.name())) {
                    return wrongUsage(Tr::tr("The template has no variable \"%1\".").arg(member.name()),
                                      didYouMean(member.name(), variables));
                }
                values.insert(member.name(), member.value.toString());
            }
            m_uri = mcp::expandTemplate(m_uri, values);
            return {};
        });
    }

    void runOn(desk::Session &session) override
    {
        if (!m_follows)
            return read(session);
        onInterrupt([this] { finish(); });
        connect(&session, &desk::Session::resourceUpdated, this, [this, &session] { read(session); });
        connect(&session, &desk::Session::updatesEnded, this, [this](const Error &why) { failWith(why); });
        connect(&session, &desk::Session::stateChanged, this, [this, &session] {
            if (session.state() == desk::Session::State::Failed)
                failWith(session.failure());
        });
        session.subscribe(m_uri, this, then([this, &session] { read(session); }));
    }

    void read(desk::Session &session)
    {
        session.readResource(m_uri, this, then<mcp::Reply>([this](const mcp::Reply &reply) { show(reply.result); }),
                             desk::Session::Freshness::Reload);
    }

    void show(const json::Value &result)
    {
        if (!m_file.isEmpty()) {
            if (const Result<> saved = saveContent(result, m_file); !saved)
                return failWith(saved.error());
        }
        if (wantsJson())
            printJson(result);
        else if (m_file.isEmpty())
            printLine(resourceText(result["contents"]));
        if (!m_follows)
            finish();
    }

    QString m_uri;
    QStringList m_pairs;
    QString m_file;
    bool m_follows = false;
};

} // namespace

QList<CommandInfo> resourceCommands()
{
    return {{"resources", Tr::tr("List a server's resources and templates"), "resources helper",
             makeCommand<ResourcesCommand>},
            {"read", Tr::tr("Read a resource, once or at each update"),
             "read helper deputise://docs/sharing\n"
             "read demo 'demo://resource/dynamic/text/{resourceId}' resourceId=7 --follow",
             makeCommand<ReadCommand>}};
}

} // namespace mcpdesk::cli
