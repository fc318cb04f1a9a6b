#include "ui/pages/primitives/SkillsPage.h"

#include "app/desk/Skills.h"
#include "ui/pages/primitives/CatalogList.h"
#include "ui/pages/primitives/ReplyPane.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

class SkillsPage : public QWidget {
public:
    SkillsPage(Shell &shell, desk::Session &session)
        : m_session(session),
          m_list(new CatalogList(session, {mcp::ListKind::Skills},
                                 {.name = Tr::tr("Skills"),
                                  .filter = Tr::tr("Filter skills"),
                                  .reload = Tr::tr("Reload the skills"),
                                  .none = Tr::tr("This server lists no skills")})),
          m_reply(new ReplyPane(shell))
    {
        const auto run = [this] { read(); };
        QLayout *heading = row({m_title, m_verdict, Stretch{}, runShortcut(this, run),
                                onClick(primaryButton(Tr::tr("Read and check"), "play"), this, run)});
        m_detail = widgetOf(padded(column({column({heading, m_description}, 2), {m_reply, 1}}), space::m, 12));
        m_detail->hide();
        QSplitter *panes = splitter("skills", Qt::Horizontal, {m_list, widgetOf(column({m_detail}))}, {272, 780});
        panes->setStretchFactor(1, 1);
        setLayout(column({panes}));
        connect(m_list, &CatalogList::chosen, this, &SkillsPage::showSkill);
        connect(m_list, &CatalogList::refreshed, this, &SkillsPage::showSkill);
    }

private:
    void showSkill(const json::Value &entry)
    {
        if (std::exchange(m_skill.entry, entry) == entry)
            return;
        m_list->setCurrent(catalogKey(entry));
        m_title->setText(catalogTitle(entry));
        m_description->setText(m_skill.description().left(400).simplified());
        m_verdict->set({});
        m_reply->reset("sparkle", Tr::tr("Nothing read yet"),
                       Tr::tr("Read the skill to see its files, and whether they are what the server lists."));
        m_detail->show();
    }

    void read()
    {
        if (!m_skill.entry.exists())
            return;
        m_verdict->set({});
        m_reply->read([this](QObject *context, Callback<mcp::Reply> done) {
            desk::loadSkill(m_session, m_skill, context, [this, done](const Result<json::Value> &files) {
                if (!files)
                    return done(fail(files.error()));
                if (m_skill.isDynamic())
                    m_verdict->set(Tr::tr("generated, so without digests"), Tone::Warning);
                else
                    m_verdict->set(Tr::tr("digests match"), Tone::Success);
                done(mcp::Reply{.result = json::Value::object({{"contents", *files}})});
            });
        });
    }

    desk::Session &m_session;
    mcp::Skill m_skill;
    CatalogList *m_list;
    ReplyPane *m_reply;
    Label *m_title = (new Label({}, Font::Heading))->elided();
    Badge *m_verdict = new Badge;
    Label *m_description = hint();
    QWidget *m_detail;
};

} // namespace

QWidget *makeSkillsPage(Shell &shell, desk::Session &session)
{
    return new SkillsPage(shell, session);
}

bool offersSkills(desk::Session &session)
{
    return mcp::offersSkills(session.info());
}

} // namespace mcpdesk::ui
