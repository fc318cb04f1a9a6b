#pragma once

#include "app/json/Value.h"

#include <QWidget>

namespace mcpdesk::desk {
class Session;
}

namespace mcpdesk::ui {

class CatalogList;
class Label;
class MarkdownView;
class ReplyPane;
class Shell;
class TextArguments;

/// A server's prompts: the arguments of each, and the messages that it makes of them.
class PromptsPage : public QWidget {
    Q_OBJECT

public:
    PromptsPage(Shell &shell, desk::Session &session);

    static bool isOffered(desk::Session &session);

private:
    void showPrompt(const json::Value &prompt);
    void get();

    desk::Session &m_session;
    json::Value m_prompt;
    CatalogList *m_list;
    Label *m_title;
    MarkdownView *m_description;
    TextArguments *m_arguments;
    Label *m_noArguments;
    ReplyPane *m_reply;
    QWidget *m_editor;
};

} // namespace mcpdesk::ui
