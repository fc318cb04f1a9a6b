#include "ui/forms/Form.h"

#include "app/schema/Arguments.h"
#include "ui/forms/FieldView.h"
#include "ui/forms/FieldsPane.h"
#include "ui/forms/JsonPane.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/ValueStyle.h"

#include <QStackedLayout>
#include <algorithm>

namespace mcpdesk::ui {
namespace {

/// Long enough that a half-typed number is not called wrong.
constexpr int checkAfterTypingMs = 600;

json::Value startValueOf(const schema::Schema &rules)
{
    return schema::buildArguments(rules, {}, {})->value;
}

} // namespace

struct Form::Parts {
    std::optional<schema::Problem> unreadable() const
    {
        return view == View::Json ? text->unreadable() : fields->unreadable();
    }

    /// Shows the latest findings that still stand.
    void showFindings() const
    {
        schema::Report report = checked;
        // A field that is still empty is not wrong until the user has tried to send.
        if (!wasValidated)
            std::erase_if(report.problems, [this](const auto &one) { return !json::find(value, one.path).exists(); });
        for (const schema::Problem &problem : outside) {
            if (std::ranges::find(report.problems, problem) == report.problems.end())
                report.problems.push_back(problem);
        }
        if (const std::optional<schema::Problem> problem = unreadable()) {
            std::erase_if(report.problems,
                          [&](const auto &one) { return one.path.mid(0, problem->path.size()) == problem->path; });
            report.problems.push_back(*problem);
        }
        if (view == View::Json)
            text->showReport(report);
        else
            fields->showReport(report);
    }

    FormContext context;
    QStackedLayout *stack = nullptr;
    FieldsPane *fields = nullptr;
    JsonPane *text = nullptr;
    View view = View::Fields;

    schema::Schema rules;
    LatestJob compiling;
    bool isReady = true;
    json::Value value;

