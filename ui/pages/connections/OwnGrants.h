#pragma once

#include "app/auth/Grant.h"

#include <QWidget>

class QVBoxLayout;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Banner;
class Shell;

/// This desk's sign-ins, the current server's first.
class OwnGrants : public QWidget {
public:
    OwnGrants(Shell &shell, desk::Session &session);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void refresh();
    QWidget *emptyCard();
    QWidget *card(const auth::Grant &grant, bool isCurrent);
    void askToRevoke(const auth::Grant &grant);
    void report(const auth::Grant &grant, const Result<auth::Revocation> &revocation);

    Shell &m_shell;
    desk::Session &m_session;
    Banner *m_banner;
    QVBoxLayout *m_current;
    QVBoxLayout *m_others;
    std::optional<QList<auth::Grant>> m_shown;
};

/// "2 Jan 2027, 09:41" in local time; empty for an invalid time.
QString shownMoment(const QDateTime &time);

} // namespace mcpdesk::ui
