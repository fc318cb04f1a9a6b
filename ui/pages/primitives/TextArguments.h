#pragma once

#include "app/desk/Session.h"

#include <QWidget>

class QBoxLayout;
class QCompleter;
class QLineEdit;
class QStringListModel;

namespace mcpdesk::ui {

class Label;

/// The text fields of a prompt or a resource template, with the server's completions.
class TextArguments : public QWidget {
    Q_OBJECT

public:
    /// More than this get no field; the Request page can send them.
    static constexpr qsizetype maxFields = 100;

    explicit TextArguments(desk::Session &session);

    /// `arguments` is a prompt's list of them. What was typed into a field of the same name and owner stays.
    void setFields(desk::CompletionQuery::Target target, const QString &owner, const json::Value &arguments);
    /// An object of the fields that are not empty.
    json::Value values() const;
    /// Marks the required fields that are empty, and moves to the first.
    bool validate();

signals:
    void changed();
    void submitted();

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;

private:
    struct Field {
        QString name;
        bool required = false;
        QLineEdit *editor = nullptr;
        Label *problem = nullptr;
    };

    void addField(const json::Value &argument);
    void complete();

    desk::Session &m_session;
    desk::CompletionQuery m_query;
    QList<Field> m_fields;
    QHash<QString, json::Value> m_typed; ///< By owner.
    QBoxLayout *m_layout;
    QStringListModel *m_completions;
    QCompleter *m_completer;
    QTimer *m_pause;
    std::unique_ptr<QObject> m_completing;
};

} // namespace mcpdesk::ui
