#include "app/json/Path.h"

#include <QRegularExpression>

namespace mcpdesk::json {
namespace {

bool isPlainKey(const QString &key)
{
    static const QRegularExpression plain(R"(\A[\p{L}\p{M}\p{N}_$@-]+\z)");
    return plain.match(key).hasMatch();
}

bool atPathEnd(QStringView text)
{
    return text.isEmpty() || text.startsWith(u'=') || text.startsWith(u":=");
}

std::optional<PathStep> takeBareKey(QStringView &text)
{
    const QStringView start = text;
    while (!atPathEnd(text) && !QStringView(u".[]").contains(text.front()))
        text = text.sliced(1);
    if (text.size() == start.size())
        return std::nullopt;
    return start.chopped(text.size()).toString();
}

std::optional<PathStep> takeBracket(QStringView &text)
{
    qsizetype end = 1;
    if (text.startsWith(u"[\"")) {
        for (end = 2; end < text.size() && text[end] != u'"';)
            end += text[end] == u'\\' ? 2 : 1;
    }
    end = text.indexOf(u']', end);
    if (end < 0)
        return std::nullopt;
    const Value inside = parse(text.sliced(1, end - 1).toString()).value_or(Value());
    text = text.sliced(end + 1);
    if (inside.isString())
        return inside.toString();
    if (const auto index = inside.toInteger(); index && *index >= 0)
        return qsizetype{*index};
    return std::nullopt;
}

tl::unexpected<Error> badPath(QStringView text)
{
    return fail(Error::Kind::Usage, Step::Input, Tr::tr("%1 is not a field path.").arg(text),
                Tr::tr(R"(Write it like topics[0].name, or ["a.b"] for a key with other characters.)"));
}

const Value &child(const Value &parent, const PathStep &step)
{
    const auto *key = std::get_if<QString>(&step);
    return key ? parent[*key] : parent.at(std::get<qsizetype>(step));
}

Result<Value> replaceFrom(qsizetype depth, Value parent, const Path &path, const Value &value)
{
    if (depth == path.size())
        return value;
    const auto *key = std::get_if<QString>(&path[depth]);
    const Value::Type needed = key ? Value::Type::Object : Value::Type::Array;
    if (parent.exists() && parent.type() != needed) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("%1 cannot be set: it needs an %2 where there is a value of type %3.")
                        .arg(toString(path), typeName(needed), typeName(parent.type())));
    }
    const qsizetype index = key ? 0 : std::get<qsizetype>(path[depth]);
    if (index > parent.size()) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("%1 would leave a gap: %2 has no value.")
                        .arg(toString(path), toString(path.first(depth) << PathStep(parent.size()))),
                    Tr::tr("Number the items from 0 without skipping any."));
    }
    return replaceFrom(depth + 1, child(parent, path[depth]), path, value).map([&](Value replaced) {
        if (key)
            parent.set(*key, std::move(replaced));
        else if (index == parent.size())
            parent.append(std::move(replaced));
        else
            parent.setAt(index, std::move(replaced));
        return std::move(parent);
    });
}

} // namespace

QString toString(const Path &path)
{
    QString text;
    for (const PathStep &step : path) {
        const auto *key = std::get_if<QString>(&step);
        if (!key)
            text += QString("[%1]").arg(std::get<qsizetype>(step));
        else if (!isPlainKey(*key))
            text += u'[' + QString::fromUtf8(print(*key)) + u']';
        else
            text += text.isEmpty() ? *key : QString(u'.' + *key);
    }
    return text;
}

Result<Path> takePath(QStringView &text)
{
    const QStringView written = text.left(text.indexOf(u'='));
    Path path;
    while (!atPathEnd(text)) {
        std::optional<PathStep> step;
        if (text.startsWith(u'[')) {
            step = takeBracket(text);
        } else if (path.isEmpty()) {
            step = takeBareKey(text);
        } else if (text.startsWith(u'.')) {
            text = text.sliced(1);
            step = text.startsWith(u'[') ? takeBracket(text) : takeBareKey(text);
        }
        if (!step || path.size() == maxDepth)
            return badPath(written);
        path += *step;
    }
    return path;
}

Result<Path> parsePath(QStringView text)
{
    QStringView rest = text;
    Result<Path> path = takePath(rest);
    if (path && !rest.isEmpty())
        return badPath(text);
    return path;
}

const Value &find(const Value &root, const Path &path)
{
    const Value *value = &root;
    for (const PathStep &step : path)
        value = &child(*value, step);
    return *value;
}

Result<Value> withValueAt(Value root, const Path &path, const Value &value)
{
    if (!value.exists() && !find(root, path).exists())
        return root;
    return replaceFrom(0, std::move(root), path, value);
}

} // namespace mcpdesk::json
