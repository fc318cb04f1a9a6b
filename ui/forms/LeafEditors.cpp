#include "ui/forms/LeafEditors.h"

#include "app/json/Preview.h"
#include "app/schema/Formats.h"
#include "ui/forms/JsonText.h"
#include "ui/forms/QuietComboBox.h"
#include "ui/forms/SuggestionList.h"
#include "ui/forms/TextArea.h"
#include "ui/widgets/Controls.h"

#include <QClipboard>
#include <QGuiApplication>
#include <QKeyEvent>
#include <algorithm>
#include <limits>

namespace mcpdesk::ui {
namespace {

constexpr qsizetype placeholderLength = 100;
constexpr int mostAreaLines = 10;

/// What an editor with no text stands for.
QString placeholderOf(const EditorSetup &setup, const json::Value &value)
{
    if (value.isNull())
        return "null";
    // These rows have no line above them that names the type.
    const QString type = setup.place.role == FieldPlace::Role::Property ? QString() : schema::typeText(setup.variants);
    if (value.exists())
        return takesFreeText(setup.variants) ? Tr::tr("Empty text") : type;
    const schema::Field &field = setup.variants.empty() ? setup.place.field : setup.variants.front();
    if (const json::Value fallback = field.defaultValue(); fallback.exists() && !fallback.isNull())
        return Tr::tr("Default: %1").arg(choiceText(fallback, {}).left(placeholderLength));
    const QString example = field.example().exists() ? json::plainPreview(field.example(), placeholderLength)
                                                     : schema::formatExample(field.format());
    if (!example.isEmpty() && field.format() != u"uuid")
        return Tr::tr("Like %1").arg(example);
    const size_t count = field.choices().size();
    return count > FieldShape::maxListedChoices ? Tr::tr("Search %Ln values", nullptr, count) : type;
}

QString editedText(const json::Value &value)
{
    return value.isNull() ? QString() : json::plainText(value);
}

json::Value valueOfText(const EditorSetup &setup, const QString &text)
{
    const bool isCleared = text.isEmpty() && !takesFreeText(setup.variants) && !setup.place.isRemovable();
    return isCleared ? json::Value() : schema::readText(setup.variants, text);
}

class LineEditor : public FieldEditor {
public:
    explicit LineEditor(const EditorSetup &setup) : m_setup(setup), m_isSecret(setup.place.isSecret())
    {
        adoptInput(m_edit, setup.place);
        m_edit->setMaxLength(std::numeric_limits<int>::max());
        m_edit->setEchoMode(m_isSecret ? QLineEdit::Password : QLineEdit::Normal);
        m_edit->installEventFilter(this);
        connect(m_edit, &QLineEdit::textEdited, this,
                [this](const QString &text) { enter(valueOfText(m_setup, text)); });

        m_list = new SuggestionList(m_edit, [this] { return suggestions(); });
        connect(m_list, &SuggestionList::picked, this, [this](const json::Value &value) {
            const json::Value read = schema::readText(m_setup.variants, json::plainText(value));
            // An id seen as a number still goes into a string field as text.
            emit outgrown(m_setup.place.field.accepts(value) ? value : read);
        });
        if (std::ranges::any_of(setup.variants, [](const schema::Field &one) { return !one.choices().empty(); })) {
            connect(m_edit->addAction(ui::icon("chevron-down"), QLineEdit::TrailingPosition), &QAction::triggered, this,
                    [this] {
                        m_edit->setFocus();
                        m_list->open();
                    });
            m_edit->findChild<QToolButton *>()->setAccessibleName(Tr::tr("Show the choices"));
        }
    }

    void showValue(const json::Value &value) override
    {
        m_edit->setText(editedText(value));
        if (!m_edit->hasFocus())
            m_edit->setCursorPosition(0);
        m_edit->setPlaceholderText(placeholderOf(m_setup, value));
    }

    QWidget *input() const override { return m_edit; }
    QString valueLabel() const override { return m_list->labelOf(m_edit->text()); }

protected:
    bool eventFilter(QObject * /*watched*/, QEvent *event) override
    {
        if (event->type() != QEvent::KeyPress || m_isSecret)
            return false;
        const auto *key = static_cast<QKeyEvent *>(event);
        QString inserted;
        if (key->matches(QKeySequence::Paste))
            inserted = QGuiApplication::clipboard()->text();
        else if (key->matches(QKeySequence::InsertLineSeparator) && takesFreeText(m_setup.variants))
            inserted = "\n";
        if (!inserted.contains(u'\n') && !isOversize(inserted))
            return false;
        const int start = m_edit->hasSelectedText() ? m_edit->selectionStart() : m_edit->cursorPosition();
        emit outgrown(valueOfText(m_setup, m_edit->text().replace(start, m_edit->selectionLength(), inserted)));
        return true;
    }

private:
    void enter(const json::Value &value)
    {
        m_edit->setPlaceholderText(placeholderOf(m_setup, value));
        if (m_edit->text().contains(u'\n') && !m_isSecret)
            emit outgrown(value);
        else
            emit edited(value);
    }

    std::vector<Suggestion> suggestions() const
    {
        std::vector<Suggestion> entries;
        for (const schema::Choice &choice : choicesOf(m_setup.variants)) {
            if (!choice.value.isNull())
                entries.push_back({choice.value, choice.label});
        }
        if (entries.empty() && m_setup.context.suggestions && !m_isSecret)
            return m_setup.context.suggestions(m_setup.place.path);
        return entries;
    }

