#pragma once

class QWidget;

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class Shell;

/// A server's skills, and the files of each, checked against its entry.
QWidget *makeSkillsPage(Shell &shell, desk::Session &session);
bool offersSkills(desk::Session &session);

} // namespace mcpdesk::ui
