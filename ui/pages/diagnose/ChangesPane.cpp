#include "app/checks/catalog/LastVisit.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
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

#include <QFileInfo>
#include <QMenu>

namespace mcpdesk::ui {
namespace {

class ChangesPane : public QWidget {
public:
    explicit ChangesPane(desk::Session &session);

private:
    void fillMenu(QMenu &menu);
    void showLastVisit();
    /// Starts a comparison, and gives what takes the older catalog.
    Callback<checks::Snapshot> compareWith(const QString &name);
    void showChanges(const QString &title, const QList<checks::CatalogChange> &changes);
    void save(bool asMarkdown);

    desk::Session &m_session;
    Label *m_summary = (new Label({}, Font::Body, Color::Muted))->elided();
    ReportTable *m_table =
        new ReportTable(Tr::tr("Changes"),
                        {{Tr::tr("Effect"), 84}, {Tr::tr("Entry"), 220}, {Tr::tr("Field"), 220}, {Tr::tr("Change")}});
    Banner *m_banner = new Banner;
    StateView *m_state = new StateView(m_table->widget());
    QObject *m_work = nullptr; ///< Null while the last visit is shown.
};

ChangesPane::ChangesPane(desk::Session &session) : m_session(session)
{
    auto *compare = secondaryButton(Tr::tr("Compare with"), "compare");
    auto *menu = new QMenu(compare);
    compare->setMenu(menu);
    connect(menu, &QMenu::aboutToShow, this, [this, menu] { fillMenu(*menu); });
    setLayout(underControls(
        row({compare,
             Gap{space::s},
             {m_summary, 1},
             onClick(quietButton(Tr::tr("Save catalog…"), "download"), this, [this] { save(false); }),
             onClick(quietButton(Tr::tr("Export Markdown…"), "file-text"), this, [this] { save(true); })}),
        widgetOf(column({new Strip(m_banner), {m_state, 1}}, 0))));
    const auto follow = [this] {
        if (!m_work)
            showLastVisit();
    };
    connect(&checks::LastVisit::of(session), &checks::LastVisit::changed, this, follow);
    connect(&session, &desk::Session::listFetched, this, follow, Qt::QueuedConnection);
    showLastVisit();
}

void ChangesPane::fillMenu(QMenu &menu)
{
    menu.clear();
    menu.addAction(Tr::tr("The last visit"), this, [this] { showLastVisit(); });
    menu.addAction(Tr::tr("A saved catalog or bundle…"), this, [this] {
        chooseFile(this, Tr::tr("Catalogs (*.json)"), [this](const QString &path) {
            const Callback<checks::Snapshot> take = compareWith(QFileInfo(path).fileName());
            inBackground(m_work, [path] { return checks::readSnapshotFile(path); }, take);
        });
    });
    menu.addSeparator();
    for (const store::Server &other : m_session.desk().servers().servers().value_or(QList<store::Server>())) {
        if (other.name == m_session.server().name)
            continue;
        menu.addAction(plainMenuText(other.name), this, [this, other] {
            const Callback<checks::Snapshot> take = compareWith(other.name);
            auto *session = new desk::Session(m_session.desk(), other, {}, m_work);
            checks::takeSnapshot(*session, m_work, [session, take](Result<checks::Snapshot> catalog) {
                session->close();
                // The window would carry out a remedy on the server that is on screen.
                if (!catalog)
                    catalog.error().remedy = Error::Remedy::None;
                take(catalog);
            });
        });
    }
}

void ChangesPane::showLastVisit()
{
    delete std::exchange(m_work, nullptr);
    if (!m_session.listed(mcp::ListKind::Tools)) {
        m_summary->clear();
        return m_state->showEmpty("compare", Tr::tr("Nothing to compare yet"),
                                  Tr::tr("Connect, and the tools are compared with those of the last visit."));
    }
    showChanges(Tr::tr("Since the last visit."), checks::LastVisit::of(m_session).changes());
}

Callback<checks::Snapshot> ChangesPane::compareWith(const QString &name)
{
    delete std::exchange(m_work, new QObject(this));
    m_summary->clear();
    m_state->showLoading(Tr::tr("Comparing…"), [this] { showLastVisit(); });
    return [this, title = Tr::tr("From %1 to this server.").arg(name)](const Result<checks::Snapshot> &before) {
        if (!before)
            return m_state->showError(before.error());
        checks::takeSnapshot(m_session, m_work, [=, this](const Result<checks::Snapshot> &after) {
            if (!after)
                return m_state->showError(after.error());
            inBackground(
                m_work, [before, after] { return checks::diffCatalogs(*before, *after); },
                [this, title](const auto &changes) { showChanges(title, changes); });
        });
    };
}

void ChangesPane::showChanges(const QString &title, const QList<checks::CatalogChange> &changes)
{
    QList<ReportRow> rows;
    for (const checks::CatalogChange &change : changes) {
        rows += ReportRow{change.breaking ? ReportCell(Tr::tr("breaking"), Tone::Danger)
                                          : ReportCell(Tr::tr("safe"), Tone::Success),
                          change.list == u"tools" ? change.name : change.list + ' ' + change.name,
                          {change.field, Color::Muted},
                          change.message};
    }
    m_table->setRows(rows, -1);
    m_summary->setText(title + ' ' + checks::summaryOf(changes));
    if (changes.isEmpty())
        m_state->showEmpty("compare", Tr::tr("No changes"),
                           Tr::tr("Save the catalog to compare with it later, here or in CI."));
    else
        m_state->showContent();
}

void ChangesPane::save(bool asMarkdown)
{
    QObject *work = m_banner->startWork(Tr::tr("Reading the catalog…"));
    checks::takeSnapshot(m_session, work, [this, asMarkdown](const Result<checks::Snapshot> &catalog) {
        if (!catalog)
            return m_banner->showError(catalog.error(), [this, asMarkdown] { save(asMarkdown); });
        m_banner->hide();
        if (asMarkdown)
            saveFile(this, "catalog.md", [catalog] { return toMarkdown(*catalog).toUtf8(); });
        else
            saveAsJson(this, "catalog.json", toJson(*catalog));
    });
}

} // namespace

QWidget *makeChangesPane(Shell & /*shell*/, desk::Session &session)
{
    return new ChangesPane(session);
}

QWidget *changesInHeader(Shell &shell, desk::Session &session)
{
    QPushButton *button = onClick(secondaryButton({}), &shell, [&shell] { shell.showPage("diagnose/changes"); });
    button->setToolTip(Tr::tr("See how the tools differ from the last visit"));
    button->hide();
    const auto show = [button, &session] {
        const QList<checks::CatalogChange> &changes = checks::LastVisit::of(session).changes();
        const bool breaks = std::ranges::any_of(changes, &checks::CatalogChange::breaking);
        button->setText(changes.size() == 1 ? Tr::tr("1 change") : Tr::tr("%n changes", nullptr, changes.size()));
        button->setIcon(icon("compare", breaks ? Color::Danger : Color::Accent));
        button->setVisible(!changes.isEmpty());
    };
    const auto follow = [button, &session, show] {
        QObject::connect(&checks::LastVisit::of(session), &checks::LastVisit::changed, button, show);
    };
    QObject::connect(&session, &desk::Session::listFetched, button, follow, Qt::SingleShotConnection);
    return button;
}

} // namespace mcpdesk::ui
