#include "ui/pages/diagnose/DiagnosisView.h"

#include "ui/pages/diagnose/ReportTable.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QStackedWidget>

namespace mcpdesk::ui {
namespace {

Tone healthTone(diagnose::Health health)
{
    return std::array{Tone::Neutral, Tone::Success, Tone::Warning, Tone::Danger}.at(static_cast<size_t>(health));
}

QString healthText(diagnose::Health health)
{
    return QStringList{Tr::tr("skipped"), Tr::tr("pass"), Tr::tr("warning"), Tr::tr("failure")}.at(
        static_cast<int>(health));
}

QLayout *detailsHeading(const QString &title, const QString &state, diagnose::Health health)
{
    return row({new Label(title, Font::Heading), new Badge(state, healthTone(health)), Stretch{}});
}

} // namespace

DiagnosisView::DiagnosisView()
    : m_icon(new IconLabel("pulse")),
      m_summary((new Label({}, Font::Strong))->elided()),
      m_steps(new ReportTable(
          Tr::tr("Steps"), {{Tr::tr("Step"), 140}, {Tr::tr("Result"), 80}, {Tr::tr("Took"), 72}, {Tr::tr("Detail")}})),
      m_assistants(new ReportTable(
          Tr::tr("Assistants"),
          {{Tr::tr("Assistant"), 110}, {Tr::tr("Outlook"), 90}, {Tr::tr("Basis"), 84}, {Tr::tr("Why")}})),
      m_stepDetails(column({}, 12)),
      m_assistantDetails(column({}, 12))
{
    auto *tabs = new SegmentedTabs(Tr::tr("Report"), {Tr::tr("Steps"), Tr::tr("Assistants")});
    auto *stack = new QStackedWidget;
    stack->addWidget(listWithDetails("doctor-steps", m_steps->widget(), m_stepDetails));
    stack->addWidget(listWithDetails("doctor-assistants", m_assistants->widget(), m_assistantDetails));
    setLayout(underControls(row({m_icon, {m_summary, 1}, tabs}), stack));
    connect(tabs, &QTabBar::currentChanged, stack, &QStackedWidget::setCurrentIndex);
    connect(m_steps, &ReportTable::rowChosen, this, &DiagnosisView::showCheck);
    connect(m_assistants, &ReportTable::rowChosen, this, &DiagnosisView::showAssistant);
}

void DiagnosisView::setDiagnosis(const diagnose::Diagnosis &diagnosis)
{
    m_diagnosis = diagnosis;
    const diagnose::Health health = diagnosis.health();
    const bool finished = !diagnosis.assistants.isEmpty();
    m_summary->setText(finished ? diagnosis.summary() : Tr::tr("Checking…"));
    if (health == diagnose::Health::Failure)
        m_icon->set("x-circle", Color::Danger);
    else if (health == diagnose::Health::Warning)
        m_icon->set("warning", Color::Warning);
    else
        m_icon->set(finished ? "check-circle" : "pulse", finished ? Color::Success : Color::Muted);

    QList<ReportRow> steps;
    for (const diagnose::Check &check : diagnosis.checks) {
        const bool skipped = check.health == diagnose::Health::Skipped;
        steps += ReportRow{check.title(),
                           {healthText(check.health), healthTone(check.health)},
                           {skipped ? QString() : Tr::tr("%1 ms").arg(check.durationMs), Color::Muted},
                           {check.headline(), skipped ? Color::Muted : Color::Text}};
    }
    QList<ReportRow> assistants;
    for (const diagnose::AssistantVerdict &verdict : diagnosis.assistants) {

        assistants += ReportRow{verdict.title,
                                {verdict.outlook(), healthTone(verdict.health)},
                                {verdict.basis(), Color::Muted},
                                verdict.prospects.value(0).text};
    }
    clearLayout(m_stepDetails);
    clearLayout(m_assistantDetails);
    m_steps->setRows(steps,
                     std::ranges::find(diagnosis.checks, health, &diagnose::Check::health) - diagnosis.checks.begin());
    m_assistants->setRows(assistants);
}

void DiagnosisView::showCheck(qsizetype row)
{
    const diagnose::Check &check = m_diagnosis.checks.at(row);
    clearLayout(m_stepDetails);
    m_stepDetails->addLayout(detailsHeading(check.title(), healthText(check.health), check.health));
    for (const diagnose::Finding &finding : check.findings) {
        if (&finding != &check.findings.first())
            m_stepDetails->addWidget(divider());
        addDetail(m_stepDetails, Tr::tr("Cause"), finding.cause);
        addDetail(m_stepDetails, Tr::tr("Fix"), finding.fix);
        addDetail(m_stepDetails, Tr::tr("Rule"), finding.rule);
        addExchangeButton(finding.exchange);
    }
    if (!check.findings.isEmpty())
        return;
    addDetail(m_stepDetails, Tr::tr("Seen"), check.detail);
    addDetail(m_stepDetails, Tr::tr("Rule"), check.rule);
    addExchangeButton(check.exchange);
}

void DiagnosisView::addExchangeButton(ExchangeId id)
{
    if (id != 0)
        m_stepDetails->addLayout(row({onClick(secondaryButton(Tr::tr("Show the exchange"), "traffic"), this,
                                              [this, id] { emit exchangeRequested(id); }),
                                      Stretch{}}));
}

void DiagnosisView::showAssistant(qsizetype row)
{
    const diagnose::AssistantVerdict &verdict = m_diagnosis.assistants.at(row);
    clearLayout(m_assistantDetails);
    m_assistantDetails->addLayout(detailsHeading(verdict.title, verdict.outlook(), verdict.health));
    for (const diagnose::Prospect &prospect : verdict.prospects) {
        QBoxLayout *reason = column({ui::row({new Badge(basisOf(prospect), healthTone(prospect.health)), Stretch{}}),
                                     (new Label(prospect.text))->wrapped()->selectable()},
                                    2);
        if (!prospect.source.isEmpty())
            reason->addWidget(hint(prospect.source)->selectable());
        m_assistantDetails->addLayout(reason);
    }
}

} // namespace mcpdesk::ui
