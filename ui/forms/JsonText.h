#pragma once

#include "app/json/Value.h"
#include "ui/forms/TextArea.h"

namespace mcpdesk::ui {

/// Edits a value as JSON. The text stays as typed; the value follows whenever the text is JSON.
class JsonText : public TextArea {
    Q_OBJECT

public:
    JsonText();

    /// Whether showValue() can take `value` without holding the window up.
    static bool canShow(const json::Value &value);
    void showValue(const json::Value &value);
    /// Lets no text stand for Missing.
    void setMayBeBlank(bool mayBeBlank) { m_mayBeBlank = mayBeBlank; }
    /// Why the text is not JSON; empty if it is.
    const QString &unreadable() const { return m_unreadable; }

signals:
    void valueEdited(const mcpdesk::json::Value &value);
    /// A value was pasted that is too large to show.
    void outgrown(const mcpdesk::json::Value &value);
    void readabilityChanged();

private:
    std::optional<json::Value> read(const QString &text);
    void setUnreadable(const QString &reason);

    QString m_unreadable;
    bool m_mayBeBlank = false;
};

} // namespace mcpdesk::ui
