#include "app/json/Value.h"

#include "app/json/Decimal.h"
#include "app/json/Spelling.h"

#include <QLocale>
#include <algorithm>
#include <cmath>

namespace mcpdesk::json {
namespace {

const Value missingValue;

bool hasEscapes(std::string_view body)
{
    return body.find('\\') != std::string_view::npos;
}

/// Matches keys against `name`, decoding only those that have escapes.
auto hasName(const QString &name)
{
    return [&name, body = spelling::escape(name)](const Member &member) {
        const std::string_view key = member.key.spelling();
        return key == std::string_view(body.constData(), body.size()) || (hasEscapes(key) && member.name() == name);
    };
}

template <class Predicate> const Value &lastMatch(std::span<const Member> members, Predicate matches)
{
    const auto found = std::find_if(members.rbegin(), members.rend(), matches);
    return found == members.rend() ? missingValue : found->value;
}

} // namespace

Value::Value(Type type, const QByteArray &spelling) : m_size(static_cast<quint32>(spelling.size())), m_type(type)
{
    const auto owner = std::make_shared<const QByteArray>(spelling);
    m_data = {owner, owner->constData()};
}

Value::Value(const QString &text) : Value(Type::String, spelling::escape(text)) {}

Value::Value(const QStringList &texts) : Value(array({texts.begin(), texts.end()})) {}

Value Value::number(QStringView spelling)
{
    const QByteArray digits = spelling.toUtf8();
    return spelling::isNumber(std::string_view(digits.constData(), digits.size())) ? Value(Type::Number, digits)
                                                                                   : Value();
}

Value Value::real(double real)
{
    return std::isfinite(real) ? number(QString::number(real, 'g', QLocale::FloatingPointShortest)) : Value();
}

Value Value::array(std::vector<Value> items)
{
    std::erase_if(items, [](const Value &item) { return !item.exists(); });
    Value array;
    array.editable<Value>(Type::Array) = std::move(items);
    return array;
}

Value Value::object(std::vector<Member> members)
{
    std::erase_if(members, [](const Member &member) { return !member.value.exists(); });
    Value object;
    object.editable<Member>(Type::Object) = std::move(members);
    return object;
}

Value Value::object()
{
    return object({});
}

bool Value::is(std::string_view utf8) const
{
    if (!isString() || m_size < utf8.size())
        return false;
    const std::string_view body = spelling();
    return hasEscapes(body) ? toUtf8() == QByteArrayView(utf8) : body == utf8;
}

QString Value::toString() const
{
    return isString() ? spelling::unescape(spelling()) : QString();
}

QByteArray Value::toUtf8() const
{
    return isString() ? spelling::unescapeToUtf8(spelling()) : QByteArray();
}

QStringList Value::toStringList() const
{
    QStringList texts;
    for (const Value &item : items()) {
        if (item.isString())
            texts += item.toString();
    }
    return texts;
}

std::optional<qint64> Value::toInteger() const
{
    return isNumber() ? Decimal(spelling()).toInteger() : std::nullopt;
}

std::optional<double> Value::toDouble() const
{
    bool fits = false;
    const double real = isNumber() ? QByteArrayView(spelling()).toDouble(&fits) : 0;
    return fits ? std::optional(real) : std::nullopt;
}

std::string_view Value::source() const
{
    const auto text = [this]<class Element>(const std::vector<Element> *elements) {
        return std::string_view(static_cast<const WithSource<Element> *>(elements)->source.get(), m_size);
    };
    if (m_size == 0 || !(isArray() || isObject()))
        return {};
    return isArray() ? text(static_cast<const std::vector<Value> *>(m_data.get()))
                     : text(static_cast<const std::vector<Member> *>(m_data.get()));
}

const Value &Value::at(qsizetype index) const
{
    return index >= 0 && index < std::ssize(items()) ? items()[index] : missingValue;
}

const Value &Value::operator[](const char *key) const
{
    return lastMatch(members(), [name = std::string_view(key)](const Member &member) { return member.key.is(name); });
}

const Value &Value::operator[](const QString &key) const
{
    return lastMatch(members(), hasName(key));
}

template <class Element> std::vector<Element> &Value::editable(Type type)
{
    using Elements = std::vector<Element>;
    if (m_type != type)
        m_data = std::make_shared<Elements>();
    else if (m_data.use_count() > 1 || m_size != 0)
        m_data = std::make_shared<Elements>(*static_cast<const Elements *>(m_data.get()));
    m_type = type;
    m_size = 0;
    return *static_cast<Elements *>(const_cast<void *>(m_data.get()));
}

void Value::set(const QString &key, Value value)
{
    auto &members = editable<Member>(Type::Object);
    if (!value.exists()) {
        std::erase_if(members, hasName(key));
        return;
    }
    const auto found = std::find_if(members.rbegin(), members.rend(), hasName(key));
    if (found == members.rend())
        members.push_back({key, std::move(value)});
    else
        found->value = std::move(value);
}

void Value::setAt(qsizetype index, Value value)
{
    if (!at(index).exists())
        return;
    auto &items = editable<Value>(Type::Array);
    if (value.exists())
        items[index] = std::move(value);
    else
        items.erase(items.begin() + index);
}

void Value::append(Value value)
{
    auto &items = editable<Value>(Type::Array);
    if (value.exists())
        items.push_back(std::move(value));
}

bool Value::operator==(const Value &other) const
{
    if (m_type != other.m_type || isTrue() != other.isTrue())
        return false;
    if (!isArray() && !isObject())
        return spelling() == other.spelling();
    return m_data == other.m_data ||
           (std::ranges::equal(items(), other.items()) && std::ranges::equal(members(), other.members()));
}

QString plainText(const Value &value)
{
    return value.isString() ? value.toString() : QString::fromUtf8(print(value));
}

QString typeName(Value::Type type)
{
    constexpr std::array names{"nothing", "null", "boolean", "number", "string", "array", "object"};
    return names.at(static_cast<size_t>(type));
}

} // namespace mcpdesk::json
