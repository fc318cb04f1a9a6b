#pragma once

#include "app/store/History.h"

class QWidget;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Shell;

QWidget *makeDiagnosePage(Shell &shell, desk::Session &session);
/// Which assistants on this machine are set up for which server, the session's first. It reads their settings when
/// shown.
QWidget *makeLocalAssistants(desk::Session &session);

// Each shows a sheet.
void showImport(Shell &shell);
/// For the server on screen, or for all where there is none.
void showNewBundle(Shell &shell);
void chooseBundle(Shell &shell);
void showSuiteOfCalls(Shell &shell, const QList<store::HistoryEntry> &calls);

// The panes of the Diagnose page.
QWidget *makeDoctorPane(Shell &shell, desk::Session &session);
QWidget *makeLintPane(desk::Session &session);
QWidget *makeChangesPane(Shell &shell, desk::Session &session);
QWidget *makeBenchPane(desk::Session &session);
QWidget *makeTapPane(desk::Session &session);

} // namespace mcpdesk::ui
