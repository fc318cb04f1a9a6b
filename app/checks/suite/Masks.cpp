#include "app/checks/suite/Masks.h"

#include "app/json/Compare.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::checks {

namespace {

void findMasks(const json::Value &value, const json::Path &path, QList<json::Path> &found)
{
    const auto hasMaskedKey = [](const json::Member &member) { return holdsMask(member.key); };
    if ((value.isString() && holdsMask(value)) || std::ranges::any_of(value.members(), hasMaskedKey)) {
        found += path;
        return;
    }
    for (const json::Member &member : value.members())
        findMasks(member.value, path + json::Path{member.name()}, found);
    for (qsizetype index = 0; index < std::ssize(value.items()); ++index)
        findMasks(value.at(index), path + json::Path{index}, found);
}

void addSecretPaths(store::Call &call, const QList<json::Path> &paths)
{
    QSet<QString> listed;
    for (const json::Path &path : std::as_const(call.secretPaths))
        listed += json::toString(path);
    for (const json::Path &path : paths) {
        if (const QString text = json::toString(path); !listed.contains(text)) {
            listed += text;
            call.secretPaths += path;
        }
    }
}

} // namespace

bool holdsMask(const json::Value &value)
{
    return json::print(value).contains(secrets::mask);
}

store::Call maskedCall(store::Call call, const secrets::Redactor &redactor)
{
    const json::Value masked = redactor.redact(call.arguments);
    QList<json::Path> paths;
    for (const json::Difference &change : json::diff(call.arguments, masked)) {
        // A masked key shows as one member gone and one added, and the path of the first would spell the secret.
        const bool isKey = !change.before.exists() || !change.after.exists();
        paths += isKey && !change.path.isEmpty() ? change.path.first(change.path.size() - 1) : change.path;
    }
    call.arguments = masked;
    addSecretPaths(call, paths);
    return call;
}

void listMaskedArguments(store::Call &call)
{
    QList<json::Path> paths;
    findMasks(call.arguments, {}, paths);
    addSecretPaths(call, paths);
}

} // namespace mcpdesk::checks
