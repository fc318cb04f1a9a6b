#pragma once

#include "app/store/History.h"

class QWidget;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Shell;
struct Section;

QList<Section> diagnoseSections();
QWidget *makeDiagnosePage(Shell &shell, desk::Session &session);
/// Which assistants on this machine are set up for which server, the session's first. It reads their settings when
/// shown.
QWidget *makeLocalAssistants(Shell &shell, desk::Session &session);
/// Leads to the Changes pane; hidden while the tools are as on the last visit.
QWidget *changesInHeader(Shell &shell, desk::Session &session);

// Each shows a sheet.
void showImport(Shell &shell);
void showPastedImport(Shell &shell, const QString &text);
/// For the server on screen, or for all where there is none.
void showNewBundle(Shell &shell);
void chooseBundle(Shell &shell);
void showSuiteOfCalls(Shell &shell, const QList<store::HistoryEntry> &calls);

// The panes of the Diagnose page.
QWidget *makeDoctorPane(Shell &shell, desk::Session &session);
QWidget *makeLintPane(Shell &shell, desk::Session &session);
QWidget *makeChangesPane(Shell &shell, desk::Session &session);
QWidget *makeBenchPane(Shell &shell, desk::Session &session);
QWidget *makeTapPane(Shell &shell, desk::Session &session);

} // namespace mcpdesk::ui
