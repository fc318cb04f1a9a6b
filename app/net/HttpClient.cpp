#include "app/net/HttpClient.h"

#include "app/net/Traffic.h"
#include "app/net/Transfer.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::net {

HttpClient::HttpClient(TrafficLog &traffic, Route route, QString server, QObject *parent)
    : QObject(parent), m_traffic(traffic), m_server(std::move(server)), m_connections(new Connections(route, this))
{
    traffic.redactor().remember(route.proxyUrl.password());
}

void HttpClient::stream(Request request, QObject *context, StreamHandlers handlers)
{
    new Transfer(*this, {std::move(request), context, std::make_shared<const StreamHandlers>(std::move(handlers))});
}

} // namespace mcpdesk::net
