#include "ui/pages/docks/traffic/TrafficPanel.h"

#include "app/desk/Desk.h"
#include "app/diagnose/Har.h"
#include "ui/pages/Shell.h"
#include "ui/pages/docks/DockParts.h"
#include "ui/pages/docks/traffic/Resend.h"
#include "ui/pages/docks/traffic/TrafficView.h"
#include "ui/viewers/SaveFile.h"
#include "ui/widgets/Confirm.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QFileInfo>
#include <QMenu>

namespace mcpdesk::ui {
namespace {

TrafficView *resendingView(Shell &shell)
{
    auto *view = new TrafficView;
    view->offerResending([&shell](const net::Exchange &exchange) { editAndResend(shell, exchange); });
    return view;
}

} // namespace

TrafficPanel::TrafficPanel(Shell &shell)
    : m_shell(shell),
      m_view(resendingView(shell)),
      m_liveBatch(new Batcher(this, [this] { takeLive(); })),
      m_storedBatch(new Batcher(this, [this] { takeStored(); }))
{
    setLayout(column({m_view}));
    desk::Desk &desk = shell.desk();
    const auto clear = [this, &desk](bool /*option*/) {
        desk.flushTraffic();
        desk.storedTraffic().clear();
        desk.traffic().clear();
        forget();
    };
    auto *menu = new QMenu(this);
    menu->addAction(icon("download"), Tr::tr("Export as HAR…"), this, &TrafficPanel::exportHar);
    menu->addAction(icon("folder"), Tr::tr("Open a HAR file…"), this, &TrafficPanel::importHar);
    menu->addSeparator();
    menu->addAction(icon("trash"), Tr::tr("Clear the traffic…"), this, [this, clear] {
        confirm(this,
                {.title = Tr::tr("Clear the traffic?"),
                 .text = Tr::tr("The recorded exchanges of all servers are erased, also for support bundles. The "
                                "history of calls stays."),
                 .action = Tr::tr("Clear")},
                clear);
    });
    QToolButton *more = iconButton("more", Tr::tr("More traffic actions"));
    more->setMenu(menu);
    m_view->addTool(more);

    for (const auto signal : {&net::TrafficLog::begun, &net::TrafficLog::updated, &net::TrafficLog::finished}) {
        connect(&desk.traffic(), signal, this, [this](ExchangeId id) {
            m_changed.insert(id);
            m_liveBatch->poke();
        });
    }
    connect(&desk.traffic(), &net::TrafficLog::dropped, this, [this, &desk] {
        if (desk.traffic().exchanges().isEmpty())
            forget();
    });
    connect(&desk.database(), &store::Database::changedElsewhere, m_storedBatch, &Batcher::poke);
    connect(&shell, &Shell::exchangeRequested, this, &TrafficPanel::reveal);
    m_view->setExchanges(desk.traffic().exchanges());
    m_storedBatch->poke();
}

void TrafficPanel::takeLive()
{
    QList<net::Exchange> changed;
    for (const ExchangeId id : std::exchange(m_changed, {})) {
        if (const net::Exchange *exchange = m_shell.desk().traffic().find(id))
            changed.append(*exchange);
    }
    m_view->merge(changed);
}

void TrafficPanel::takeStored()
{
    const store::TrafficQuery query{.limit = store::maxStoredExchanges, .after = m_storedPosition};
    m_shell.desk().storedTraffic().recent(query, this,
                                          [this, clearings = m_clearings](Result<store::TrafficPage> page) {
                                              if (!page || clearings != m_clearings)
                                                  return;
                                              m_storedPosition = page->position;
                                              // Our own exchanges are stored too, with less of their bodies.
                                              page->exchanges.removeIf([this](const net::Exchange &stored) {
                                                  return m_shell.desk().traffic().find(stored.id) != nullptr;
                                              });
                                              m_view->merge(page->exchanges);
                                          });
}

void TrafficPanel::reveal(ExchangeId id)
{
    takeLive();
    if (m_view->contains(id)) {
        m_view->reveal(id);
        return;
    }
    m_shell.desk().storedTraffic().get(id, this, [this, id](const Result<net::Exchange> &stored) {
        if (stored)
            m_view->merge({*stored});
        if (m_view->contains(id))
            m_view->reveal(id);
        else
            m_shell.toast(Tr::tr("That exchange is no longer among the recent traffic."));
    });
}

void TrafficPanel::forget()
{
    ++m_clearings;
    m_view->setExchanges({});
}

void TrafficPanel::exportHar()
{
    takeLive();
    saveFile(this, "traffic.har", [exchanges = m_view->shownExchanges(), redactor = m_shell.desk().sharedRedactor()] {
        return json::print(diagnose::toHar(exchanges, *redactor), json::Layout::Indented) + '\n';
    });
}

void TrafficPanel::importHar()
{
    chooseFile(this, Tr::tr("HTTP archives (*.har)"), [this](const QString &path) {
        const auto read = [path, redactor = m_shell.desk().sharedRedactor()] {
            return diagnose::readHar(path, *redactor);
        };
        inBackground(this, read, [this, path](const Result<QList<net::Exchange>> &exchanges) {
            if (!exchanges) {
                m_shell.toast(exchanges.error().toString());
                return;
            }
            TrafficView *view = resendingView(m_shell);
            view->setExchanges(*exchanges);
            m_shell.showSheet(QFileInfo(path).fileName(), view);
        });
    });
}

} // namespace mcpdesk::ui
