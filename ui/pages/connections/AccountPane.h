#pragma once

#include "app/desk/vendors/Connections.h"

#include <QWidget>

class QLineEdit;
class QPushButton;
class QStackedWidget;

namespace mcpdesk::ui {

class Banner;
class ConnectionList;
class Label;
class StateView;
struct SandboxControls;

/// Every assistant's access to the account: first the account's sign-in, then the list.
class AccountPane : public QWidget {
public:
    explicit AccountPane(desk::Session &session);
    ~AccountPane() override;

private:
    QWidget *buildSignIn();
    void find();
    void showSignIn(const std::optional<Error> &why = {});
    void fillPracticeAccount();
    void signIn();
    void showList();
    void openOwnPage() const;

    desk::Session &m_session;
    desk::Connections m_connections;
    std::unique_ptr<SandboxControls> m_door;
    QStackedWidget *m_pages;
    StateView *m_states;
    Banner *m_banner;
    Label *m_promise;
    QLineEdit *m_email;
    QLineEdit *m_password;
    QPushButton *m_signIn;
    ConnectionList *m_list = nullptr;
};

} // namespace mcpdesk::ui
