#pragma once

#include "app/store/Server.h"
#include "ui/pages/PageKinds.h"

#include <QHash>

class QStackedWidget;
class QTabBar;

namespace mcpdesk::ui {

/// A page that is a row of sections. Each is made when first shown, and anew once the server has been edited.
class Sections : public QWidget {
    Q_OBJECT

public:
    /// `corner` stands at the end of the row of tabs.
    Sections(Shell &shell, desk::Session &session, const QString &name, QList<Section> sections,
             QWidget *corner = nullptr);

    void showSection(const QString &id);

protected:
    void showEvent(QShowEvent *event) override;

private:
    void present();

    Shell &m_shell;
    desk::Session &m_session;
    store::Server m_server;
    QList<Section> m_sections;
    QHash<int, QWidget *> m_made;
    QTabBar *m_tabs;
    QStackedWidget *m_stack;
};

} // namespace mcpdesk::ui
