#include "ui/forms/FieldActions.h"

#include "app/base/Async.h"
#include "ui/forms/FieldView.h"
#include "ui/forms/ObjectEditor.h"
#include "ui/viewers/SaveFile.h"
#include "ui/widgets/Controls.h"

#include <QCalendarWidget>
#include <QFile>
#include <QMenu>
#include <QUuid>
#include <QWidgetAction>
#include <algorithm>

namespace mcpdesk::ui {
namespace {

using FieldActions = std::vector<FieldAction>;

Result<json::Value> fileAsBase64(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("%1 cannot be read: %2.").arg(path, file.errorString()));
    const QByteArray bytes = file.read(maxAttachmentBytes + 1);
    if (bytes.size() > maxAttachmentBytes) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("%1 is larger than %2.").arg(path, QLocale().formattedDataSize(maxAttachmentBytes, 0)));
    }
    return json::Value(QString::fromLatin1(bytes.toBase64()));
}

void attachFile(FieldView &view)
{
    chooseFile(&view, Tr::tr("Any file (*)"), [&view](const QString &path) {
        inBackground(
            &view, [path] { return fileAsBase64(path); },
            [&view](const Result<json::Value> &content) {
                if (content)
                    view.enter(*content);
                else
                    view.setNote(content.error().cause, Tone::Danger);
            });
    });
}

void pickDate(FieldView &view, bool withTime)
{
    constexpr qsizetype dateLength = 10;
    const QString text = view.value().toString();
    const QDate current = QDate::fromString(text.left(dateLength), Qt::ISODate);
    // Picking another day keeps the time that was typed.
    const QString time = current.isValid() && text.size() > dateLength ? text.sliced(dateLength) : "T00:00:00Z";

    auto *menu = new QMenu(&view);
    menu->setAttribute(Qt::WA_DeleteOnClose);
    auto *calendar = named(new QCalendarWidget, Tr::tr("Calendar"));
    calendar->setVerticalHeaderFormat(QCalendarWidget::NoVerticalHeader);
    for (const Qt::DayOfWeek day : {Qt::Saturday, Qt::Sunday})
        calendar->setWeekdayTextFormat(day, {});
    calendar->setSelectedDate(current);
    for (const auto &[name, picture] :
         {std::pair("qt_calendar_prevmonth", "chevron-left"), std::pair("qt_calendar_nextmonth", "chevron-right")}) {
        if (auto *button = calendar->findChild<QToolButton *>(name))
            button->setIcon(icon(picture, Color::OnFill));
    }
    auto *holder = new QWidgetAction(menu);
    holder->setDefaultWidget(calendar);
    menu->addAction(holder);
    if (withTime) {
        menu->addAction(icon("clock"), Tr::tr("Now"), &view,
                        [&view] { view.enter(QDateTime::currentDateTimeUtc().toString(Qt::ISODate)); });
    }
    const auto take = [&view, menu, suffix = withTime ? time : QString()](QDate date) {
        menu->close();
        view.enter(QString(date.toString(Qt::ISODate) + suffix));
    };
    QObject::connect(calendar, &QCalendarWidget::clicked, &view, take);
    QObject::connect(calendar, &QCalendarWidget::activated, &view, take);
    menu->popup(view.mapToGlobal(view.rect().bottomLeft()));
    calendar->setFocus();
}

void toggleMask(FieldView &view)
{
    if (auto *edit = qobject_cast<QLineEdit *>(view.editor() ? view.editor()->input() : nullptr))
        edit->setEchoMode(edit->echoMode() == QLineEdit::Normal ? QLineEdit::Password : QLineEdit::Normal);
}

FieldAction setter(FieldView &view, const QString &icon, const QString &text, const json::Value &value)
{
    return {icon, text, [&view, value] { view.enter(value); }};
}

FieldAction nullSetter(FieldView &view)
{
    return setter(view, "null", Tr::tr("Send null"), nullptr);
}

FieldActions schemaTools(FieldView &view)
{
    const std::vector<schema::Field> &options = view.shape().options;
    const auto text = std::ranges::find_if(options, [](const schema::Field &one) { return takesFreeText({one}); });
    if (text == options.end())
        return {};
    FieldActions tools;
    const QString format = text->format();
    if (format == u"uuid" || format == u"uuid4") {
        tools.push_back({"dice", Tr::tr("Generate a UUID"),
                         [&view] { view.enter(QUuid::createUuid().toString(QUuid::WithoutBraces)); }});
    } else if (format == u"date" || format == u"date-time") {
        tools.push_back({"calendar", Tr::tr("Pick a date…"), [&view, format] { pickDate(view, format != u"date"); }});
    }
    if (text->isBase64())
        tools.push_back({"attach", Tr::tr("Read a file as base64…"), [&view] { attachFile(view); }});
    if (view.place().isSecret())
        tools.push_back({"eye", Tr::tr("Show or hide"), [&view] { toggleMask(view); }});
    return tools;
}

