#include "ui/pages/Shell.h"

namespace mcpdesk::ui {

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
