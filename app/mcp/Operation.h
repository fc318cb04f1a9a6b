#pragma once

#include "app/mcp/Client.h"
#include "app/mcp/TimeLimit.h"

namespace mcpdesk::mcp {

/// One request as its caller sees it, which may be several on the wire. It is sent again only where the server has
/// said that it did not finish it: for an expired session, a version, or more input.
class Operation : public QObject {
public:
    Operation(Client &client, Request request, QObject *context, Callback<Reply> done);

private:
    void send();
    void takeFailure(const Error &error);
    void takeRefusal(const Reply &reply);
    void takeResult(const Reply &reply);
    void supplyInput(const Reply &reply);
    void report(bool inFlight);
    /// The server's own limit if it has one, else `usual`. A request that is meant to stay open has none.
    void limitTime(std::chrono::milliseconds usual);
    void runClock();
    void expire();
    void finish(Result<Reply> outcome);

    QPointer<Client> m_client;
    Request m_request;
    Callback<Reply> m_done;
    TimeLimit m_clock{[this] { expire(); }};
    QPointer<QObject> m_task;
    int m_session = 0;
    int m_rounds = 0;
    bool m_inFlight = false;
    bool m_sentAgain = false;
    bool m_begun = false; ///< The server has started on it, so whatever fails now may leave effects behind.
};

} // namespace mcpdesk::mcp
