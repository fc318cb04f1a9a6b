#include "app/desk/Session.h"
#include "ui/services/AccountPane.h"
#include "ui/services/OwnGrants.h"
#include "ui/services/Panels.h"
#include "ui/services/ProxySetup.h"
#include "ui/support/SupportPages.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

#include <QHash>
#include <QStackedWidget>

namespace mcpdesk::ui {
namespace {

class ConnectionsPage : public QWidget {
public:
    ConnectionsPage(Shell &shell, desk::Session &session)
        : m_session(session),
          m_server(session.server()),
          m_tabs(new SegmentedTabs(Tr::tr("Kinds of connection"), {})),
          m_stack(new QStackedWidget)
    {
        addView(Tr::tr("This desk"), [this, &shell, &session] {
            return new OwnGrants(shell, session, [this] { m_tabs->setCurrentIndex(1); });
        });
        addView(Tr::tr("All assistants"), [&session] { return new AccountPane(session); });
        addView(Tr::tr("On this machine"), [&session] { return makeLocalAssistants(session); });
        addView(Tr::tr("Set up an assistant"), [&session] { return makeProxySetup(session); });
        auto *top = row({m_tabs, Stretch{}});
        top->setContentsMargins(space::m, 12, space::m, 0);
        setLayout(column({top, {m_stack, 1}}, 0));
        connect(m_tabs, &QTabBar::currentChanged, this, &ConnectionsPage::showView);
        showView(0);
    }

protected:
    void showEvent(QShowEvent * /*event*/) override
    {
        // Once the server has been edited, the views would be about another one.
        if (m_server == m_session.server())
            return;
        m_server = m_session.server();
        qDeleteAll(std::exchange(m_views, {}));
        showView(m_tabs->currentIndex());
    }

private:
    void addView(const QString &title, std::function<QWidget *()> create)
    {
        m_tabs->addTab(title);
        m_makers += std::move(create);
    }

    void showView(int index)
    {
        if (!m_views.contains(index))
            m_stack->addWidget(m_views[index] = m_makers.at(index)());
        m_stack->setCurrentWidget(m_views[index]);
    }

    desk::Session &m_session;
    store::Server m_server;
    SegmentedTabs *m_tabs;
    QStackedWidget *m_stack;
    QList<std::function<QWidget *()>> m_makers;
    QHash<int, QWidget *> m_views;
};

} // namespace

QWidget *makeConnectionsPage(Shell &shell, desk::Session &session)
{
    return new ConnectionsPage(shell, session);
}

} // namespace mcpdesk::ui
