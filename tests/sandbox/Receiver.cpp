#include "tests/sandbox/Receiver.h"

#include <httplib.h>

namespace mcpdesk::test {

Receiver::Receiver() : m_server(std::make_unique<httplib::Server>())
{
    m_server->Post(".*", [this](const httplib::Request &request, httplib::Response &response) {
        Reply received{.body = QByteArray::fromStdString(request.body)};
        received.json = parsed(received.body);
        for (const auto &[name, value] : request.headers)
            received.headers.insert(QString::fromStdString(name).toLower(), QString::fromStdString(value));
        response.status = status;
        if (echoesChallenge)
            response.set_content(json::print(Value::object({{"challenge", received.json["challenge"]}})).toStdString(),
                                 "application/json");
        const std::lock_guard lock(m_mutex);
        (received.json["type"].is("verification") ? m_verifications : m_events).append(received);
    });
    url = QString("http://127.0.0.1:%1/hook").arg(m_server->bind_to_any_port("127.0.0.1"));
    m_thread = std::thread([this] { m_server->listen_after_bind(); });
    // Stopping a server that has not started yet does nothing.
    while (!m_server->is_running())
        std::this_thread::yield();
}

Receiver::~Receiver()
{
    m_server->stop();
    m_thread.join();
}

QList<Reply> Receiver::verifications() const
{
    const std::lock_guard lock(m_mutex);
    return m_verifications;
}

QList<Reply> Receiver::events() const
{
    const std::lock_guard lock(m_mutex);
    return m_events;
}

} // namespace mcpdesk::test
