#pragma once

#include "app/store/History.h"

namespace mcpdesk::secrets {
class Redactor;
}

/// Where a call or a result has the mask in place of a secret.
namespace mcpdesk::checks {

/// Whether any string or key in `value` does.
bool holdsMask(const json::Value &value);
/// The call as it may be exported. Each argument that this masks is added to its secretPaths.
store::Call maskedCall(store::Call call, const secrets::Redactor &redactor);
/// Adds each argument that holds the mask to the call's secretPaths.
void listMaskedArguments(store::Call &call);

} // namespace mcpdesk::checks
