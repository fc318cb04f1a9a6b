#include "app/cli/Terminal.h"
#include "app/cli/diagnose/SupportCommands.h"
#include "app/reports/Text.h"

namespace mcpdesk::cli {
namespace {

using diagnose::Health;

Style healthStyle(Health health)
{
    return std::array{Style::Dim, Style::Good, Style::Warning, Style::Bad}.at(static_cast<size_t>(health));
}

void printChecks(const QList<diagnose::Check> &checks)
{
    QList<Texts> rows;
    for (const diagnose::Check &check : checks) {
        const bool skipped = check.health == Health::Skipped;
        rows += Texts{check.title(),
                      {keyword(check.health), healthStyle(check.health)},
                      {skipped ? QString() : shownDuration(check.durationMs), Style::Dim},
                      {check.headline(), skipped ? Style::Dim : Style::Plain}};
    }
    printTable({Tr::tr("Step"), Tr::tr("Result"), Tr::tr("Took"), Tr::tr("Detail")}, rows);
    for (const diagnose::Check &check : checks) {
        for (const diagnose::Finding &finding : check.findings) {
            printLine({QString("\n%1: %2 [%3]").arg(check.title(), keyword(finding.health), finding.id),
                       healthStyle(finding.health)});
            printDetails(
                {{Tr::tr("Cause"), finding.cause},
                 {Tr::tr("Rule"), finding.rule},
                 {Tr::tr("Fix"), finding.fix},
                 {Tr::tr("Exchange"),
                  finding.exchange ? "mcpdesk-cli traffic show " + QString::number(finding.exchange) : QString()}});
        }
    }
}

void printVerdicts(const QList<diagnose::AssistantVerdict> &verdicts)
{
    QList<Texts> rows;
    for (const diagnose::AssistantVerdict &verdict : verdicts) {
        Texts lead{verdict.title, {verdict.outlook(), healthStyle(verdict.health)}};
        for (const diagnose::Prospect &prospect : verdict.prospects)
            rows += std::exchange(lead, {"", ""}) + Texts{{basisOf(prospect), Style::Dim}, prospect.text};
    }
    printLine();
    printTable({Tr::tr("Assistant"), Tr::tr("Outlook"), Tr::tr("Basis"), Tr::tr("Why")}, rows);
}

class DoctorCommand : public ServerCommand {
    void declareOwn(Options &options) override
    {
        options.flag("--sign-in", m_options.signsIn, Tr::tr("Also try a sign-in, which is revoked afterwards"));
        options.flag("--register", m_options.registers,
                     Tr::tr("Also try to register with each assistant's redirect URIs"));
    }

    void runOn(desk::Session &session) override
    {
        m_options.assistant = serverOptions().assistant();
        m_options.acceptsProvider = serverOptions().acceptsProvider();
        m_options.browser = serverOptions().sessionOptions().browser;
        examine(*this, session, m_options, [this](const diagnose::Checkup &checkup) { show(checkup.diagnosis); });
    }

    void show(const diagnose::Diagnosis &diagnosis)
    {
        if (wantsJson()) {
            printJson(toJson(diagnosis));
        } else {
            printChecks(diagnosis.checks);
            printVerdicts(diagnosis.assistants);
            printLine({'\n' + diagnosis.summary(), Style::Bold});
        }
        finish(diagnosis.health() == Health::Failure ? Exit::Failed : Exit::Done);
    }

    diagnose::DoctorOptions m_options;
};

class AssistantsCommand : public Command {
    void declare(Options &options) override
    {
        options.optionalArgument("NAME", m_name, Tr::tr("Show all that is known of this one"));
    }

    void run() override
    {
        if (!m_name.isEmpty())
            return then<assistants::Preset>([this](const auto &preset) { showFacts(preset); })(
                assistants::findAssistant(m_name));
        QList<Texts> rows;
        for (const assistants::Preset &preset : assistants::assistants())
            rows +=
                Texts{{preset.id, Style::Bold}, preset.title, preset.protocolVersion, preset.redirectUris.join(' ')};
        finishWithList(reports::jsonArray(assistants::assistants()),
                       {Tr::tr("Name"), Tr::tr("Assistant"), Tr::tr("Protocol"), Tr::tr("Redirect URIs")}, rows, {});
    }

    void showFacts(const assistants::Preset &preset)
    {
        if (wantsJson())
            return finishWith({}, toJson(preset));
        for (const json::Member &fact : preset.facts.members()) {
            printPieces({{fact.name() + ": ", Style::Bold}, json::plainText(fact.value["value"])});
            printLine(
                {"  " + (fact.value["note"].toString() + ' ' + fact.value["source"].toString()).trimmed(), Style::Dim});
        }
        finish();
    }

    QString m_name;
};

} // namespace

void examine(Command &command, desk::Session &session, diagnose::DoctorOptions options,
             std::function<void(const diagnose::Checkup &)> done)
{
    const auto interrupted = std::make_shared<bool>(false);
    const auto ended = [&command, interrupted, done = std::move(done)](const diagnose::Checkup &checkup) {
        if (*interrupted)
            command.finish(Exit::Interrupted);
        done(checkup);
    };
    auto *doctor = new diagnose::Doctor(command.desk(), session.server(), std::move(options), &command,
                                        command.then<diagnose::Checkup>(ended));
    command.onInterrupt([doctor, interrupted] {
        *interrupted = true;
        doctor->cancel();
    });
    QObject::connect(doctor, &diagnose::Doctor::progressed, &command, [doctor, shown = QUrl()]() mutable {
        const std::optional<auth::Prompt> prompt = doctor->prompt();
        if (prompt && std::exchange(shown, prompt->url) != prompt->url) {
            printNote(Tr::tr("For the trial, sign in on this page. If it shows an error, press Ctrl+C."));
            printNote(
                {QString("  %1 %2").arg(prompt->url.toString(QUrl::FullyEncoded), prompt->userCode), Style::Accent});
        } else if (isTerminal(Stream::Err) && !doctor->diagnosis().checks.isEmpty()) {
            printProgress(Tr::tr("Checked: %1").arg(doctor->diagnosis().checks.last().title()));
        }
    });
}

QList<CommandInfo> doctorCommands()
{
    return {{"doctor", Tr::tr("Find the step at which a connection fails, and which assistants will work"),
             "doctor tasks\ndoctor tasks --sign-in --as claude-code", makeCommand<DoctorCommand>},
            {"assistants", Tr::tr("List the presets for --as, with their sources"), "assistants\nassistants cursor",
             makeCommand<AssistantsCommand>}};
}

} // namespace mcpdesk::cli
