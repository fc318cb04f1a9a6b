#include "app/net/Listener.h"

#include "app/Async.h"

#include <condition_variable>
#include <httplib.h>
#include <mutex>
#include <thread>
#include <utility>

namespace mcpdesk::net {

/// Carries an answer from the listener's thread to the connection's.
struct Reply::Pipe {
    enum class State { Open, Ended, Broken };

    template <class Change> void update(Change change)
    {
        const std::lock_guard lock(mutex);
        change();
        changed.notify_all();
    }

    std::mutex mutex;
    std::condition_variable changed;
    Reply *reply = nullptr;
    int status = 0;
    Headers headers;
    bool streamed = false;
    QByteArray pending;
    State state = State::Open;
};

Reply::Reply(std::shared_ptr<Pipe> pipe, QObject *parent) : QObject(parent), m_pipe(std::move(pipe))
{
    m_pipe->update([this] { m_pipe->reply = this; });
}

Reply::~Reply()
{
    m_pipe->update([this] {
        m_pipe->reply = nullptr;
        if (m_pipe->state == Pipe::State::Open)
            m_pipe->state = Pipe::State::Broken;
    });
}

void Reply::send(int status, const Headers &headers, const QByteArray &body)
{
    m_pipe->update([&] {
        m_pipe->status = status;
        m_pipe->headers = headers;
        m_pipe->pending = body;
        m_pipe->state = Pipe::State::Ended;
    });
    deleteLater();
}

void Reply::begin(int status, const Headers &headers)
{
    m_pipe->update([&] {
        m_pipe->status = status;
        m_pipe->headers = headers;
        m_pipe->streamed = true;
    });
}

void Reply::write(const QByteArray &bytes)
{
    m_pipe->update([&] { m_pipe->pending += bytes; });
}

void Reply::end()
{
    m_pipe->update([this] { m_pipe->state = Pipe::State::Ended; });
    deleteLater();
}

namespace {

using Pipe = Reply::Pipe;

/// How often a silent stream looks whether its reader is still there.
constexpr std::chrono::milliseconds peerCheck{500};
/// How long a closing listener lets answers that are already given reach their sockets.
constexpr std::chrono::milliseconds flushTime{200};

/// A thread for each connection, which nobody waits for: an idle one holds up nothing.
class DetachedThreads : public httplib::TaskQueue {
public:
    explicit DetachedThreads(std::shared_ptr<void> server) : m_server(std::move(server)) {}

    // Newer releases of the library return whether the task was taken.
    using Taken = decltype(std::declval<TaskQueue>().enqueue({}));
    Taken enqueue(std::function<void()> task) override
    {
        std::thread([server = m_server, task = std::move(task)] { task(); }).detach();
        return Taken(true);
    }
    void shutdown() override {}

private:
    std::shared_ptr<void> m_server;
};

Incoming toIncoming(const httplib::Request &request, const QUrl &origin, const QByteArray &body)
{
    const QByteArray target = QByteArray::fromStdString(request.target);
    Incoming incoming{.method = QByteArray::fromStdString(request.method),
                      .url = QUrl::fromEncoded(origin.toEncoded() + (target.startsWith('/') ? target : "/")),
                      .body = body};
    for (const auto &[name, value] : request.headers) {
        if (!name.starts_with("REMOTE_") && !name.starts_with("LOCAL_"))
            incoming.headers.append({QByteArray::fromStdString(name), QByteArray::fromStdString(value)});
    }
    return incoming;
}

bool streamSome(Pipe &pipe, httplib::DataSink &sink)
{
    std::unique_lock lock(pipe.mutex);
    pipe.changed.wait_for(lock, peerCheck, [&] { return !pipe.pending.isEmpty() || pipe.state != Pipe::State::Open; });
    const QByteArray bytes = std::exchange(pipe.pending, {});
    const Pipe::State state = pipe.state;
    lock.unlock();
    const bool delivered = bytes.isEmpty() ? sink.is_writable() : sink.write(bytes.constData(), bytes.size());
    if (delivered && state == Pipe::State::Ended)
        sink.done();
    return delivered && state != Pipe::State::Broken;
}

void answerFrom(const std::shared_ptr<Pipe> &pipe, httplib::Response &response)
{
    std::unique_lock lock(pipe->mutex);
    pipe->changed.wait(lock, [&] { return pipe->status != 0 || pipe->state != Pipe::State::Open; });
    response.status = pipe->status != 0 ? pipe->status : 503;
    Headers headers = pipe->headers;
    for (const char *framing : {"Content-Length", "Content-Encoding", "Transfer-Encoding", "Connection", "Keep-Alive"})
        headers.unset(framing);
    if (pipe->streamed) {
        response.set_chunked_content_provider(
            headers.value("Content-Type").toStdString(),
            [pipe](size_t, httplib::DataSink &sink) { return streamSome(*pipe, sink); },
            [pipe](bool) {
                pipe->update([&pipe] {
                    if (pipe->reply)
                        pipe->reply->deleteLater();
                });
            });
        headers.unset("Content-Type");
    } else {
        response.body = pipe->pending.toStdString();
    }
    for (const Header &header : headers)
        response.set_header(header.name.toStdString(), header.value.toStdString());
}

void bindExclusively(socket_t socket)
{
    // The library's default, SO_REUSEPORT, would share a busy port with its owner.
#ifdef Q_OS_WIN
    constexpr int option = SO_EXCLUSIVEADDRUSE;
#else
    constexpr int option = SO_REUSEADDR;
#endif
    const int on = 1;
    setsockopt(socket, SOL_SOCKET, option, reinterpret_cast<const char *>(&on), sizeof on);
}

} // namespace

/// Lives as long as the Listener or any connection's thread.
struct Listener::Server {
    void route(qsizetype maxBodyBytes);
    void serve(const httplib::Request &request, httplib::Response &response, const QByteArray &body);
    void stop();

