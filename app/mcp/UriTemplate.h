#pragma once

#include <QMap>
#include <QStringList>

namespace mcpdesk::mcp {

/// The variables of an RFC 6570 template, in order and once each.
QStringList templateVariables(const QString &uriTemplate);
/// Expands a template over text values. A variable with no value is left out, as the RFC says.
QString expandTemplate(const QString &uriTemplate, const QMap<QString, QString> &values);

} // namespace mcpdesk::mcp
