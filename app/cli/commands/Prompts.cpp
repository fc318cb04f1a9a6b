#include "app/base/ClosestName.h"
#include "app/cli/Commands.h"
#include "app/cli/Content.h"
#include "app/cli/Listings.h"

namespace mcpdesk::cli {
namespace {

QString promptArguments(const json::Value &prompt)
{
    QStringList names;
    for (const json::Value &argument : prompt["arguments"].items())
        names.append(QString(argument["required"].isTrue() ? "%1" : "[%1]").arg(argument["name"].toString()));
    return names.join(u' ');
}

/// Refuses a missing argument, and warns of one that the prompt does not list.
Result<> checkPromptArguments(const json::Value &prompt, const json::Value &given)
{
    QStringList names;
    QStringList missing;
    for (const json::Value &argument : prompt["arguments"].items()) {
        names.append(argument["name"].toString());
        if (argument["required"].isTrue() && !given[names.last()].exists())
            missing.append(names.last());
    }
    for (const json::Member &member : given.members()) {
        if (!names.contains(member.name()))
            printWarning(
                Tr::tr("The prompt lists no argument \"%1\". %2").arg(member.name(), didYouMean(member.name(), names)));
    }
    if (missing.isEmpty())
        return {};
    return fail(Error::Kind::Refused, Step::Input, Tr::tr("The prompt requires: %1.").arg(missing.join(", ")),
                Tr::tr("Give each as NAME=value."));
}

class PromptsCommand : public ServerCommand {
    void runOn(desk::Session &session) override
    {
        withList(*this, session, mcp::ListKind::Prompts, [this](const mcp::Listing &listing) {
            QList<Texts> rows;
            for (const json::Value &prompt : listing.entries.items()) {
                rows.append({{prompt["name"].toString(), Style::Bold},
                             promptArguments(prompt),
                             firstLine(prompt["description"].toString())});
            }
            finishWithList(listing.entries, {Tr::tr("Prompt"), Tr::tr("Arguments"), Tr::tr("Description")}, rows,
                           Tr::tr("The server lists no prompts."));
        });
    }
};

class PromptCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.argument("PROMPT", m_name, Tr::tr("The prompt's name"));
        options.arguments("NAME=VALUE", m_pairs, Tr::tr("Its arguments"));
    }

    Result<> prepare() override
    {
        return parsePairs(m_pairs).map([this](const json::Value &given) { m_arguments = given; });
    }

    void runOn(desk::Session &session) override
    {
        withList(*this, session, mcp::ListKind::Prompts, [this, &session](const mcp::Listing &listing) {
            const std::span<const json::Value> prompts = listing.entries.items();
            const auto found =
                std::ranges::find(prompts, m_name, [](const auto &each) { return each["name"].toString(); });
            if (found == prompts.end()) {
                return failWith(wrongUsage(Tr::tr("The server lists no prompt \"%1\".").arg(m_name),
                                           didYouMean(m_name, listing.names())));
            }
            if (const Result<> checked = checkPromptArguments(*found, m_arguments); !checked)
                return failWith(checked.error());
            session.getPrompt(m_name, m_arguments, this,
                              then<mcp::Reply>([this](const mcp::Reply &reply) { show(reply.result); }));
        });
    }

    void show(const json::Value &result)
    {
        if (wantsJson()) {
            printJson(result);
            return finish();
        }
        for (const json::Value &message : result["messages"].items())
            printPieces({{message["role"].toString() + ": ", Style::Accent}, contentText(message["content"])});
        finish();
    }

    QString m_name;
    QStringList m_pairs;
    json::Value m_arguments;
};

} // namespace

QList<CommandInfo> promptCommands()
{
    return {{"prompts", Tr::tr("List a server's prompts"), "prompts helper", makeCommand<PromptsCommand>},
            {"prompt", Tr::tr("Get a prompt's messages"), "prompt helper create-assistant purpose=Gardening",
             makeCommand<PromptCommand>}};
}

} // namespace mcpdesk::cli
