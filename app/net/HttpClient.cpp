#include "app/net/HttpClient.h"

#include "app/net/Traffic.h"
#include "app/net/Transfer.h"
#include "app/secrets/Redactor.h"

namespace mcpdesk::net {

struct HttpClient::Pinned : Http {
    Pinned(HttpClient &client, QStringList addresses) : client(client), addresses(std::move(addresses)) {}

    void stream(Request request, QObject *context, StreamHandlers handlers) override
    {
        new Transfer(client, {std::move(request), context, std::make_shared<const StreamHandlers>(std::move(handlers)),
                              addresses});
    }

    HttpClient &client;
    QStringList addresses;
};

HttpClient::HttpClient(TrafficLog &traffic, Route route, QString server, QObject *parent)
    : QObject(parent), m_traffic(traffic), m_server(std::move(server)), m_connections(new Connections(route, this))
{
    traffic.redactor().remember(route.proxyUrl.password());
}

void HttpClient::stream(Request request, QObject *context, StreamHandlers handlers)
{
    new Transfer(*this, {std::move(request), context, std::make_shared<const StreamHandlers>(std::move(handlers))});
}

void HttpClient::sendTo(const QStringList &addresses, Request request, QObject *context, Callback<Response> done)
{
    Pinned(*this, addresses).send(std::move(request), context, std::move(done));
}

} // namespace mcpdesk::net
