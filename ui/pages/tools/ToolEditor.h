#pragma once

#include "app/desk/Drafts.h"
#include "app/desk/SeenIds.h"
#include "ui/pages/tools/ToolHost.h"

#include <QTimer>

class QBoxLayout;
class QMenu;
class QPushButton;
class QStackedWidget;

namespace mcpdesk::ui {

class Banner;
class ResultPane;
class SchemaView;
class SegmentedTabs;
class Shell;
class ToolHeading;
class ToolRun;

/// One tool at a time: its description, form and schemas, beside its result.
class ToolEditor : public ToolHost {
    Q_OBJECT

public:
    ToolEditor(Shell &shell, desk::Session &session);
    ~ToolEditor() override;

    desk::Session &session() const override { return m_session; }
    const mcp::Tool &tool() const override { return m_tool; }
    Form &form() const override { return *m_form; }
    const desk::CallRequest *shownRequest() const override;
    const desk::CallReport *shownReport() const override;
    void addSuggestions(Form::SuggestionProvider provider) override { m_providers.append(std::move(provider)); }

    /// Shows a tool with its draft.
    void openDraft(const mcp::Tool &tool);
    /// Shows a tool with these arguments; with `run`, runs it unless it needs a secret typed again.
    void openRequest(const desk::CallRequest &request, bool run);

private:
    QWidget *buildRequestPane();
    QLayout *buildRunBar();
    QMenu *buildMoreMenu();
    /// Calls `then` once the form is there, which for a large schema is later.
    void showTool(const mcp::Tool &tool, std::function<void()> then);
    void loadDraft();
    void takeRequest(const desk::CallRequest &request, bool run);
    void showView(int index);
    void fill(const desk::CallRequest &request);
    void renewIds();
    void saveDraft();

    desk::CallRequest typedRequest() const;
    store::Call storableCall() const;
    void runForm(bool validates);
    void sendForm(bool validates);
    void start(const desk::CallRequest &request);
    void repeat();
    void takeReport(ToolRun &run, const desk::CallReport &report);
    void showRunState();
    ToolRun *currentRun() const;

    void copyCommand(bool asCurl);
    void sendToField(const json::Value &value, const QString &name);
    void turnPage(const json::Value &change);
    std::vector<Suggestion> suggestions(const json::Path &field) const;

    Shell &m_shell;
    desk::Session &m_session;
    desk::Drafts m_drafts;
    desk::SeenIds m_seenIds;
    mcp::Tool m_tool;
    /// What a call from the history brought along besides its arguments.
    desk::CallRequest m_origin;
    QList<Form::SuggestionProvider> m_providers;
    Suggestion m_carried;                        ///< A value from a result, on its way to another tool.
    QList<std::pair<QString, ToolRun *>> m_runs; ///< By tool; the most recently started is last.
    std::unique_ptr<QObject> m_opening;          ///< The context of compiling the schema and reading the draft.
    QTimer m_draftTimer;
    QHash<QString, QString> m_unfinishedJson; ///< By tool; never stored, since its secrets cannot be found.

    ToolHeading *m_heading;
    SegmentedTabs *m_viewTabs;
    QStackedWidget *m_views;
    QBoxLayout *m_formPanels;
    Banner *m_notice;
    Form *m_form;
    SchemaView *m_schema = nullptr;
    ResultPane *m_resultPane;
    QPushButton *m_runButton;
    QPushButton *m_cancelButton;
    QPushButton *m_anywayButton;
};

} // namespace mcpdesk::ui
