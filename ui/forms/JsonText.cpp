#include "ui/forms/JsonText.h"

#include "app/base/Async.h"
#include "app/json/Preview.h"
#include "ui/forms/FieldShape.h"
#include "ui/theme/Theme.h"

namespace mcpdesk::ui {
namespace {

/// JSON may hold these as they are, but Qt would break the line there.
QString editableJson(const json::Value &value)
{
    QString text = QString::fromUtf8(json::print(value, json::Layout::Indented));
    for (const char16_t unit : {u'\u2028', u'\u2029', u'\ufdd0', u'\ufdd1'})
        text.replace(unit, QString("\\u%1").arg(uint{unit}, 4, 16));
    return text;
}

} // namespace

JsonText::JsonText()
{
    setFont(ui::font(Font::Mono));
    connect(this, &TextArea::edited, this, [this] {
        if (const std::optional<json::Value> value = read(exactText()))
            emit valueEdited(*value);
    });
    connect(this, &TextArea::overflowed, this, [this](const QString &text) {
        if (const std::optional<json::Value> value = read(text))
            emit outgrown(*value);
    });
}

bool JsonText::canShow(const json::Value &value)
{
    return json::approximateSize(value, backgroundThreshold) < backgroundThreshold && !isOversize(editableJson(value));
}

void JsonText::showValue(const json::Value &value)
{
    showText(editableJson(value));
    setUnreadable({});
}

std::optional<json::Value> JsonText::read(const QString &text)
{
    const Result<json::Value> value = m_mayBeBlank && text.trimmed().isEmpty() ? json::Value() : json::parse(text);
    setUnreadable(value ? QString() : value.error().cause);
    return value ? std::optional<json::Value>(std::in_place, *value) : std::nullopt;
}

void JsonText::setUnreadable(const QString &reason)
{
    if (std::exchange(m_unreadable, reason) != reason)
        emit readabilityChanged();
}

} // namespace mcpdesk::ui
