#include "app/desk/StoredCall.h"

#include "app/json/Compare.h"
#include "app/schema/Arguments.h"
#include "app/secrets/DigestKey.h"
#include "app/secrets/Redactor.h"
#include "app/store/Profile.h"
#include "app/store/Server.h"

#include <QMessageAuthenticationCode>
#include <map>

namespace mcpdesk::desk {
namespace {

void teachSecret(secrets::Redactor &redactor, const json::Value &value)
{
    if (value.isString() || value.isNumber())
        redactor.remember(json::plainText(value));
    for (const json::Value &item : value.items())
        teachSecret(redactor, item);
    for (const json::Member &member : value.members())
        teachSecret(redactor, member.value);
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
                     .arguments = request.arguments,
                     .secretPaths = request.absentSecrets(),
                     .generatedPaths = request.generatedPaths,
                     .serverId = server.id};
    const auto withhold = [&call](const json::Path &path) {
        const json::Value &value = json::find(call.arguments, path);
        if (!value.exists() || value.isNull())
            return;
        const bool isMember = !path.isEmpty() && std::holds_alternative<QString>(path.last());
        call.arguments =
            json::withValueAt(call.arguments, path, isMember ? json::Value() : json::Value(nullptr)).value();
        call.secretPaths.append(path);
    };
    for (const json::Path &path : schema::secretPaths(schema::Schema(request.tool.inputSchema()), request.arguments))
        withhold(path);
    for (const json::Difference &change : json::diff(call.arguments, redactor.redact(call.arguments)))
        withhold(change.path);
    return call;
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
        return value.exists() && !value.isNull() && !json::print(value).contains(secrets::mask);
    });
    return secretPaths;
}

void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const QList<json::Path> &paths)
{
    for (const json::Path &path : paths) {
        teachSecret(redactor, json::find(arguments, path));
        if (const auto *name = path.isEmpty() ? nullptr : std::get_if<QString>(&path.last()))
            redactor.rememberField(*name);
    }
}

void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const store::Call &call)
{
    rememberSecrets(redactor, arguments, call.secretPaths);
}

} // namespace mcpdesk::desk
