#pragma once

#include <QWidget>

class QLineEdit;

namespace mcpdesk::ui {

class Label;

/// The search field of a viewer. Ctrl+F in `target` opens it and Escape closes it.
class FindBar : public QWidget {
    Q_OBJECT

public:
    enum class Kind { Stepping, Filtering };

    FindBar(QWidget *target, const QString &name, Kind kind = Kind::Stepping);

    void open();
    QString text() const;
    /// Such as "2 of 14".
    void setStatus(const QString &status);

signals:
    void changed(const QString &text);
    void stepped(bool backwards);

protected:
    void keyPressEvent(QKeyEvent *event) override;

private:
    void dismiss();

    QWidget *m_target;
    QLineEdit *m_field;
    Label *m_status;
};

} // namespace mcpdesk::ui
