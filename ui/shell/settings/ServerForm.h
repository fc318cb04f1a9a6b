#pragma once

#include "app/store/Server.h"
#include "ui/shell/settings/PairsEditor.h"

#include <QWidget>

class QLineEdit;

namespace mcpdesk::ui {

class SegmentedTabs;

/// A control for every setting of a server.
class ServerForm : public QWidget {
    Q_OBJECT

public:
    /// `server` has its references unexpanded.
    explicit ServerForm(store::Server server);

    /// The server as typed. On a failure, the field at fault has the focus.
    Result<store::Server> read();

private:
    using Reader = std::function<Result<>(const QString &typed)>;

    QWidget *buildAddress();
    QWidget *buildProgram();
    QWidget *buildSignIn();
    QWidget *buildClient();
    QWidget *buildNetwork();
    QWidget *buildProtocol();
    QWidget *buildClientDocument();
    Result<> readAddress(const QString &typed);
    bool isStdio() const;

    // Each of these makes a control that writes into a part of m_server.
    QLineEdit *checkedField(const QString &text, const QString &placeholder, Reader reader);
    QLineEdit *textField(QString &value, const QString &placeholder = {});
    QLineEdit *urlField(QUrl &value, const QStringList &schemes, const QString &placeholder);
    QWidget *pathField(QString &value, bool folder = false);
    QWidget *optionalField(std::optional<QString> &value, const QString &switchName);
    QWidget *secondsField(std::optional<std::chrono::milliseconds> &value, const QString &placeholder);
    QWidget *parametersField(QList<store::Setting> &value);
    QWidget *pairsField(QList<store::Setting> &value, const PairsEditor::Wording &wording);

    store::Server m_server;
    SegmentedTabs *m_kind;
    QList<std::pair<QLineEdit *, Reader>> m_fields;
    QList<std::function<void()>> m_collectors;
    QList<QWidget *> m_forUrl;
    QList<QWidget *> m_forCommand;
};

} // namespace mcpdesk::ui
