#pragma once

#include "ui/pages/primitives/ReplyPane.h"

#include <QSet>

class QLineEdit;
class QPushButton;
class QTimer;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Badge;
class Banner;
class CatalogList;
class Label;
class TextArguments;

/// A server's resources and templates: reads one by its address, and follows its updates on request.
class ResourcesPage : public QWidget {
    Q_OBJECT

public:
    ResourcesPage(Shell &shell, desk::Session &session);

    static bool isOffered(desk::Session &session);

private:
    void describeEntry(const json::Value &entry);
    void choose(const json::Value &entry);
    void open(const QString &uri);
    void expandTemplate();
    void read();
    ReplyPane::Sender readerOf(const QString &uri, bool anew);
    void toggleSubscription();
    bool isSubscribed(const QString &uri) const;
    void showSubscription();
    void takeUpdate(const QString &uri);
    void catchUp();
    QString badgeOf(const json::Value &entry) const;

    desk::Session &m_session;
    json::Value m_entry;
    QString m_shownUri;
    QSet<QString> m_updated; ///< Subscribed to, and changed since they were last read.
    CatalogList *m_list;
    Label *m_title;
    Badge *m_lastUpdate;
    Label *m_description;
    TextArguments *m_variables;
    QWidget *m_variablesPane;
    QLineEdit *m_uri;
    QPushButton *m_subscribe;
    Banner *m_banner;
    ReplyPane *m_reply;
    QTimer *m_rereading;
};

} // namespace mcpdesk::ui
