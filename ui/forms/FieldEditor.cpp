#include "ui/forms/FieldEditor.h"

#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {

void FieldEditor::adoptInput(QWidget *widget, const FieldPlace &place)
{
    const QString path = json::toString(place.path);
    widget->setObjectName(path);
    widget->setAccessibleName(path.isEmpty() ? Tr::tr("Value") : path);
    widget->setAccessibleDescription(place.field.description());
    setLayout(column({widget}));
}

} // namespace mcpdesk::ui
