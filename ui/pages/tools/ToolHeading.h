#pragma once

#include "app/mcp/Catalog.h"

#include <QWidget>

class QToolButton;

namespace mcpdesk::ui {

class Badge;
class Banner;
class Label;
class MarkdownView;

/// A tool's name, badges and description.
class ToolHeading : public QWidget {
    Q_OBJECT

public:
    ToolHeading();

    void setTool(const mcp::Tool &tool);

protected:
    void resizeEvent(QResizeEvent *event) override;

private:
    void fitDescription();
    Label *m_title;
    Badge *m_effect;
    Badge *m_idempotent;
    MarkdownView *m_description;
    QToolButton *m_unfold;
    Banner *m_flaw;
    QString m_name;
};

} // namespace mcpdesk::ui
