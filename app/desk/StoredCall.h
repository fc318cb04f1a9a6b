#pragma once

#include "app/desk/CallRequest.h"

namespace mcpdesk::secrets {
class Redactor;
}
namespace mcpdesk::store {
class Profile;
struct Server;
} // namespace mcpdesk::store

/// What is kept of a call's arguments, and what must be entered again before it runs once more.
namespace mcpdesk::desk {

/// The call without its secrets, for history, drafts, saved calls and copied commands. A field that the schema marks
/// secret is left out, or is null as an item of an array. In any other text only a secret's own span is masked.
/// `secretPaths` lists both.
store::Call storable(const store::Server &server, const CallRequest &request, const secrets::Redactor &redactor);

/// `arguments` with nothing at `paths`, except that an item of an array leaves null in its place.
json::Value withoutFields(json::Value arguments, const QList<json::Path> &paths);

/// `call`, made from `request` by storable(), as the journal takes it: a write gets its digest. Refuses
/// a retry whose arguments are not those of the first attempt. Any thread may call this.
Result<store::Call> withDigest(store::Call call, const CallRequest &request, const store::Profile &profile);

/// Those of a stored call's `secretPaths` at which `arguments` has no value yet, or one that still holds the mask.
QList<json::Path> absentSecrets(const json::Value &arguments, QList<json::Path> secretPaths);

/// Keeps the secret fields at `paths` out of the traffic log, and out of whatever echoes them.
void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const QList<json::Path> &paths);
/// The same for all that storable() took out of `arguments` to make `call`.
void rememberSecrets(secrets::Redactor &redactor, const json::Value &arguments, const store::Call &call);

} // namespace mcpdesk::desk
