#include "app/desk/StoredCall.h"

#include "app/schema/Arguments.h"
#include "app/secrets/DigestKey.h"
#include "app/secrets/Redactor.h"
#include "app/store/Profile.h"
#include "app/store/Server.h"

#include <QMessageAuthenticationCode>
#include <map>

namespace mcpdesk::desk {
namespace {

bool isKept(const json::Value &value)
{
    return value.exists() && !value.isNull();
}

/// An item of an array leaves null in its place.
json::Value withoutField(const json::Value &arguments, const json::Path &path)
{
    if (!isKept(json::find(arguments, path)))
        return arguments;
    const bool isMember = !path.isEmpty() && std::holds_alternative<QString>(path.last());
    return json::withValueAt(arguments, path, isMember ? json::Value() : json::Value(nullptr)).value_or(arguments);
}

/// Adds the paths at which masking has changed a value. An object in which it has changed a name counts as a whole.
void collectChanged(const json::Value &exact, const json::Value &masked, json::Path &path, QList<json::Path> &found)
{
    if (exact == masked)
        return;
    const auto name = [](const json::Member &member) { return member.name(); };
    const bool sameShape =
        exact.size() == masked.size() && ((exact.isArray() && masked.isArray()) ||
                                          (exact.isObject() && masked.isObject() &&
                                           std::ranges::equal(exact.members(), masked.members(), {}, name, name)));
    if (!sameShape) {
        found.append(path);
        return;
    }
    for (qsizetype i = 0; i < exact.size(); ++i) {
        const bool isMember = exact.isObject();
        path.append(isMember ? json::PathStep(exact.members()[i].name()) : json::PathStep(i));
        collectChanged(isMember ? exact.members()[i].value : exact.at(i),
                       isMember ? masked.members()[i].value : masked.at(i), path, found);
        path.removeLast();
    }
}

/// The same for values that differ only in the order of members or in how strings are escaped.
json::Value canonicalForm(const json::Value &value)
{
    if (value.isString())
        return value.toString();
    if (!value.isObject() && !value.isArray())
        return value;
    json::Value sorted = json::Value::array();
    for (const json::Value &item : value.items())
        sorted.append(canonicalForm(item));
    if (value.isArray())
        return sorted;
    std::map<QString, json::Value> members;
    for (const json::Member &member : value.members())
        members[member.name()] = canonicalForm(member.value);
    for (const auto &[name, member] : members)
        sorted.append(json::Value::array({name, member}));
    return json::Value::object({{"members", sorted}});
}

} // namespace

store::Call storable(const store::Server &server, const CallRequest &request, const secrets::Redactor &redactor)
{
    store::Call call{.server = server.label(),
                     .address = server.shownAddress(),
                     .account = server.account,
                     .tool = request.tool.name(),
                     .secretPaths = request.absentSecrets(),
                     .generatedPaths = request.generatedPaths,
                     .serverId = server.id};
    QList<json::Path> found = schema::secretPaths(schema::Schema(request.tool.inputSchema()), request.arguments);
    found.removeIf([&request](const json::Path &path) { return !isKept(json::find(request.arguments, path)); });
    const json::Value exact = withoutFields(request.arguments, found);
    call.arguments = redactor.redact(exact);
    json::Path path;
    collectChanged(exact, call.arguments, path, found);
    const QList<json::Path> absent = call.secretPaths;
    found.removeIf([&absent](const json::Path &secret) { return absent.contains(secret); });
    call.secretPaths += found;
    return call;
}

json::Value withoutFields(json::Value arguments, const QList<json::Path> &paths)
{
    for (const json::Path &path : paths)
        arguments = withoutField(arguments, path);
    return arguments;
}

Result<store::Call> withDigest(store::Call call, const CallRequest &request, const store::Profile &profile)
{
    if (request.retryDigest.isEmpty() && !request.tool.isWrite())
        return call;
    const Result<QByteArray> key = secrets::digestKey(profile.folder());
    if (!key)
        return fail(key.error());
    const QByteArray exact =
        json::print(canonicalForm(store::withoutGeneratedIds(request.arguments, request.generatedPaths)));
    call.digest =
        QString::fromLatin1(QMessageAuthenticationCode::hash(exact, *key, QCryptographicHash::Sha256).toHex());
    if (!request.retryDigest.isEmpty() && request.retryDigest != call.digest) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("What was entered again differs from what call %1 sent, so this is no retry of it.")
                        .arg(request.retryOf),
                    Tr::tr("Enter exactly the same values, or run it again as a new call."));
    }
    return call;
}

QList<json::Path> absentSecrets(const json::Value &arguments, QList<json::Path> secretPaths)
{
    secretPaths.removeIf([&arguments](const json::Path &path) {
        const json::Value &value = json::find(arguments, path);
        return isKept(value) && !json::print(value).contains(secrets::mask);
    });
    return secretPaths;
}

void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const QList<json::Path> &paths)
{
    for (const json::Path &path : paths) {
        const auto *name = path.isEmpty() ? nullptr : std::get_if<QString>(&path.last());
        redactor.rememberField(name ? *name : QString(), json::find(arguments, path));
    }
}

void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const store::Call &call)
{
    QList<json::Path> withheld = call.secretPaths;
    withheld.removeIf([&call](const json::Path &path) { return isKept(json::find(call.arguments, path)); });
    rememberSecrets(redactor, arguments, withheld);
    if (withheld.size() < call.secretPaths.size())
        redactor.rememberRecognised(arguments);
}

} // namespace mcpdesk::desk
