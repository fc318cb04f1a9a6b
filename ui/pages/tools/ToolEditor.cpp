#include "ui/pages/tools/ToolEditor.h"

#include "app/base/Async.h"
#include "app/desk/CopiedCommand.h"
#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "app/desk/StoredCall.h"
#include "app/desk/Targets.h"
#include "ui/pages/PageKinds.h"
#include "ui/pages/tools/ResultPane.h"
#include "ui/pages/tools/SavedCallsMenu.h"
#include "ui/pages/tools/SchemaView.h"
#include "ui/pages/tools/ToolHeading.h"
#include "ui/pages/tools/ToolRun.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/HeldKey.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QShortcut>
#include <QStackedWidget>

namespace mcpdesk::ui {
namespace {

enum EditorView { FormView, JsonTextView, SchemaTableView };

/// Results of this many tools stay in memory; the history has the rest.
constexpr qsizetype keptRuns = 16;
constexpr qsizetype mostFieldChoices = 40;

QString pathList(const QList<json::Path> &paths)
{
    QStringList names;
    for (const json::Path &path : paths)
        names.append(json::toString(path));
    return names.join(", ");
}

void showGeneratedIds(Form &form, const desk::CallRequest &request)
{
    for (const json::Path &path : request.generatedPaths)
        std::ignore = form.setGenerated(path, json::find(request.arguments, path));
}

} // namespace

ToolEditor::ToolEditor(Shell &shell, desk::Session &session)
    : m_shell(shell),
      m_session(session),
      m_drafts(session),
      m_seenIds(session),
      m_heading(new ToolHeading),
      m_viewTabs(new SegmentedTabs(Tr::tr("Arguments"), {Tr::tr("Form"), Tr::tr("JSON"), Tr::tr("Schema")})),
      m_views(new QStackedWidget),
      m_formPanels(column({})),
      m_notice(new Banner),
      m_form(new Form),
      m_resultPane(new ResultPane(shell, session)),
      m_runButton(primaryButton(Tr::tr("Run"), "play")),
      m_cancelButton(secondaryButton(Tr::tr("Cancel"), "stop")),
      m_anywayButton(quietButton(Tr::tr("Send anyway"), "warning"))
{
    setLayout(column({splitter("tool", Qt::Horizontal, {buildRequestPane(), m_resultPane}, {480, 520})}));
    m_draftTimer.setSingleShot(true);
    m_draftTimer.setInterval(500);
    m_form->setSuggestionProvider([this](const json::Path &field) { return suggestions(field); });

    connect(&m_draftTimer, &QTimer::timeout, this, &ToolEditor::saveDraft);
    connect(m_form, &Form::changed, this, [this] { m_draftTimer.start(); });
    connect(m_viewTabs, &QTabBar::currentChanged, this, &ToolEditor::showView);
    connect(m_resultPane, &ResultPane::repeatRequested, this, &ToolEditor::repeat);
    connect(m_resultPane, &ResultPane::valueSent, this, &ToolEditor::sendToField);
    connect(m_resultPane, &ResultPane::nextPageRequested, this, &ToolEditor::turnPage);

    for (const ToolPanel &panel : shell.toolPanels()) {
        if (panel.place == ToolPanel::Place::AboveForm)
            m_formPanels->addWidget(panel.create(shell, *this));
        else
            m_resultPane->addPanel(panel.create(shell, *this));
    }
}

ToolEditor::~ToolEditor()
{
    m_form->disconnect(this);
    if (m_draftTimer.isActive())
        saveDraft();
}

QWidget *ToolEditor::buildRequestPane()
{
    auto *saved = iconButton("bookmark", Tr::tr("Saved calls"));
    const auto current = [this] { return m_form->readable().map([this] { return storableCall(); }); };
    saved->setMenu(new SavedCallsMenu(m_shell, current, this));
    auto *more = iconButton("more", Tr::tr("More actions"));
    more->setMenu(buildMoreMenu());

    m_form->setContentsMargins(space::m, space::s, space::s, 0);
    m_views->addWidget(m_form);
    m_formPanels->addWidget(m_notice);
    auto *top = column({m_heading, row({m_viewTabs, Stretch{}, saved, more}, 2), m_formPanels});
    top->setContentsMargins(space::m, 10, 12, 0);
    QWidget *pane = widgetOf(column({top, {m_views, 1}, divider(), buildRunBar()}, 0));
    pane->setMinimumWidth(300);
    return pane;
}

QLayout *ToolEditor::buildRunBar()
{
    const auto run = [this] {
        ignoreHeldKey();
        runForm(true);
    };
    const QKeySequence runKeys(Qt::CTRL | Qt::Key_Return);
    auto *shortcut = new QShortcut(this);
    shortcut->setKeys({runKeys, QKeySequence(Qt::CTRL | Qt::Key_Enter)});
    shortcut->setAutoRepeat(false);
    connect(shortcut, &QShortcut::activated, this, run);
    onClick(m_runButton, this, run);
    onClick(m_cancelButton, this, [this] { currentRun()->cancel(); });
    onClick(m_anywayButton, this, [this] { runForm(false); });
    m_anywayButton->setToolTip(Tr::tr("Send these arguments although the schema refuses them, to test the server"));
    // Cancel is far from Run, so that a double click neither cancels a write nor sends it twice.
    auto *keys =
        new Label(runKeys.toString(QKeySequence::NativeText).replace("Return", "Enter"), Font::Small, Color::Muted);
    return padded(row({m_runButton, keys, Stretch{}, m_anywayButton, m_cancelButton}), space::m, space::s);
}

QMenu *ToolEditor::buildMoreMenu()
{
    auto *menu = new QMenu(this);
    menu->addAction(icon("terminal"), Tr::tr("Copy as mcpdesk-cli"), this, [this] { copyCommand(false); });
    QAction *curl = menu->addAction(icon("globe"), Tr::tr("Copy as curl"), this, [this] { copyCommand(true); });
    menu->addSeparator();
    menu->addAction(icon("warning"), Tr::tr("Send without checking"), this, [this] { runForm(false); });
    menu->addAction(icon("undo"), Tr::tr("Reset the form"), this,
                    [this] { openRequest({.tool = m_tool, .arguments = {}}, false); });
    connect(menu, &QMenu::aboutToShow, this, [this, curl] { curl->setEnabled(desk::offersCurl(m_session)); });
    return menu;
}

const desk::CallRequest *ToolEditor::shownRequest() const
{
    return shownReport() ? &currentRun()->request() : nullptr;
}

const desk::CallReport *ToolEditor::shownReport() const
{
    return currentRun() ? currentRun()->report() : nullptr;
}

void ToolEditor::openDraft(const mcp::Tool &tool)
{
    showTool(tool, [this] { loadDraft(); });
}

void ToolEditor::loadDraft()
{
    m_drafts.load(m_tool.name(), m_opening.get(), [this, fresh = m_form->value()](const desk::Draft &draft) {
        // What the user has typed meanwhile is newer than the draft.
        const bool typed = m_form->value() != fresh;
        fill({.tool = m_tool, .arguments = typed ? json::Value() : draft.arguments});
        if (!typed) {
            m_origin.neededSecrets = draft.maskedPaths;
            m_draftTimer.stop();
        }
        if (const QString text = m_unfinishedJson.take(m_tool.name()); !text.isEmpty() && !typed) {
            m_form->resumeJson(text);
            m_viewTabs->setCurrentIndex(JsonTextView);
        }
    });
}

void ToolEditor::openRequest(const desk::CallRequest &request, bool run)
{
    showTool(request.tool, [this, request, run] { takeRequest(request, run); });
}

void ToolEditor::takeRequest(const desk::CallRequest &request, bool run)
{
    if (m_viewTabs->currentIndex() == SchemaTableView)
        m_viewTabs->setCurrentIndex(FormView);
    fill(request);
    m_draftTimer.start();
    m_origin.origin = request.origin;
    if (const QList<json::Path> absent = request.absentSecrets(); !absent.isEmpty()) {
        m_origin = request;
        m_notice->showNotice(Tone::Accent, Tr::tr("Enter the secret again"),
                             Tr::tr("Secrets are never kept. Fill in %1, then run.").arg(pathList(absent)));
        m_form->focusField(absent.first());
    } else if (run) {
        start(request);
    }
}

void ToolEditor::showTool(const mcp::Tool &tool, std::function<void()> then)
{
    if (m_draftTimer.isActive())
        saveDraft();
    if (const QString text = m_form->unfinishedJson(); !text.isEmpty())
        m_unfinishedJson.insert(m_tool.name(), text);
    m_opening = std::make_unique<QObject>();
    m_tool = tool;
    m_origin = {};
    m_heading->setTool(tool);
    m_anywayButton->hide();
    m_form->setSchema(tool.inputSchema(), [this, then = std::move(then)] {
        setEnabled(true);
        m_notice->hide();
        showView(m_viewTabs->currentIndex());
        showRunState();
        then();
    });
    if (!m_form->isReady()) {
        m_form->hide();
        m_notice->showNotice(Tone::Neutral, Tr::tr("Preparing the form…"));
        showRunState();
        setEnabled(false);
    }
}

void ToolEditor::showView(int index)
{
    m_resultPane->setVisible(index != SchemaTableView);
    if (index == SchemaTableView) {
        if (!m_schema)
            m_views->addWidget(m_schema = new SchemaView);
        m_schema->setTool(m_tool);
        m_views->setCurrentWidget(m_schema);
        return;
    }
    m_views->setCurrentWidget(m_form);
    m_form->show();
    m_form->setView(index == FormView ? Form::View::Fields : Form::View::Json);
    m_viewTabs->setCurrentIndex(m_form->view() == Form::View::Fields ? FormView : JsonTextView);
}

void ToolEditor::fill(const desk::CallRequest &request)
{
    if (request.arguments.exists())
        m_form->setValue(request.arguments);
    desk::CallRequest filled = request;
    filled.arguments = m_form->value();
    if (filled.retryOf == 0)
        filled.generateIds();
    showGeneratedIds(*m_form, filled);
    emit toolOpened();
}

void ToolEditor::renewIds()
{
    desk::CallRequest next = typedRequest();
    next.renewIds();
    showGeneratedIds(*m_form, next);
}

void ToolEditor::saveDraft()
{
    m_draftTimer.stop();
    m_drafts.save(typedRequest());
}

desk::CallRequest ToolEditor::typedRequest() const
{
    return {.tool = m_tool,
            .arguments = m_form->value(),
            .generatedPaths = m_form->generatedFields(),
            .neededSecrets = m_origin.neededSecrets};
}

store::Call ToolEditor::storableCall() const
{
    return desk::madeOn(m_session, desk::storable(m_session.server(), typedRequest(), m_session.desk().redactor()));
}

void ToolEditor::runForm(bool validates)
{
    if (!m_runButton->isEnabled())
        return;
    if (m_viewTabs->currentIndex() == SchemaTableView)
        m_viewTabs->setCurrentIndex(m_form->view() == Form::View::Fields ? FormView : JsonTextView);
    if (!validates && m_form->readable())
        return sendForm(false);
    emit aboutToRun();
    m_form->validate([this, validates](const schema::Report &report) {
        if (report.isValid())
            sendForm(validates);
        else
            m_anywayButton->setVisible(m_form->readable().has_value());
    });
}

void ToolEditor::sendForm(bool validates)
{
    // A retry that waited for its secrets stays one only while all else is as it was sent.
    const bool retries = m_origin.retryOf != 0 && json::equivalent(storableCall().arguments, m_origin.arguments);
    if (m_origin.retryOf != 0 && !retries)
        renewIds();
    desk::CallRequest request = typedRequest();
    request.validates = validates;
    request.retryOf = retries ? m_origin.retryOf : 0;
    request.origin = m_origin.origin;
    request.retryDigest = retries ? m_origin.retryDigest : QString();
    start(request);
}

void ToolEditor::start(const desk::CallRequest &request)
{
    ToolRun *run = currentRun();
    if (run && run->isRunning())
        return;
    if (!run) {
        run = new ToolRun(this);
        connect(run, &ToolRun::finished, this,
                [this, run](const desk::CallReport &report) { takeReport(*run, report); });
        connect(run, &ToolRun::changed, this, [this, run] {
            if (run == currentRun())
                showRunState();
        });
    }
    m_runs.removeOne(std::pair(m_tool.name(), run));
    m_runs.append({m_tool.name(), run});
    if (m_runs.size() > keptRuns && !m_runs.first().second->isRunning())
        delete m_runs.takeFirst().second;

    m_anywayButton->hide();
    if (request.absentSecrets().isEmpty()) {
        m_origin = {};
        m_notice->hide();
        // The ids now belong to this attempt; whatever the form sends next is another intention.
        renewIds();
    }
    run->start(m_session, request, this);
}

void ToolEditor::repeat()
{
    start(desk::onceMore(currentRun()->request(), *shownReport()));
}

void ToolEditor::takeReport(ToolRun &run, const desk::CallReport &report)
{
    if (report.outcome == store::Outcome::Ok)
        m_seenIds.learn(run.request().tool.name(), report.reply.result, report.reply.raw.size());
    if (&run == currentRun() && isVisible()) {
        if (!report.input.isValid())
            m_form->showProblems(report.input.problems);
    } else if (report.outcome != store::Outcome::NotSent) {
        m_shell.toast(Tr::tr("%1: %2").arg(run.request().tool.name(), store::describe(report.outcome)));
    }
}

void ToolEditor::showRunState()
{
    const bool running = currentRun() && currentRun()->isRunning();
    if (running && m_runButton->hasFocus())
        m_form->focusField();
    m_runButton->setEnabled(!running);
    m_cancelButton->setVisible(running);
    m_resultPane->setRun(currentRun());
    emit reportChanged();
}

ToolRun *ToolEditor::currentRun() const
{
    const auto found = std::ranges::find(m_runs, m_tool.name(), &std::pair<QString, ToolRun *>::first);
    return found == m_runs.end() ? nullptr : found->second;
}

void ToolEditor::copyCommand(bool asCurl)
{
    if (const Result<> readable = m_form->readable(); !readable) {
        m_shell.toast(readable.error().toString());
        return;
    }
    if (asCurl && !desk::offersCurl(m_session))
        return;
    const desk::CopiedCommand command = (asCurl ? desk::asCurlCommand : desk::asCliCommand)(m_session, typedRequest());
    QGuiApplication::clipboard()->setText(command.line);
    m_shell.toast(command.omitted.isEmpty()
                      ? Tr::tr("Copied the command.")
                      : Tr::tr("Copied the command, without the secret %1.").arg(pathList(command.omitted)));
}

void ToolEditor::sendToField(const json::Value &value, const QString &name)
{
    auto *menu = new QMenu(this);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    QList<json::Path> fields;
    for (const json::Path &field : m_form->inputFields()) {
        const bool namesake = !name.isEmpty() && json::toString(field).endsWith(name, Qt::CaseInsensitive);
        fields.insert(namesake ? 0 : fields.size(), field);
    }
    for (const json::Path &field : fields.mid(0, mostFieldChoices)) {
        menu->addAction(plainMenuText(json::toString(field)), this, [this, field, value] {
            if (const Result<> set = m_form->setField(field, value); !set)
                m_shell.toast(set.error().toString());
        });
    }
    menu->addSeparator();
    menu->addAction(icon("tool"), Tr::tr("Offer it in the fields of other tools"), this, [this, value, name] {
        m_carried = {value, name};
        m_shell.toast(Tr::tr("Open a tool: each of its fields now offers this value."));
    });
    menu->popup(QCursor::pos());
}

void ToolEditor::turnPage(const json::Value &change)
{
    // The cursor belongs to the call that gave it, whatever has been typed since.
    const desk::CallRequest &last = currentRun()->request();
    json::Value arguments = desk::withoutGeneratedIds(last.arguments, last.generatedPaths);
    for (const json::Member &argument : change.members())
        arguments.set(argument.name(), argument.value);
    openRequest({.tool = m_tool, .arguments = arguments, .validates = last.validates}, !m_tool.isWrite());
}

std::vector<Suggestion> ToolEditor::suggestions(const json::Path &field) const
{
    std::vector<Suggestion> offered;
    const auto offer = [&](const Suggestion &suggestion) {
        if (suggestion.value.exists() &&
            std::ranges::find(offered, suggestion.value, &Suggestion::value) == offered.end())
            offered.push_back(suggestion);
    };
    offer(m_carried);
    for (const Form::SuggestionProvider &provider : m_providers)
        std::ranges::for_each(provider(field), offer);
    for (const desk::SeenId &id : desk::idsForField(m_seenIds.all(), m_tool.name(), field))
        offer({id.value, id.label});
    return offered;
}

} // namespace mcpdesk::ui
