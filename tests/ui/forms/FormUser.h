#pragma once

#include "tests/harness/Test.h"
#include "ui/forms/Form.h"

namespace mcpdesk::test {

/// Shows a form in a narrow column and works it with keys and clicks, finding widgets by their object names.
class FormUser {
public:
    explicit FormUser(const json::Value &schema, const json::Value &value = {});

    /// Null unless it is on show.
    template <class Widget = QWidget> Widget *find(const QString &name) const
    {
        for (Widget *widget : form.findChildren<Widget *>(name)) {
            if (widget->isVisible())
                return widget;
        }
        return nullptr;
    }

    /// Opens containers, adds items and keys, and picks variants, until the field is there; then fills it in.
    void type(const json::Path &path, const QString &text);
    void type(const QString &path, const QString &text) { type(*json::parsePath(path), text); }
    void click(const QString &name);
    /// Picks an entry of a drop-down list; false if it has none such.
    bool choose(const QString &name, const QString &entry);
    /// Runs an entry of a field's menu.
    void use(const QString &path, const QString &entry);
    void press(Qt::Key key, Qt::KeyboardModifiers modifiers = {});

    /// The text of a label, such as "path/state" or "path/note"; empty if it is not on show.
    QString label(const QString &name) const;
    QString focusedName() const;
    schema::Report validate()
    {
        return *await<schema::Report>([this](QObject *, auto done) { form.validate(done); });
    }
    QByteArray sent() const { return json::print(form.value()); }
    /// Lets all that was put off until the next turn of the event loop happen.
    static void settle();

    ui::Form form;

private:
    void reach(const json::Path &path);
};

} // namespace mcpdesk::test
