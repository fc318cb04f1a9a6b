#include "app/sandbox/web/Wire.h"

#include <QElapsedTimer>
#include <httplib.h>

namespace mcpdesk::sandbox {
namespace {

constexpr auto loopbackAddress = "127.0.0.1";
constexpr int postTimeoutSeconds = 10;
constexpr qsizetype maxCallbackReplyBytes = 65'536;
constexpr size_t maxRequestsPerConnection = 10'000;

Request fromWire(const httplib::Request &wire)
{
    Request request{.method = QString::fromStdString(wire.method),
                    .path = QString::fromStdString(wire.path),
                    .target = QString::fromStdString(wire.target),
                    .body = QByteArray::fromStdString(wire.body)};
    for (const auto &[name, value] : wire.headers)
        request.headers.insert(QString::fromStdString(name).toLower(), QString::fromStdString(value));
    return request;
}

bool sendHeartbeat(const std::function<bool()> &staysOpen, httplib::DataSink &sink)
{
    if (!staysOpen()) {
        sink.done();
        return true;
    }
    constexpr std::string_view comment = ": open\n\n";
    if (!sink.write(comment.data(), comment.size()))
        return false;
    std::this_thread::sleep_for(std::chrono::seconds(1));
    return true;
}

void toWire(const Response &response, httplib::Response &wire)
{
    wire.status = response.status;
    for (const auto &[name, value] : response.headers)
        wire.set_header(name.toStdString(), value.toStdString());
    const std::string type = response.type.toStdString();
    if (response.dropped) {
        wire.set_content_provider(response.body.size(), type,
                                  [](size_t, size_t, httplib::DataSink &) { return false; });
    } else if (response.staysOpen) {
        wire.set_chunked_content_provider(type, [staysOpen = response.staysOpen](size_t, httplib::DataSink &sink) {
            return sendHeartbeat(staysOpen, sink);
        });
    } else if (!type.empty()) {
        wire.set_content(response.body.toStdString(), type);
    }
}

/// Later releases of cpp-httplib renamed the call.
void sendPathsAsGiven(auto &client)
{
    if constexpr (requires { client.set_path_encode(false); })
        client.set_path_encode(false);
    else
        client.set_url_encode(false);
}

} // namespace

Listener::Listener() : m_server(std::make_unique<httplib::Server>())
{
    m_server->new_task_queue = [] { return new httplib::ThreadPool(maxConnections); };
    m_server->set_payload_max_length(maxRequestBytes);
    m_server->set_keep_alive_max_count(maxRequestsPerConnection);
    m_server->set_tcp_nodelay(true);
    m_server->set_default_headers({{"Cache-Control", "no-store"}, {"X-Content-Type-Options", "nosniff"}});
    m_server->set_error_handler(httplib::Server::Handler([](const httplib::Request &, httplib::Response &response) {
        if (response.status == 413)
            toWire(errorResponse("too_large", "A JSON body may have 4 MiB, and a form 8 KiB.", 413), response);
    }));
    // The library's default, SO_REUSEPORT, would let two servers share a port without a word.
    m_server->set_socket_options([](socket_t socket) {
        const int yes = 1;
        setsockopt(socket, SOL_SOCKET, SO_REUSEADDR, reinterpret_cast<const char *>(&yes), sizeof yes);
    });
}

Listener::~Listener() = default;

Result<QString> Listener::bind(int port)
{
    const int bound = port == 0 ? m_server->bind_to_any_port(loopbackAddress) : port;
    if (bound < 0 || (port != 0 && !m_server->bind_to_port(loopbackAddress, port))) {
        return fail(Error::Kind::Transport, Step::Launch, Tr::tr("Port %1 is in use or not allowed.").arg(port),
                    Tr::tr("Choose another with --port, or leave the option out to get a free one."));
    }
    return QString("http://%1:%2").arg(loopbackAddress, QString::number(bound));
}

void Listener::serve(const Router::Handler &handler)
{
    const httplib::Server::Handler adapter = [&handler](const httplib::Request &in, httplib::Response &out) {
        const Response response = handler(fromWire(in));
        std::this_thread::sleep_for(std::chrono::seconds(response.delaySeconds));
        toWire(response, out);
    };
    m_server->Get(".*", adapter).Post(".*", adapter).Delete(".*", adapter).Put(".*", adapter).Options(".*", adapter);
    m_server->listen_after_bind();
}

Posted postToLoopback(const QUrl &url, const HeaderList &headers, const QByteArray &body)
{
    if (!isLoopbackHttp(url))
        return {};
    // A literal address, so that no resolver has a say in where this goes.
    httplib::Client client(url.host() == "::1" ? "::1" : loopbackAddress, url.port(80));
    client.set_connection_timeout(postTimeoutSeconds);
    client.set_read_timeout(postTimeoutSeconds);
    sendPathsAsGiven(client);

    httplib::Request request;
    request.method = "POST";
    const QByteArray target = url.toEncoded(QUrl::RemoveScheme | QUrl::RemoveAuthority);
    request.path = (target.startsWith('/') ? target : '/' + target).toStdString();
    request.body = body.toStdString();
    request.set_header("Content-Type", "application/json");
    for (const auto &[name, value] : headers)
        request.set_header(name.toStdString(), value.toStdString());

    Posted posted;
    QElapsedTimer timer;
    const auto isLate = [&timer] { return timer.elapsed() >= qint64{postTimeoutSeconds} * 1000; };
    request.content_receiver = [&](const char *data, size_t size, uint64_t, uint64_t) {
        return posted.body.append(data, qsizetype(size)).size() <= maxCallbackReplyBytes && !isLate();
    };
    timer.start();
    const httplib::Result result = client.send(request);
    posted.status = result ? result->status : 0;
    posted.timedOut = !result && isLate();
    return posted;
}

} // namespace mcpdesk::sandbox