    QTimer checkTimer;
    LatestJob checking;
    schema::Report checked;
    bool wasValidated = false;
    std::vector<schema::Problem> outside;
};

Form::Form(QWidget *parent) : QWidget(parent), m_parts(std::make_unique<Parts>())
{
    m_parts->stack = new QStackedLayout(this);
    m_parts->fields = new FieldsPane(m_parts->context);
    m_parts->stack->addWidget(m_parts->fields);
    connect(m_parts->fields, &FieldsPane::edited, this, &Form::takeEdit);
    connect(&m_parts->context, &FormContext::rebuilt, this, [this] {
        m_parts->fields->orderTabStops(m_parts->text);
        m_parts->showFindings();
    });
    m_parts->checkTimer.setSingleShot(true);
    m_parts->checkTimer.setInterval(checkAfterTypingMs);
    connect(&m_parts->checkTimer, &QTimer::timeout, this, &Form::checkInPassing);
    setSchema({});
}

Form::~Form()
{
    // The fields use the context until they are gone.
    m_parts->fields->disconnect(this);
    m_parts->fields->root().discard();
    delete m_parts->fields;
}

void Form::setSchema(const json::Value &source, std::function<void()> then)
{
    const auto start = [this](const schema::Schema &rules, const json::Value &value, bool isReady) {
        m_parts->rules = rules;
        if (std::exchange(m_parts->isReady, isReady) != isReady)
            setEnabled(isReady);
        showValue(value, true);
    };
    const qsizetype size = workSize(source);
    if (size >= backgroundThreshold)
        start({}, json::Value::object(), false);
    const schema::Schema rules(source);
    m_parts->compiling.run(
        size, [rules] { return startValueOf(rules); },
        [start, rules, then = std::move(then)](const json::Value &value) {
            start(rules, value, true);
            then();
        });
}

bool Form::isReady() const
{
    return m_parts->isReady;
}

const schema::Schema &Form::schema() const
{
    return m_parts->rules;
}

json::Value Form::value() const
{
    return m_parts->value;
}

void Form::setValue(const json::Value &value)
{
    showValue(value.exists() ? value : startValueOf(m_parts->rules), !value.exists());
}

void Form::showValue(const json::Value &value, bool anew)
{
    Parts &parts = *m_parts;
    parts.value = value;
    parts.checking.cancel();
    parts.context.keepGeneratedIn({});
    parts.checked = {};
    parts.outside.clear();
    parts.wasValidated = false;
    // Keeping the fields keeps the focus and the scroll position too.
    if (!anew && !parts.fields->unreadable())
        parts.fields->showValue(value);
    else
        parts.fields->start(parts.rules, parts.value);
    if (parts.view == View::Json)
        parts.text->showValue(parts.value);
    parts.showFindings();
    parts.checkTimer.start();
}

void Form::takeEdit(const json::Value &value)
{
    Parts &parts = *m_parts;
    if (value == parts.value)
        return;
    const json::Value before = std::exchange(parts.value, value);
    parts.checking.cancel();
    const auto hasChanged = [&](const schema::Problem &one) {
        return json::find(before, one.path) != json::find(value, one.path);
    };
    const size_t settled = std::erase_if(parts.checked.problems, hasChanged) +
                           std::erase_if(parts.checked.warnings, hasChanged) + std::erase_if(parts.outside, hasChanged);
    if (settled > 0)
        parts.showFindings();
    parts.context.keepGeneratedIn(value);
    parts.checkTimer.start();
    emit changed();
}

void Form::checkInPassing()
{
    // Nobody waits for this, and a short schema can still make much work.
    m_parts->checking.run(
        backgroundThreshold, [rules = m_parts->rules, value = m_parts->value] { return rules.validate(value); },
        [this](schema::Report report) {
            m_parts->checked = std::move(report);
            m_parts->showFindings();
        });
}

Result<> Form::setField(const json::Path &path, const json::Value &value)
{
    Parts &parts = *m_parts;
    if (parts.view == View::Fields) {
        if (FieldView *view = parts.fields->root().nearest(path, true); view->place().path == path && !path.isEmpty()) {
            view->enter(value);
            return {};
        }
    }
    return readable()
        .and_then([&] { return json::withValueAt(parts.value, path, value); })
        .map([&](const json::Value &whole) {
            if (parts.view == View::Json)
                parts.text->showValue(whole);
            else
                parts.fields->showValue(whole);
            takeEdit(whole);
        });
}

Result<> Form::setGenerated(const json::Path &path, const json::Value &value)
{
    // Marked first, so that whoever hears of the change finds it generated.
    m_parts->context.markGenerated(path, value);
    Result<> set = setField(path, value);
    m_parts->context.keepGeneratedIn(m_parts->value);
    return set;
}

QList<json::Path> Form::generatedFields() const
{
    return m_parts->context.generatedFields();
}

Result<> Form::readable() const
{
    const std::optional<schema::Problem> problem = m_parts->unreadable();
    return problem ? schema::Report{.problems = {*problem}}.toResult() : Result<>();
}

void Form::validate(std::function<void(const schema::Report &)> done)
{
    if (!m_parts->isReady)
        return;
    m_parts->checkTimer.stop();
    m_parts->checking.run(
        workSize(m_parts->value) + workSize(m_parts->rules.source()),
        [rules = m_parts->rules, value = m_parts->value] { return rules.validate(value); },
        [this, done = std::move(done)](const schema::Report &checked) { done(takeVerdict(checked)); });
}

void Form::ifValid(std::function<void()> then)
{
    validate([then = std::move(then)](const schema::Report &report) {
        if (report.isValid())
            then();
    });
}

schema::Report Form::takeVerdict(const schema::Report &checked)
{
    Parts &parts = *m_parts;
    parts.wasValidated = true;
    parts.checked = checked;
    schema::Report report = checked;
    if (const std::optional<schema::Problem> problem = parts.unreadable())
        report = {.problems = {*problem}};
    reveal(report.problems);
    return report;
}

void Form::showProblems(const std::vector<schema::Problem> &problems)
{
    m_parts->outside = problems;
    reveal(problems);
}

/// Opens the way to the first few of `problems`, and moves to the topmost.
void Form::reveal(const std::vector<schema::Problem> &problems)
{
    QHash<const FieldView *, json::Path> troubled;
    if (m_parts->view == View::Fields) {
        for (const schema::Problem &problem :
             std::span(problems).first(std::min<size_t>(problems.size(), FormContext::rowsPerTurn)))
            troubled.insert(m_parts->fields->root().nearest(problem.path, true), problem.path);
    }
    m_parts->showFindings();
    const QList<FieldView *> views = m_parts->fields->root().family();
    const auto topmost = std::ranges::find_if(views, [&](const FieldView *view) { return troubled.contains(view); });
    if (!problems.empty())
        focusField(topmost == views.end() ? json::Path() : troubled.value(*topmost));
}

Form::View Form::view() const
{
    return m_parts->view;
}

void Form::setView(View view)
{
    Parts &parts = *m_parts;
    if (view == parts.view)
        return;
    if (const std::optional<schema::Problem> problem = parts.unreadable()) {
        reveal({*problem});
        return;
    }
    if (!parts.text) {
        parts.text = new JsonPane;
        parts.stack->addWidget(parts.text);
        parts.context.noteRebuild();
        connect(parts.text, &JsonPane::edited, this, &Form::takeEdit);
        connect(parts.text, &JsonPane::readabilityChanged, &parts.context, &FormContext::noteRebuild);
    }
    parts.view = view;
    if (view == View::Json)
        parts.text->showValue(parts.value);
    else
        parts.fields->showValue(parts.value);
    parts.stack->setCurrentIndex(view == View::Json ? 1 : 0);
    parts.showFindings();
}

QString Form::unfinishedJson() const
{
    return m_parts->view == View::Json && m_parts->unreadable() ? m_parts->text->text() : QString();
}

void Form::resumeJson(const QString &text)
{
    setView(View::Json);
    if (m_parts->view == View::Json)
        m_parts->text->setText(text);
}

void Form::setSuggestionProvider(SuggestionProvider provider)
{
    m_parts->context.suggestions = std::move(provider);
}

void Form::focusField(const json::Path &path)
{
    if (m_parts->view == View::Json)
        m_parts->text->setFocus();
    else
        m_parts->fields->focusField(path);
}

QList<json::Path> Form::inputFields() const
{
    QList<json::Path> paths;
    for (const FieldView *view : m_parts->fields->root().family()) {
        if (view->editorKind() == EditorKind::Line || view->editorKind() == EditorKind::Area)
            paths += view->place().path;
    }
    return paths;
}

} // namespace mcpdesk::ui
