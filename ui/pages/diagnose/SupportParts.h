#pragma once

#include "app/json/Value.h"

class QBoxLayout;
class QComboBox;
class QLayout;
class QLineEdit;
class QWidget;

// What the support pages share.
namespace mcpdesk::ui {

/// Controls above a hairline, and `content` under it.
QLayout *underControls(QBoxLayout *controls, QWidget *content);
/// A list beside the details of its chosen row, which go into `details`.
QWidget *listWithDetails(const QString &name, QWidget *list, QBoxLayout *details);
/// Adds a small title and its selectable text, unless that is empty.
void addDetail(QBoxLayout *details, const QString &title, const QString &text);
/// Makes `field` read-only, and puts a button beside it that copies it.
QLayout *copyableField(QLineEdit *field, const QString &name);
/// Has `anyone` first, and then each assistant, with its id as data.
QComboBox *assistantChoice(const QString &name, const QString &anyone);
/// Asks where to save it.
void saveAsJson(QWidget *parent, const QString &suggestedName, const json::Value &value);

} // namespace mcpdesk::ui
