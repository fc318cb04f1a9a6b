#include "app/desk/Skills.h"

#include "app/cli/Commands.h"
#include "app/cli/Content.h"
#include "app/cli/Listings.h"

namespace mcpdesk::cli {
namespace {

class SkillsCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.optionalArgument("SKILL", m_skill, Tr::tr("A name or URI: read its files, checked against its entry"));
    }

    void runOn(desk::Session &session) override
    {
        if (m_skill.isEmpty())
            return desk::listSkills(session, this,
                                    then<QList<mcp::Skill>>([this](const auto &skills) { list(skills); }));
        desk::findSkill(session, m_skill, this, then<mcp::Skill>([this, &session](const mcp::Skill &skill) {
                            desk::loadSkill(session, skill, this,
                                            then<json::Value>([this](const auto &files) { show(files); }));
                        }));
    }

    void list(const QList<mcp::Skill> &skills)
    {
        json::Value entries = json::Value::array();
        QList<Texts> rows;
        for (const mcp::Skill &skill : skills) {
            entries.append(skill.entry);
            rows.append({{skill.name(), Style::Bold}, skill.uri(), firstLine(skill.description())});
        }
        finishWithList(entries, {Tr::tr("Skill"), Tr::tr("URI"), Tr::tr("Description")}, rows,
                       Tr::tr("The server lists no skills."));
    }

    void show(const json::Value &files)
    {
        if (wantsJson()) {
            printJson(files);
            return finish();
        }
        for (const json::Value &file : files.items()) {
            printLine({file["uri"].toString(), Style::Accent});
            printLine(resourceText(json::Value::array({file})));
        }
        finish();
    }

    QString m_skill;
};

} // namespace

QList<CommandInfo> skillCommands()
{
    return {{"skills", Tr::tr("List a server's skills, or read one"), "skills helper", makeCommand<SkillsCommand>}};
}

} // namespace mcpdesk::cli
