#pragma once

#include <QString>
#include <functional>
#include <vector>

namespace mcpdesk::ui {

class FieldView;

/// Without `run`, a separator.
struct FieldAction {
    QString icon;
    QString text;
    std::function<void()> run;
};

/// The largest file that is put into a field.
constexpr qint64 maxAttachmentBytes = qint64{16} * 1024 * 1024;

/// What the field's schema calls for, each worth a button: a UUID, a date, a file, null, showing a secret.
std::vector<FieldAction> fieldTools(FieldView &view);
/// The field's menu as it now stands, tools included.
std::vector<FieldAction> fieldActions(FieldView &view);

} // namespace mcpdesk::ui
