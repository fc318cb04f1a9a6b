#include "ui/shell/Shell.h"

namespace mcpdesk::ui {

Shell *Shell::around(const QWidget *widget)
{
    for (QWidget *parent = widget->parentWidget(); parent; parent = parent->parentWidget()) {
        if (auto *shell = qobject_cast<Shell *>(parent))
            return shell;
    }
    return nullptr;
}

void Shell::showExchange(ExchangeId id)
{
    showPage("traffic");
    emit exchangeRequested(id);
}

void Shell::openResource(const QString &uri)
{
    showPage("resources");
    emit resourceRequested(uri);
}

} // namespace mcpdesk::ui
