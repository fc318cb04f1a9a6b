#include "app/assistants/import/Import.h"
#include "app/assistants/import/Locations.h"
#include "app/desk/Desk.h"
#include "ui/pages/Shell.h"
#include "ui/pages/diagnose/ReportTable.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/pages/diagnose/SupportParts.h"
#include "ui/viewers/SaveFile.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QClipboard>
#include <QGuiApplication>

namespace mcpdesk::ui {
namespace {

/// Runs on another thread.
using ImportSource = std::function<Result<assistants::FoundSettings>()>;

ImportSource pastedSource(const QString &text)
{
    return [text] { return assistants::readPastedSettings(text); };
}

class ImportSheet : public QWidget {
public:
    ImportSheet(Shell &shell, const ImportSource &source);

private:
    using State = assistants::FoundServer::State;

    void read(ImportSource source);
    void plan(const assistants::FoundSettings &found, QObject *work);
    void showEntries();
    void showEntry(qsizetype row);
    QList<qsizetype> tickedRows() const;
    void save();

    Shell &m_shell;
    ImportSource m_source;
    QList<assistants::FoundServer> m_entries;
    QPushButton *m_import = onClick(primaryButton(Tr::tr("Import"), "download"), this, [this] { save(); });
    Banner *m_banner = new Banner;
    ReportTable *m_table = new ReportTable(Tr::tr("Servers found"), {{Tr::tr("Name"), 150},
                                                                     {Tr::tr("From"), 110},
                                                                     {Tr::tr("State"), 110},
                                                                     {Tr::tr("Notes"), 60},
                                                                     {Tr::tr("Address")}});
    QBoxLayout *m_details = column({}, 12);
    StateView *m_state = new StateView(listWithDetails("import", m_table->widget(), m_details));
};

ImportSheet::ImportSheet(Shell &shell, const ImportSource &source) : m_shell(shell)
{
    auto *choose = onClick(secondaryButton(Tr::tr("Choose a file…"), "folder"), this, [this] {
        chooseFile(this, Tr::tr("MCP settings (*.json *.jsonc *.toml *.md)"),
                   [this](const QString &path) { read([path] { return assistants::readSettings(path); }); });
    });
    auto *paste = onClick(secondaryButton(Tr::tr("Paste a snippet"), "copy"), this,
                          [this] { read(pastedSource(QGuiApplication::clipboard()->text())); });
    auto *promise = new Label(Tr::tr("Importing runs nothing and changes no file. Secrets go to the keychain."),
                              Font::Body, Color::Muted);
    setLayout(underControls(row({m_import, choose, paste, Gap{space::s}, {promise->elided(), 1}}),
                            widgetOf(column({new Strip(m_banner), {m_state, 1}}, 0))));
    connect(m_table, &ReportTable::rowChosen, this, &ImportSheet::showEntry);
    connect(m_table, &ReportTable::dataChanged, this, [this] { m_import->setEnabled(!tickedRows().isEmpty()); });
    read(source);
}

void ImportSheet::read(ImportSource source)
{
    m_source = std::move(source);
    m_import->setEnabled(false);
    m_banner->hide();
    QObject *work = m_state->startWork(Tr::tr("Reading the settings…"), [this] { read(m_source); });
    inBackground(work, m_source, [this, work](const Result<assistants::FoundSettings> &found) {
        if (found)
            plan(*found, work);
        else
            m_state->showError(found.error());
    });
}

void ImportSheet::plan(const assistants::FoundSettings &found, QObject *work)
{
    constexpr qsizetype mostProblems = 5;
    QStringList problems;
    for (const Error &error : found.unreadable)
        problems += error.cause;
    problems += found.notes;
    if (const qsizetype more = problems.size() - mostProblems; more > 1)
        problems = problems.first(mostProblems) << Tr::tr("There are %n more.", nullptr, more);
    if (!problems.isEmpty())
        m_banner->showNotice(Tone::Warning, Tr::tr("Some settings are left out"), problems.join('\n'));
    assistants::planImport(m_shell.desk().servers(), found.servers, work, [this](const auto &planned) {
        if (!planned)
            return m_state->showError(planned.error());
        m_entries = *planned;
        showEntries();
    });
}

void ImportSheet::showEntries()
{
    QList<ReportRow> rows;
    for (const assistants::FoundServer &entry : std::as_const(m_entries)) {
        const Tone tone = std::array{Tone::Accent, Tone::Neutral, Tone::Success, Tone::Danger, Tone::Neutral}.at(
            static_cast<size_t>(entry.state));
        const qsizetype noteCount = entry.state == State::Failed ? 0 : entry.notes.size();
        rows += ReportRow{entry.server.name,
                          entry.origin.assistant,
                          {describe(entry.state), tone},
                          noteCount == 0 ? ReportCell() : ReportCell(QString::number(noteCount), Tone::Warning),
                          {entry.server.shownAddress(), Color::Muted}};
        if (entry.state == State::New)
            rows.last().first().ticked = !entry.switchedOff;
    }
    m_table->setRows(rows);
    m_import->setEnabled(!tickedRows().isEmpty());
    if (rows.isEmpty()) {
        m_state->showEmpty("search", Tr::tr("No servers found"),
                           Tr::tr("No assistant on this machine lists one. Choose a project's settings file, or paste "
                                  "what a server's README shows."));
    } else {
        m_state->showContent();
    }
}

void ImportSheet::showEntry(qsizetype row)
{
    const assistants::FoundServer &entry = m_entries.at(row);
    clearLayout(m_details);
    m_details->addWidget((new Label(entry.server.name, Font::Heading))->elided());
    addDetail(m_details, Tr::tr("Problem"), entry.problem);
    if (entry.state != State::Failed) {
        addDetail(m_details, Tr::tr("Notes"), entry.notes.join('\n'));
        addDetail(m_details,
                  entry.server.needsApproval ? Tr::tr("Before its first use, you are asked to agree to this")
                                             : Tr::tr("What it does"),
                  assistants::approvalLines(entry.server).join('\n'));
    }
    addDetail(m_details, Tr::tr("File"), entry.origin.file);
}

QList<qsizetype> ImportSheet::tickedRows() const
{
    QList<qsizetype> ticked;
    for (qsizetype row = 0; row < m_table->rows().size(); ++row) {
        if (m_table->rows().at(row).first().ticked.value_or(false))
            ticked += row;
    }
    return ticked;
}

void ImportSheet::save()
{
    const QList<qsizetype> rows = tickedRows();
    QList<assistants::FoundServer> chosen;
    for (const qsizetype row : rows)
        chosen += m_entries.at(row);
    m_import->setEnabled(false);
    QObject *work = m_state->startWork(Tr::tr("Importing…"), [this] { read(m_source); });
    assistants::importServers(
        m_shell.desk().servers(), chosen, work, [this, rows](const QList<assistants::FoundServer> &outcome) {
            for (qsizetype index = 0; index < rows.size(); ++index)
                m_entries[rows[index]] = outcome[index];
            showEntries();
            const qsizetype imported = std::ranges::count(outcome, State::Imported, &assistants::FoundServer::state);
            m_banner->showNotice(
                imported == outcome.size() ? Tone::Success : Tone::Warning,
                Tr::tr("Imported %1 of %2").arg(QString::number(imported), QString::number(outcome.size())),
                imported > 0 ? Tr::tr("Choose one under Servers to connect.") : QString());
        });
}

} // namespace

void showImport(Shell &shell)
{
    const auto onThisMachine = [project = assistants::projectOfWindow()] { return assistants::findSettings(project); };
    shell.showSheet(Tr::tr("Import servers"), new ImportSheet(shell, onThisMachine));
}

void showPastedImport(Shell &shell, const QString &text)
{
    shell.showSheet(Tr::tr("Import servers"), new ImportSheet(shell, pastedSource(text)));
}

} // namespace mcpdesk::ui