    EditorSetup m_setup;
    bool m_isSecret;
    QLineEdit *m_edit = new QLineEdit;
    SuggestionList *m_list = nullptr;
};

class AreaEditor : public FieldEditor {
public:
    explicit AreaEditor(const EditorSetup &setup) : m_setup(setup)
    {
        adoptInput(m_area, setup.place);
        m_area->fitLines(2, mostAreaLines);
        connect(m_area, &TextArea::edited, this, [this] {
            const json::Value value = valueOfText(m_setup, m_area->exactText());
            m_area->setPlaceholderText(placeholderOf(m_setup, value));
            emit edited(value);
        });
        connect(m_area, &TextArea::overflowed, this,
                [this](const QString &text) { emit outgrown(valueOfText(m_setup, text)); });
    }

    void showValue(const json::Value &value) override
    {
        m_area->showText(editedText(value));
        m_area->setPlaceholderText(placeholderOf(m_setup, value));
        if (m_area->hasFocus())
            m_area->moveCursor(QTextCursor::End);
    }

    QWidget *input() const override { return m_area; }

private:
    EditorSetup m_setup;
    TextArea *m_area = new TextArea;
};

class JsonFieldEditor : public FieldEditor {
public:
    explicit JsonFieldEditor(const EditorSetup &setup)
    {
        adoptInput(m_text, setup.place);
        m_text->fitLines(1, mostAreaLines);
        m_text->setPlaceholderText("JSON");
        m_text->setMayBeBlank(!setup.place.isRemovable() && !setup.place.path.isEmpty());
        connect(m_text, &JsonText::valueEdited, this, &FieldEditor::edited);
        connect(m_text, &JsonText::outgrown, this, &FieldEditor::outgrown);
        connect(m_text, &JsonText::readabilityChanged, this, &FieldEditor::readabilityChanged);
    }

    void showValue(const json::Value &value) override { m_text->showValue(value); }
    QWidget *input() const override { return m_text; }
    QString unreadable() const override { return m_text->unreadable(); }

private:
    JsonText *m_text = new JsonText;
};

class OversizeEditor : public FieldEditor {
public:
    explicit OversizeEditor(const EditorSetup &setup) : m_isSecret(setup.place.isSecret())
    {
        adoptInput(m_edit, setup.place);
        m_edit->setReadOnly(true);
    }

    void showValue(const json::Value &value) override
    {
        const QString size = locale().formattedDataSize(json::approximateSize(value, std::numeric_limits<int>::max()));
        const QString start = m_isSecret ? QString() : json::plainPreview(value, placeholderLength);
        m_edit->setPlaceholderText(Tr::tr("%1, too large to edit  %2").arg(size, start));
    }

    QWidget *input() const override { return m_edit; }

private:
    bool m_isSecret;
    QLineEdit *m_edit = new QLineEdit;
};

class ChoiceEditor : public FieldEditor {
public:
    explicit ChoiceEditor(const EditorSetup &setup) : m_choices(choicesOf(setup.variants))
    {
        adoptInput(m_box, setup.place);
        const bool isMixed =
            std::ranges::any_of(m_choices, [](const schema::Choice &one) { return one.value.isNumber(); });
        for (const schema::Choice &choice : m_choices) {
            const bool looksLikeNumber = isMixed && json::Value::number(choice.value.toString()).exists();
            m_box->addItem(choiceText(looksLikeNumber ? json::preview(choice.value, placeholderLength) : choice.value,
                                      choice.label));
        }
        m_listed = m_box->count();
        const QString placeholder = placeholderOf(setup, {});
        m_box->setPlaceholderText(placeholder.isEmpty() ? Tr::tr("Choose") : placeholder);
        connect(m_box, &QComboBox::activated, this,
                [this](int index) { emit edited(json::Value(m_choices.at(index).value)); });
    }

    /// A value that is not listed is shown as it is, in an entry of its own.
    void showValue(const json::Value &value) override
    {
        m_choices.resize(m_listed);
        m_box->removeItem(m_listed);
        const auto found = std::ranges::find(m_choices, value, &schema::Choice::value);
        const auto index = static_cast<int>(found - m_choices.begin());
        if (value.exists() && index == m_listed) {
            m_choices.push_back({.value = value});
            m_box->addItem(json::preview(value, placeholderLength));
        }
        m_box->setCurrentIndex(value.exists() ? index : -1);
    }

    QWidget *input() const override { return m_box; }

private:
    std::vector<schema::Choice> m_choices;
    int m_listed = 0;
    QComboBox *m_box = new QuietComboBox;
};

} // namespace

FieldEditor *lineEditor(const EditorSetup &setup)
{
    return new LineEditor(setup);
}

FieldEditor *areaEditor(const EditorSetup &setup)
{
    return new AreaEditor(setup);
}

FieldEditor *jsonFieldEditor(const EditorSetup &setup)
{
    return new JsonFieldEditor(setup);
}

FieldEditor *oversizeEditor(const EditorSetup &setup)
{
    return new OversizeEditor(setup);
}

FieldEditor *choiceEditor(const EditorSetup &setup)
{
    return new ChoiceEditor(setup);
}

} // namespace mcpdesk::ui
