#pragma once

#include "app/mcp/Protocol.h"
#include "app/net/Http.h"

namespace mcpdesk::mcp {

class InputRequest;

/// Takes a server's question, and answers it at any time.
using QuestionHandler = std::function<void(InputRequest *)>;

struct Request {
    QString method;
    json::Value params;
    /// Sent over HTTP beside the standard ones.
    net::Headers headers;
    Step step = Step::Call;
    /// It changes nothing, so sending it twice does no harm.
    bool repeatable = false;
    /// A JSON-RPC error arrives as a Reply, and not as a failure.
    bool acceptsErrors = false;
    /// Unset takes the client's; zero waits for ever. Progress restarts the wait, and waiting for the user stops it.
    std::optional<std::chrono::milliseconds> timeout;
    /// Setting this asks the server for progress.
    std::function<void(const Progress &)> onProgress;
    /// Tells whether cancelling now would leave a request that the server may act on.
    std::function<void(bool)> onInFlight;
    /// See net::Request::tentative.
    bool tentative = false;
    /// Takes the questions that this request causes. Without one, they go to Client::inputRequested.
    QuestionHandler onQuestion;
};

struct Reply {
    json::Value result;
    json::Value error; ///< Only where the request accepts errors.
    QByteArray raw;    ///< The whole message as it arrived.
    ExchangeId exchange = 0;
    int httpStatus = 0;
    bool answeredInput = false; ///< It depends on what the user answered, so it must not be cached.
    bool workBegan = false;     ///< The server had taken the request up, as a task or with a question, before this.

    std::optional<qint64> errorCode() const { return error["code"].toInteger(); }
    /// This reply if it is a result, else its JSON-RPC error in words.
    Result<Reply> successful(Step step) const;
};

/// How a request ends that was still waiting when we closed.
Error connectionClosed();

/// Whether a method of the specification changes nothing on the server.
bool isReadMethod(const QString &method);

} // namespace mcpdesk::mcp
