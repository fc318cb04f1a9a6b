#pragma once

#include "app/net/Http.h"

class QNetworkReply;
class QUrl;

namespace mcpdesk::net {

/// Why a request ended without a whole reply. `tlsProblems` are the certificate's, as Qt words them.
Error explainFailure(const QNetworkReply &reply, const QUrl &url, Step step, bool sent, const QStringList &tlsProblems);
Error hostNotFound(const QUrl &url);

} // namespace mcpdesk::net
