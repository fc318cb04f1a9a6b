#pragma once

#include <QList>

class QWidget;

namespace mcpdesk::desk {
class Session;
}
namespace mcpdesk::mcp {
struct Tool;
}

// What this folder adds to the window; Pages.cpp lists each.
namespace mcpdesk::ui {

class Form;
class Shell;
class ToolHost;
struct Section;

QList<Section> connectionSections();
QWidget *makeConnectionsPage(Shell &shell, desk::Session &session);
QWidget *makeEventsPage(Shell &shell, desk::Session &session);
bool offersEvents(desk::Session &session);
/// The fault switches; hidden unless the server is a practice server.
QWidget *makeFaultMenu(Shell &shell, desk::Session &session);
/// Above a tool's form: fills in the organization, loads a list that the tool replaces, and says what a run will do.
QWidget *makeRunNotes(Shell &shell, ToolHost &host);
/// Above a tool's result: what the outcome means, and what can be done about it.
QWidget *makeOutcomeNotes(Shell &shell, ToolHost &host);

/// Puts the connection's organization into the form of a tool or an event that takes it and has none yet.
void fillOrganization(Form &form, const mcp::Tool &tool, desk::Session &session);

} // namespace mcpdesk::ui
