#pragma once

#include "ui/forms/FieldShape.h"

#include <QWidget>

class QHBoxLayout;
class QToolButton;

namespace mcpdesk::ui {

class Label;

/// The first line of a field: its name, its type and rules, whether it is sent, and its buttons.
class FieldHeader : public QWidget {
    Q_OBJECT

public:
    explicit FieldHeader(const FieldPlace &place);

    void setDetails(bool required, const QString &details);
    /// `label` names a value that is set, and may be empty.
    void setState(const json::Value &value, const QString &label);
    /// Shows or hides the arrow that opens a container; nothing for a field without one.
    void setExpanded(std::optional<bool> expanded);
    /// Puts an editor on this line, in place of the details; null for none.
    void setInlineEditor(QWidget *editor);
    void addTool(const QString &iconName, const QString &name, std::function<void()> run);

    QWidget *expander() const;
    QWidget *menuButton() const;

signals:
    void toggled();
    void cleared();
    void menuRequested();

private:
    QToolButton *addButton(const QString &iconName, const QString &name, const char *suffix);

    QString m_path;
    bool m_isRemovable;
    bool m_isInline = false;
    QHBoxLayout *m_line;
    Label *m_name;
    Label *m_details;
    Label *m_state;
    Label *m_star = nullptr;
    QToolButton *m_expander = nullptr;
    QToolButton *m_clear;
    QToolButton *m_menu;
};

} // namespace mcpdesk::ui
