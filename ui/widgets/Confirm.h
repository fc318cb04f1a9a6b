#pragma once

#include <QString>
#include <functional>

class QWidget;

namespace mcpdesk::ui {

struct Confirmation {
    QString title;   ///< A question, such as "Revoke this connection?"
    QString text;    ///< What will happen.
    QString details; ///< Data such as a call's arguments, shown in a box of its own.
    QString action;  ///< The red button, such as "Revoke".
    QString option;  ///< A check box, ticked at first; none if empty.
};

/// What the user is asked to agree to, in a box that hides no part of a long word.
QWidget *detailsBox(const QString &details);

/// Asks in a dialog over `parent`'s window, and returns at once. `confirmed` is called only on a yes, and only
/// while `parent` lives; its argument says whether the option was ticked.
void confirm(QWidget *parent, const Confirmation &question, std::function<void(bool option)> confirmed,
             std::function<void()> declined = {});

} // namespace mcpdesk::ui
