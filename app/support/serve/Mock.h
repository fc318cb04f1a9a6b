#pragma once

#include "app/support/bundle/Bundle.h"
#include "app/support/bundle/Recording.h"
#include "app/support/serve/Responder.h"

namespace mcpdesk::support {

/// An MCP server that answers from one server's part of a bundle. A call that was recorded several times gets those
/// answers in order, and then the last one again. It makes nothing up: any other request gets an error.
class Mock : public Responder {
public:
    explicit Mock(const Bundle &bundle);

    void take(const json::Value &message, QObject *context, Respond respond) override;
    void close(QObject *context, std::function<void()> done) override;

private:
    json::Value responseTo(const json::Value &request);
    json::Value handshake(const json::Value &params) const;
    json::Value callResponse(const json::Value &request);

    Snapshot m_catalog;
    QList<store::HistoryEntry> m_calls;
    QList<RecordedRequest> m_requests;
};

} // namespace mcpdesk::support