    httplib::Server http;
    std::thread acceptor;
    std::atomic<bool> accepting = true;
    QUrl origin;

    std::mutex mutex;
    std::condition_variable answered;
    Listener *listener = nullptr;
    QHash<const httplib::Request *, std::shared_ptr<Pipe>> open;
};

void Listener::Server::route(qsizetype maxBodyBytes)
{
    const auto plain = [this](const httplib::Request &request, httplib::Response &response) {
        serve(request, response, {});
    };
    const auto withBody = [this, maxBodyBytes](const httplib::Request &request, httplib::Response &response,
                                               const httplib::ContentReader &read) {
        QByteArray body;
        const auto collect = [&](const char *bytes, size_t size) {
            return body.append(bytes, static_cast<qsizetype>(size)).size() <= maxBodyBytes;
        };
        const bool framed = request.has_header("Content-Length") || request.has_header("Transfer-Encoding");
        if (!request.is_multipart_form_data() && (!framed || read(collect))) {
            serve(request, response, body);
            return;
        }
        response.status = body.size() > maxBodyBytes ? 413 : 400;
        response.set_header("Connection", "close");
    };
    http.Get(".*", plain).Options(".*", plain);
    http.Post(".*", withBody).Put(".*", withBody).Patch(".*", withBody).Delete(".*", withBody).Delete(".*", plain);
    http.set_logger([this](const httplib::Request &request, const httplib::Response &) {
        const std::lock_guard lock(mutex);
        open.remove(&request);
        answered.notify_all();
    });
}

void Listener::Server::serve(const httplib::Request &request, httplib::Response &response, const QByteArray &body)
{
    const auto pipe = std::make_shared<Pipe>();
    {
        const std::lock_guard lock(mutex);
        if (!listener) {
            // A connection has outlived its listener. A new one reaches whoever holds the port now.
            response.set_redirect(origin.toEncoded().toStdString() + request.target, 307);
            response.set_header("Connection", "close");
            return;
        }
        open.insert(&request, pipe);
        later(listener, [owner = listener, pipe, incoming = toIncoming(request, origin, body)] {
            const Handler handler = owner->m_handler;
            handler(incoming, new Reply(pipe, owner));
        });
    }
    // Compressing for loopback would cost far more time than it saves.
    const_cast<httplib::Request &>(request).headers.erase("Accept-Encoding");
    answerFrom(pipe, response);
}

void Listener::Server::stop()
{
    // The library ignores stop() until its loop has started.
    while (accepting && !http.is_running())
        std::this_thread::yield();
    http.stop();
    acceptor.join();

    std::unique_lock lock(mutex);
    listener = nullptr;
    for (const std::shared_ptr<Pipe> &pipe : std::as_const(open)) {
        pipe->update([&pipe] {
            if (pipe->state == Pipe::State::Open)
                pipe->state = Pipe::State::Broken;
        });
    }
    answered.wait_for(lock, flushTime, [this] { return open.isEmpty(); });
}

Listener::Listener(Handler handler, QObject *parent) : QObject(parent), m_handler(std::move(handler)) {}

Listener::~Listener()
{
    if (m_server)
        m_server->stop();
}

Result<> Listener::listen(const Options &options)
{
    Q_ASSERT(!m_server);
    if (!QStringList{"127.0.0.1", "localhost", "::1"}.contains(options.host)) {
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("MCP Desk does not listen on %1.").arg(options.host),
                    Tr::tr("Use 127.0.0.1, localhost or [::1]."));
    }
    const auto server = std::make_shared<Server>();
    server->http.set_socket_options(bindExclusively).set_tcp_nodelay(true).set_keep_alive_max_count(10'000);
    const std::string address = options.host == u"::1" ? "::1" : "127.0.0.1";
    const int port = options.port == 0 ? server->http.bind_to_any_port(address) : options.port;
    if (port <= 0 || port > 65535 || (options.port != 0 && !server->http.bind_to_port(address, port))) {
        return fail(Error::Kind::Usage, Step::Input,
                    Tr::tr("Port %1 on %2 is busy or not allowed.").arg(QString::number(options.port), options.host),
                    Tr::tr("Close the program that uses it, or choose another port."));
    }
    m_url.setScheme("http");
    m_url.setHost(options.host);
    m_url.setPort(port);
    server->origin = m_url;
    server->listener = this;
    server->route(options.maxBodyBytes);
    server->http.new_task_queue = [weak = std::weak_ptr(server)] { return new DetachedThreads(weak.lock()); };
    server->acceptor = std::thread([running = server.get()] {
        running->http.listen_after_bind();
        running->accepting = false;
    });
    m_server = server;
    return {};
}

QUrl Listener::url(const QString &path) const
{
    return QUrl(m_url.toString() + path);
}

} // namespace mcpdesk::net