FieldActions stateActions(FieldView &view)
{
    const FieldShape &shape = view.shape();
    FieldActions actions;
    const auto offer = [&](const QString &icon, const QString &text, const json::Value &value) {
        if (value != view.value())
            actions.push_back(setter(view, icon, text, value));
    };
    const auto admits = [&](schema::Kind kind) {
        return std::ranges::find(shape.options, kind, &schema::Field::kind) != shape.options.end();
    };
    if (!view.place().isRemovable())
        offer("close", Tr::tr("Do not send"), {});
    if (!view.value().isNull())
        actions.push_back(nullSetter(view));
    if (takesFreeText(shape.options))
        offer("minus", Tr::tr("Send empty text"), "");
    if (admits(schema::Kind::Array))
        offer("list", Tr::tr("Send an empty list"), json::Value::array());
    if (admits(schema::Kind::Object))
        offer("braces", Tr::tr("Send an empty object"), json::Value::object());
    if (const json::Value fallback = shape.field.defaultValue(); fallback.exists())
        offer("undo", Tr::tr("Send the default"), fallback);

    // Where the text is valid in several variants, the first wins unless the user says otherwise.
    const bool hasText = view.value().exists() && !view.value().isNull() && !shape.hasStructure;
    QList<schema::Kind> offered{schema::kindOf(view.value())};
    for (const schema::Field &option : hasText ? shape.options : std::vector<schema::Field>()) {
        const json::Value other = schema::readText({option}, json::plainText(view.value()));
        if (const schema::Kind kind = schema::kindOf(other); !offered.contains(kind) && option.accepts(other)) {
            offered += kind;
            offer("refresh", Tr::tr("Send as %1").arg(schema::kindName(kind)), other);
        }
    }
    return actions;
}

FieldActions editorActions(FieldView &view)
{
    FieldActions actions;
    const auto offer = [&](const QString &icon, const QString &text, EditorKind kind) {
        actions.push_back({icon, text, [&view, kind] { view.prefer(kind); }});
    };
    if (view.editorKind() == EditorKind::Line && takesFreeText(view.shape().options) && !view.place().isSecret())
        offer("file-text", Tr::tr("Edit on several lines"), EditorKind::Area);
    if (view.editorKind() != EditorKind::Json)
        offer("code", Tr::tr("Edit as JSON"), EditorKind::Json);
    else if (view.editor()->unreadable().isEmpty())
        offer("edit", Tr::tr("Edit as a field"), EditorKind::None);
    if (view.editorKind() == EditorKind::Object) {
        actions.push_back({"plus", Tr::tr("Add another key"), [&view] {
                               view.expand();
                               if (auto *object = qobject_cast<ObjectEditor *>(view.editor()))
                                   object->askForKey();
                           }});
    }
    return actions;
}

FieldActions rowActions(FieldView &view)
{
    FieldActions actions;
    if (view.place().role == FieldPlace::Role::Item) {
        actions.push_back({"arrow-up", Tr::tr("Move up\tAlt+Up"), [&view] { emit view.moveRequested(-1); }});
        actions.push_back({"arrow-down", Tr::tr("Move down\tAlt+Down"), [&view] { emit view.moveRequested(1); }});
    } else if (view.place().role == FieldPlace::Role::Entry) {
        actions.push_back({"edit", Tr::tr("Rename the key"), [&view] { emit view.renameRequested(); }});
    }
    if (view.place().isRemovable())
        actions.push_back(setter(view, "trash", Tr::tr("Remove"), {}));
    return actions;
}

} // namespace

std::vector<FieldAction> fieldTools(FieldView &view)
{
    FieldActions tools = schemaTools(view);
    if (view.shape().admitsNull)
        tools.push_back(nullSetter(view));
    return tools;
}

std::vector<FieldAction> fieldActions(FieldView &view)
{
    FieldActions all;
    for (const FieldActions &group : {schemaTools(view), stateActions(view), editorActions(view), rowActions(view)}) {
        all.insert(all.end(), group.begin(), group.end());
        all.emplace_back();
    }
    return all;
}

} // namespace mcpdesk::ui
