#pragma once

#include "app/json/Value.h"

#include <QWidget>

class QComboBox;
class QPushButton;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Banner;
class Form;
class ReplyPane;
class Shell;

/// Sends any method with any parameters, through the session like every other request.
class RequestPage : public QWidget {
    Q_OBJECT

public:
    RequestPage(Shell &shell, desk::Session &session);

    /// Fills the editor, and sends nothing.
    void setRequest(const QString &method, const json::Value &params);

private:
    void offerSample();
    void send();
    void turnPage(const json::Value &cursor);

    desk::Session &m_session;
    QComboBox *m_method;
    Form *m_params;
    Banner *m_banner;
    QPushButton *m_send;
    ReplyPane *m_reply;
    json::Value m_sample = json::Value::object(); ///< The parameters that were last filled in for the user.
    QString m_sentMethod;
    json::Value m_sentParams;
    QMetaObject::Connection m_paging;
};

} // namespace mcpdesk::ui
