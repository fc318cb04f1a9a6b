#include "ui/pages/primitives/TextArguments.h"

#include "ui/pages/primitives/CatalogList.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QAbstractItemView>
#include <QCompleter>
#include <QFocusEvent>
#include <QStringListModel>
#include <QTimer>

namespace mcpdesk::ui {

TextArguments::TextArguments(desk::Session &session)
    : m_session(session),
      m_layout(column({}, 12)),
      m_completions(new QStringListModel(this)),
      m_completer(new QCompleter(m_completions, this)),
      m_pause(new QTimer(this))
{
    setLayout(m_layout);
    m_completer->setCompletionMode(QCompleter::UnfilteredPopupCompletion);
    m_completer->popup()->setAccessibleName(Tr::tr("Completions"));
    connect(m_completer, qOverload<const QString &>(&QCompleter::activated), this, [this](const QString &value) {
        if (auto *editor = qobject_cast<QLineEdit *>(m_completer->widget()))
            editor->setText(value);
    });
    m_pause->setSingleShot(true);
    m_pause->setInterval(std::chrono::milliseconds(150));
    connect(m_pause, &QTimer::timeout, this, &TextArguments::complete);
}

void TextArguments::setFields(desk::CompletionQuery::Target target, const QString &owner, const json::Value &arguments)
{
    if (values().size() > 0 || m_typed.contains(m_query.name))
        m_typed.insert(m_query.name, values());
    m_pause->stop();
    m_completing.reset();
    m_completer->setWidget(nullptr);
    m_query = {.target = target, .name = owner};
    m_fields.clear();
    clearLayout(m_layout);
    for (const json::Value &argument : arguments.items().first(std::min<size_t>(arguments.items().size(), maxFields)))
        addField(argument);
    if (arguments.size() > maxFields)
        m_layout->addWidget(hint(Tr::tr("Only the first %n arguments have a field. The Request page sends any number.",
                                        nullptr, maxFields)));
}

void TextArguments::addField(const json::Value &argument)
{
    const QString title = catalogTitle(argument);
    const Field field{.name = argument["name"].toString(),
                      .required = argument["required"].isTrue(),
                      .editor = named(new QLineEdit, title),
                      .problem = new Label(Tr::tr("This is required."), Font::Small, Color::Danger)};
    // A line edit cuts pasted text at 32,767 characters unless told otherwise.
    field.editor->setMaxLength(std::numeric_limits<int>::max());
    field.editor->setText(m_typed.value(m_query.name)[field.name].toString());
    field.editor->setPlaceholderText(field.required ? QString() : Tr::tr("not sent"));
    field.editor->installEventFilter(this);
    field.problem->hide();

    QBoxLayout *block = column({row({(new Label(title, Font::Strong))->elided(),
                                     new Label(field.required ? "*" : "", Font::Strong, Color::Danger), Stretch{}},
                                    2)},
                               space::xs);
    if (argument["description"].isString())
        block->addWidget(hint(argument["description"].toString().left(600)));
    block->addWidget(field.editor);
    block->addWidget(field.problem);
    m_layout->addLayout(block);
    m_fields.append(field);

    connect(field.editor, &QLineEdit::textEdited, m_pause, qOverload<>(&QTimer::start));
    connect(field.editor, &QLineEdit::textChanged, this, [this, field] {
        setInvalid(field.editor, false);
        field.problem->hide();
        emit changed();
    });
}

json::Value TextArguments::values() const
{
    json::Value values = json::Value::object();
    for (const Field &field : m_fields) {
        if (!field.editor->text().isEmpty())
            values.set(field.name, field.editor->text());
    }
    return values;
}

bool TextArguments::validate()
{
    m_pause->stop();
    bool valid = true;
    for (const Field &field : std::as_const(m_fields)) {
        const bool missing = field.required && field.editor->text().isEmpty();
        setInvalid(field.editor, missing);
        field.problem->setVisible(missing);
        if (missing && std::exchange(valid, false))
            field.editor->setFocus();
    }
    return valid;
}

bool TextArguments::eventFilter(QObject * /*watched*/, QEvent *event)
{
    if (event->type() == QEvent::FocusIn) {
        const Qt::FocusReason reason = static_cast<QFocusEvent *>(event)->reason();
        if (reason == Qt::MouseFocusReason || reason == Qt::TabFocusReason || reason == Qt::BacktabFocusReason)
            m_pause->start();
    } else if (event->type() == QEvent::KeyPress) {
        const int key = static_cast<QKeyEvent *>(event)->key();
        if (key == Qt::Key_Down)
            m_pause->start();
        if (key == Qt::Key_Return || key == Qt::Key_Enter) {
            m_pause->stop();
            m_completing.reset();
            emit submitted();
        }
    }
    return false;
}

void TextArguments::complete()
{
    const auto field = std::ranges::find(m_fields, focusWidget(), &Field::editor);
    // The first revision has completion, but no capability for it.
    const bool offered =
        m_session.info().offers("completions") || m_session.info().protocolVersion == mcp::knownVersions().last();
    if (field == m_fields.end() || !offered || m_session.state() != desk::Session::State::Open)
        return;
    m_query.argument = field->name;
    m_query.typed = field->editor->text();
    m_query.otherArguments = values();
    m_query.otherArguments.set(field->name, {});
    m_completing = std::make_unique<QObject>();
    m_session.complete(m_query, m_completing.get(), [this, editor = field->editor](const Result<QStringList> &found) {
        constexpr qsizetype mostCompletions = 100;
        const QStringList choices = found.value_or(QStringList()).mid(0, mostCompletions);
        m_completions->setStringList(choices);
        m_completer->setWidget(editor);
        if (editor->hasFocus() && !choices.isEmpty() && choices != QStringList{editor->text()})
            m_completer->complete();
        else
            m_completer->popup()->hide();
    });
}

} // namespace mcpdesk::ui
