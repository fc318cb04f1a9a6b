#pragma once

#include "app/auth/OAuth.h"
#include "app/store/Server.h"

namespace mcpdesk::auth {

/// Reads and checks the user's authorization parameters, each typed as NAME=VALUE.
Result<QList<store::Setting>> readParameters(const QStringList &pairs);
/// Fails if one of them has a name on which the protocol depends.
Result<> checkParameters(const QList<store::Setting> &parameters);
/// `form` with each of `parameters` in place of its namesake. One with an empty value is then not sent.
Form withParameters(Form form, const QList<store::Setting> &parameters);
/// The address of a sign-in page, with no parameter twice. The user's `parameters` outrank `required`, which
/// outrank those that `endpoint` holds, which outrank `preferred`.
QUrl pageAt(const QUrl &endpoint, const Form &required, const Form &preferred, const QList<store::Setting> &parameters);

} // namespace mcpdesk::auth
