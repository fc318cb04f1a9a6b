#include "app/assistants/import/Import.h"
#include "app/assistants/import/Locations.h"
#include "app/desk/Session.h"
#include "ui/pages/diagnose/ReportTable.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

namespace mcpdesk::ui {
namespace {

class LocalAssistants : public QWidget {
public:
    explicit LocalAssistants(desk::Session &session) : m_session(session)
    {
        setLayout(column({Gap{space::s}, new Strip(m_banner), {m_state, 1}}, 0));
    }

protected:
    void showEvent(QShowEvent * /*event*/) override
    {
        inBackground(
            this, [project = assistants::projectOfWindow()] { return assistants::findSettings(project); },
            [this](const assistants::FoundSettings &found) { showFound(found); });
    }

private:
    void showFound(const assistants::FoundSettings &found)
    {
        QList<ReportRow> here;
        QList<ReportRow> elsewhere;
        for (const assistants::FoundServer &entry : found.servers) {
            if (entry.state == assistants::FoundServer::State::Failed)
                continue;
            const bool leadsHere = assistants::leadsTo(entry, m_session.server());
            const ReportCell mark = entry.switchedOff && leadsHere ? ReportCell(Tr::tr("switched off"), Tone::Neutral)
                                    : leadsHere                    ? ReportCell(Tr::tr("this server"), Tone::Accent)
                                                                   : ReportCell();
            (leadsHere ? here : elsewhere) += ReportRow{entry.origin.assistant,
                                                        entry.server.name,
                                                        mark,
                                                        entry.server.shownAddress(),
                                                        {entry.origin.file, Color::Muted}};
        }
        m_table->setRows(here + elsewhere, -1);
        m_banner->hide();
        QStringList problems;
        for (const Error &error : found.unreadable)
            problems += error.cause;
        if (!problems.isEmpty())
            m_banner->showNotice(Tone::Warning, Tr::tr("Some settings cannot be read"), problems.join('\n'));
        if (m_table->rows().isEmpty())
            m_state->showEmpty("terminal", Tr::tr("No assistant here is set up for a server"),
                               Tr::tr("Connectors that are added on a website are not in local settings."));
        else
            m_state->showContent();
    }

    desk::Session &m_session;
    Banner *m_banner = new Banner;
    ReportTable *m_table = new ReportTable(Tr::tr("Local assistants"), {{Tr::tr("Assistant"), 120},
                                                                        {Tr::tr("Entry"), 160},
                                                                        {Tr::tr("Leads to"), 110},
                                                                        {Tr::tr("Address")},
                                                                        {Tr::tr("File")}});
    StateView *m_state = new StateView(m_table->widget());
};

} // namespace

QWidget *makeLocalAssistants(Shell & /*shell*/, desk::Session &session)
{
    return new LocalAssistants(session);
}

} // namespace mcpdesk::ui
