#include "app/json/Path.h"

#include "tests/fuzz/targets/Target.h"

namespace mcpdesk::fuzz {
namespace {

void checkPathSpelling(const json::Path &path, const QString &text)
{
    require(json::parsePath(json::toString(path)).value() == path, "a path is read back as written");
    for (const QString &rest : {QString(u'=' + text), QString(":=" + text)}) {
        const QString field = json::toString(path) + rest;
        QStringView unread = field;
        require(json::takePath(unread).value() == path && unread == rest, "a field splits where its path ends");
    }
}

void checkPathEdits(const json::Path &path)
{
    static const json::Value sample = json::parse(R"({"a":{"b":[1,{"c":null}]},"a.b":[[]],"":{"":2}})").value();
    const json::Value mark = "mark";
    for (const json::Value &root : {json::Value(), sample}) {
        const Result<json::Value> edited = json::withValueAt(root, path, mark);
        require(edited || !json::find(root, path).exists(), "what exists can be replaced");
        if (!edited)
            continue;
        require(json::find(*edited, path) == mark, "what is set is found");
        require(json::parse(json::print(*edited)).value() == *edited, "an edited value is still JSON");
        require(json::find(json::withValueAt(*edited, path, {}).value(), path) != mark, "what is removed is gone");
        if (const json::Value &earlier = json::find(root, path); earlier.exists())
            require(json::withValueAt(*edited, path, earlier).value() == root, "an edit touches nothing else");
    }
}

void runPath(const QByteArray &input)
{
    const QString text = textOf(input);
    checkPathSpelling({text, qsizetype{0}, text}, text);

    QStringView rest = text;
    const Result<json::Path> path = json::takePath(rest);
    require(json::parsePath(text).has_value() == (path && rest.isEmpty()), "a whole path leaves no rest");
    if (!path)
        return;
    require(rest.isEmpty() || rest.startsWith(u'=') || rest.startsWith(u":="), "only a value follows a path");
    checkPathSpelling(*path, text);
    checkPathEdits(*path);
}

} // namespace

const Target pathTarget{runPath};

} // namespace mcpdesk::fuzz
