#pragma once

#include "app/gateway/HttpFront.h"

#include <QStringList>

class QWidget;

namespace mcpdesk::secrets {
class Redactor;
}

namespace mcpdesk::ui {

struct Serving {
    QString title;
    QString explanation;
    QStringList command; ///< Does the same over stdio.
    gateway::MakeResponder makeResponder;
};

/// Offers an MCP server to an assistant: on a loopback URL that is started and stopped here, or as a command.
QWidget *makeServingCard(secrets::Redactor &redactor, const Serving &serving);

} // namespace mcpdesk::ui
