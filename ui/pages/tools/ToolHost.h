#pragma once

#include "app/mcp/Catalog.h"
#include "ui/forms/Form.h"

namespace mcpdesk::desk {
class Session;
struct CallReport;
struct CallRequest;
} // namespace mcpdesk::desk

namespace mcpdesk::ui {

/// The Tools page of one server, as the panels inside it see it.
class ToolHost : public QWidget {
    Q_OBJECT

public:
    virtual desk::Session &session() const = 0;
    /// The tool on screen.
    virtual const mcp::Tool &tool() const = 0;
    virtual Form &form() const = 0;
    /// The finished call whose result is on screen; both are null while there is none.
    virtual const desk::CallRequest *shownRequest() const = 0;
    virtual const desk::CallReport *shownReport() const = 0;
    /// Offers these values in fields, before the ids seen in earlier results.
    virtual void addSuggestions(Form::SuggestionProvider provider) = 0;

signals:
    /// A tool is on screen, with its draft in the form.
    void toolOpened();
    /// The form is checked and sent next.
    void aboutToRun();
    /// shownReport() has changed.
    void reportChanged();
};

} // namespace mcpdesk::ui
