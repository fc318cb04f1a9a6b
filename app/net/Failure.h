#pragma once

#include "app/net/Http.h"

class QNetworkReply;

namespace mcpdesk::net {

/// Why a request ended without a whole reply. `tlsProblems` are the certificate's, as Qt words them.
Error explainFailure(const QNetworkReply &reply, Step step, bool sent, const QStringList &tlsProblems);

} // namespace mcpdesk::net
