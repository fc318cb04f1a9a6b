#pragma once

#include "app/base/Error.h"

#include <QByteArray>
#include <QStringList>
#include <concepts>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

namespace mcpdesk::json {

struct Member;

/// A JSON value that keeps key order, repeated keys, and the spelling of every number and string.
/// Copies are cheap and may cross threads. Reading never fails: what is absent or of another type is
/// Missing, empty or false, so `reply["result"]["tools"].items()` needs no checks between the steps.
class Value {
public:
    enum class Type : quint8 { Missing, Null, Bool, Number, String, Array, Object };

    Value() = default;
    Value(std::nullptr_t) : m_type(Type::Null) {}
    Value(const QString &text);
    Value(const char *utf8) : Value(QString::fromUtf8(utf8)) {}
    Value(const QStringList &texts);
    template <std::same_as<bool> Bool> Value(Bool flag) : m_size(flag ? 1 : 0), m_type(Type::Bool) {}
    template <std::integral Integer>
        requires(!std::same_as<Integer, bool>)
    Value(Integer integer) : Value(Type::Number, QByteArray::number(integer))
    {
    }
    /// Missing where there is no value.
    template <class T> Value(const std::optional<T> &maybe) : Value(maybe ? Value(*maybe) : Value()) {}

    /// The number spelled exactly so; Missing if that is no JSON number.
    static Value number(QStringView spelling);
    /// The shortest spelling that reads back as `real`; Missing for NaN and infinity.
    static Value real(double real);
    /// Missing items and members are left out, which suits optional fields.
    static Value array(std::vector<Value> items = {});
    static Value object(std::vector<Member> members);
    static Value object();

    Type type() const { return m_type; }
    bool exists() const { return m_type != Type::Missing; }
    bool isNull() const { return m_type == Type::Null; }
    bool isBool() const { return m_type == Type::Bool; }
    bool isNumber() const { return m_type == Type::Number; }
    bool isString() const { return m_type == Type::String; }
    bool isArray() const { return m_type == Type::Array; }
    bool isObject() const { return m_type == Type::Object; }
    bool isTrue() const { return isBool() && m_size != 0; }
    bool isFalse() const { return isBool() && m_size == 0; }
    /// Whether this is the string `utf8`, without decoding it.
    bool is(std::string_view utf8) const;

    /// A string's text, lone surrogates included.
    QString toString() const;
    /// A string's text as UTF-8; quicker than toString() for JSON or base64 inside a string.
    QByteArray toUtf8() const;
    /// The strings in an array.
    QStringList toStringList() const;
    /// A whole number that fits, however it is spelled.
    std::optional<qint64> toInteger() const;
    std::optional<double> toDouble() const;
    /// A number's digits, or a string's characters between the quotes with escapes as written.
    std::string_view spelling() const;
    /// The text of a large container that was read in compact form and has not been changed; else empty.
    std::string_view source() const;

    /// The count of items or members.
    qsizetype size() const;
    /// Both views last while any copy of this value does; keep a temporary in a variable before looping.
    std::span<const Value> items() const;
    std::span<const Member> members() const;
    const Value &at(qsizetype index) const;
    /// The last member of that name, as JavaScript reads it. This is a linear search.
    const Value &operator[](const char *key) const;
    const Value &operator[](const QString &key) const;
    const Value &operator[](int) const = delete;

    /// Replaces a member in place or appends it; a Missing `value` removes it. Any other value becomes an object.
    void set(const QString &key, Value value);
    /// Replaces an item; a Missing `value` removes it.
    void setAt(qsizetype index, Value value);
    /// Any other value becomes an array.
    void append(Value value);

    /// The same spelling in the same order. See equivalent() for JSON's own equality.
    bool operator==(const Value &other) const;

private:
    friend class Reader;

    template <class Element> struct WithSource : std::vector<Element> {
        std::shared_ptr<const char> source;
    };

    Value(Type type, const QByteArray &spelling);
    template <class Element> std::vector<Element> &editable(Type type);

    // Scalars point into the text that they were read from; containers point to a vector, which is a
    // WithSource where they have a size.
    std::shared_ptr<const void> m_data;
    quint32 m_size = 0;
    Type m_type = Type::Missing;
};

struct Member {
    Value key; ///< A string.
    Value value;

    QString name() const { return key.toString(); }
    bool operator==(const Member &) const = default;
};

inline std::string_view Value::spelling() const
{
    return isString() || isNumber() ? std::string_view(static_cast<const char *>(m_data.get()), m_size)
                                    : std::string_view();
}

inline qsizetype Value::size() const
{
    return isArray() ? std::ssize(items()) : std::ssize(members());
}

inline std::span<const Value> Value::items() const
{
    return isArray() ? std::span(*static_cast<const std::vector<Value> *>(m_data.get())) : std::span<const Value>();
}

inline std::span<const Member> Value::members() const
{
    return isObject() ? std::span(*static_cast<const std::vector<Member> *>(m_data.get())) : std::span<const Member>();
}

/// The deepest nesting that parse() accepts.
constexpr int maxDepth = 256;
/// parse() shares a text that has this much spare capacity, and copies any other.
constexpr qsizetype parsePadding = 64;

/// Reads strict JSON in UTF-8. The error is Kind::Refused at Step::Input and names line and column.
Result<Value> parse(QByteArray text);
/// Reads JSON as a user typed it, lone surrogates included.
Result<Value> parse(const QString &text);
inline Result<Value> parse(const char *utf8)
{
    return parse(QByteArray(utf8));
}
/// Reads a user's file, "-" being standard input. A byte-order mark selects UTF-8, UTF-16 or UTF-32.
Result<Value> parseFile(const QString &path);

enum class Layout { Compact, Indented };
/// Nothing is printed for Missing.
QByteArray print(const Value &value, Layout layout = Layout::Compact);
/// A string's text, or any other value as compact JSON.
QString plainText(const Value &value);
/// "object", "array", "string", "number", "boolean", "null" or "nothing".
QString typeName(Value::Type type);

/// JSON's equality: numbers by value, strings by text, objects in any order.
bool equivalent(const Value &left, const Value &right);
/// The same for equivalent values.
size_t equivalenceHash(const Value &value);

} // namespace mcpdesk::json
