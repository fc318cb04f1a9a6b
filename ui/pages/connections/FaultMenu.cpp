#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/vendors/Faults.h"
#include "ui/pages/Shell.h"
#include "ui/pages/connections/Panels.h"
#include "ui/pages/connections/SandboxControls.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QMenu>

namespace mcpdesk::ui {
namespace {

class FaultMenu : public QWidget {
public:
    FaultMenu(Shell &shell, desk::Session &session)
        : m_shell(shell),
          m_session(session),
          m_button(named(quietButton({}, "flask"), Tr::tr("Faults"))),
          m_menu(new QMenu(this))
    {
        m_menu->setToolTipsVisible(true);
        m_button->setMenu(m_menu);
        m_button->setToolTip(Tr::tr("Make this practice server misbehave"));
        setLayout(row({m_button}));
        hide();
        connect(m_menu, &QMenu::aboutToShow, this, &FaultMenu::load);
        connect(&session.desk().traffic(), &net::TrafficLog::finished, this, &FaultMenu::notice);
    }

private:
    void notice(ExchangeId id)
    {
        const net::Exchange *exchange = m_session.desk().traffic().find(id);
        if (!exchange || exchange->server != m_session.server().label())
            return;
        const QUrl controls = vendors::faultControls(*exchange);
        const bool moved = !controls.isEmpty() && std::exchange(m_controls, controls) != controls;
        if (moved || m_waitsToFire)
            load();
    }

    net::Http &http()
    {
        if (!m_door)
            m_door = std::make_unique<SandboxControls>(m_session.desk().redactor());
        return m_door->http;
    }

    void load()
    {
        vendors::listFaults(http(), m_controls, this, [this](const Result<QList<vendors::Fault>> &faults) {
            if (faults)
                present(*faults);
        });
    }

    void flip(const QString &name, bool on)
    {
        vendors::switchFault(http(), m_controls, name, on, this, [this](const Result<QList<vendors::Fault>> &faults) {
            if (faults)
                present(*faults);
            else
                m_shell.toast(faults.error().toString());
        });
    }

    void present(const QList<vendors::Fault> &faults)
    {
        for (const vendors::Fault &fault : faults) {
            QAction *&action = m_actions[fault.name];
            if (!action) {
                action =
                    m_menu->addAction(plainMenuText(fault.once ? Tr::tr("%1 (once)").arg(fault.title) : fault.title));
                action->setCheckable(true);
                action->setToolTip(plainToolTip(fault.description));
                connect(action, &QAction::triggered, this, [this, name = fault.name](bool on) { flip(name, on); });
            }
            action->setChecked(fault.on);
        }
        const auto on = std::ranges::count(faults, true, &vendors::Fault::on);
        m_waitsToFire = std::ranges::any_of(faults, [](const vendors::Fault &fault) { return fault.on && fault.once; });
        m_button->setText(on == 0 ? Tr::tr("Faults") : Tr::tr("Faults: %n on", nullptr, on));
        m_button->setIcon(icon("flask", on == 0 ? Color::Muted : Color::Warning));
        show();
    }

    Shell &m_shell;
    desk::Session &m_session;
    QPushButton *m_button;
    QMenu *m_menu;
    QHash<QString, QAction *> m_actions;
    QUrl m_controls;
    bool m_waitsToFire = false;
    std::unique_ptr<SandboxControls> m_door;
};

} // namespace

QWidget *makeFaultMenu(Shell &shell, desk::Session &session)
{
    return new FaultMenu(shell, session);
}

} // namespace mcpdesk::ui
