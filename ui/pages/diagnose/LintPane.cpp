#include "app/base/Async.h"
#include "app/checks/catalog/Lint.h"
#include "app/desk/Session.h"
#include "app/reports/Text.h"
#include "ui/pages/diagnose/ReportTable.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QComboBox>

namespace mcpdesk::ui {
namespace {

struct LintRows {
    QString summary;
    QList<ReportRow> findings;
    QList<ReportRow> costs;
};

LintRows lintRows(const checks::Snapshot &catalog, const QString &assistant)
{
    const Result<assistants::Preset> only = assistants::findAssistant(assistant);
    const checks::LintReport report = checks::lint(catalog, only ? QList{*only} : assistants::assistants());
    const QList<ReportCell> severities{
        {Tr::tr("error"), Tone::Danger}, {Tr::tr("warning"), Tone::Warning}, {Tr::tr("note"), Tone::Neutral}};
    LintRows rows{.summary = report.summary()};
    for (const checks::LintFinding &finding : report.findings)
        rows.findings += ReportRow{severities.at(static_cast<int>(finding.severity)),
                                   finding.subject,
                                   finding.message,
                                   {QString(finding.path)
                                        .replace("inputSchema.properties.", "input.")
                                        .replace("outputSchema.properties.", "output."),
                                    Color::Muted}};
    for (const checks::ToolCost &cost : report.costs)
        rows.costs += ReportRow{cost.tool,
                                QString::number(cost.tokens),
                                {QString::number(checks::contextPercent(cost.tokens)) + '%', Color::Muted}};
    return rows;
}

class LintPane : public QWidget {
public:
    explicit LintPane(desk::Session &session);

private:
    void check();
    void reload();
    void showRows(const LintRows &rows);

    desk::Session &m_session;
    QComboBox *m_assistant = assistantChoice(Tr::tr("Check for"), Tr::tr("All assistants"));
    Label *m_summary = (new Label({}, Font::Body, Color::Muted))->elided();
    ReportTable *m_findings =
        new ReportTable(Tr::tr("Findings"),
                        {{Tr::tr("Severity"), 76}, {Tr::tr("Tool"), 160}, {Tr::tr("Finding")}, {Tr::tr("Place"), 150}});
    ReportTable *m_costs =
        new ReportTable(Tr::tr("Context taken"), {{Tr::tr("Tool")}, {Tr::tr("Tokens"), 60}, {Tr::tr("Context"), 64}});
    Label *m_chosen = (new Label)->wrapped()->selectable();
    StateView *m_findingsState = new StateView(
        widgetOf(column({{m_findings->widget(), 1}, divider(), padded(column({m_chosen}), space::m, space::s)}, 0)));
    StateView *m_state =
        new StateView(splitter("lint", Qt::Horizontal, {m_findingsState, m_costs->widget()}, {740, 300}));
};

LintPane::LintPane(desk::Session &session) : m_session(session)
{
    auto *again = onClick(secondaryButton(Tr::tr("Check again"), "refresh"), this, [this] { reload(); });
    setLayout(underControls(row({again, m_assistant, Gap{space::s}, {m_summary, 1}}), m_state));
    connect(m_assistant, &QComboBox::currentIndexChanged, this, &LintPane::check);
    connect(m_findings, &ReportTable::rowChosen, this, [this](qsizetype row) {
        constexpr qsizetype longestLine = 300;
        const ReportRow &cells = m_findings->rows().at(row);
        m_chosen->setText(
            ((cells[1].text + ' ' + cells[3].text).left(longestLine) + '\n' + cells[2].text.left(longestLine))
                .trimmed());
    });
    check();
}

void LintPane::reload()
{
    QObject *work = m_state->startWork(Tr::tr("Listing the tools…"), [this] { reload(); });
    m_session.list(
        mcp::ListKind::Tools, work, [this](const auto &) { later(this, [this] { check(); }); },
        desk::Session::Freshness::Reload);
}

void LintPane::check()
{
    m_summary->clear();
    QObject *work = m_state->startWork(Tr::tr("Checking the catalog…"), [this] { check(); });
    checks::takeSnapshot(m_session, work, [this, work](const Result<checks::Snapshot> &catalog) {
        if (!catalog)
            return m_state->showError(catalog.error(), [this] { check(); });
        inBackground(
            work,
            [catalog, assistant = m_assistant->currentData().toString()] { return lintRows(*catalog, assistant); },
            [this](const LintRows &rows) { showRows(rows); });
    });
}

void LintPane::showRows(const LintRows &rows)
{
    m_summary->setText(rows.summary);
    m_findings->setRows(rows.findings);
    m_costs->setRows(rows.costs, -1);
    m_state->showContent();
    if (rows.findings.isEmpty())
        m_findingsState->showEmpty("check-circle", Tr::tr("Nothing to report"),
                                   Tr::tr("The catalog passes every check."));
    else
        m_findingsState->showContent();
}

} // namespace

QWidget *makeLintPane(Shell & /*shell*/, desk::Session &session)
{
    return new LintPane(session);
}

} // namespace mcpdesk::ui
