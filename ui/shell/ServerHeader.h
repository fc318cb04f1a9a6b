#pragma once

#include <QWidget>

class QBoxLayout;
class QMenu;
class QPushButton;

namespace mcpdesk::ui {

class Badge;
class Connector;
class Label;

/// A server's name, state and identity, with the buttons that connect and disconnect it.
class ServerHeader : public QWidget {
    Q_OBJECT

public:
    ServerHeader(Connector &connector, QMenu *serverMenu);

    void addButton(QWidget *button);

private:
    void refresh();

    Connector &m_connector;
    Label *m_name;
    Badge *m_state;
    Badge *m_caution;
    Label *m_identity;
    QBoxLayout *m_buttons;
    QPushButton *m_restart;
    QPushButton *m_disconnect;
};

} // namespace mcpdesk::ui
