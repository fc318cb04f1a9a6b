#pragma once

#include "app/mcp/Transport.h"

#include <QHash>

namespace mcpdesk::mcp {

/// The requests that wait for their answers on one shared stream.
class Awaited : public QObject {
public:
    /// It waits until it is answered or `context` ends. Any other message than a request is ignored.
    void add(const Outgoing &outgoing, QObject *context, const Delivery &delivery);
    /// Whether `incoming` answers one of them. If it has that one's id in quotes, it is put right.
    bool settle(Incoming &incoming);
    /// Fails the request that `raw`, which cannot be read, was meant to answer, if that can be told.
    /// `record` is given its id and yields the exchange that shows the fault.
    void failGarbled(const QByteArray &raw, const QString &why,
                     const std::function<ExchangeId(const QByteArray &id)> &record);

private:
    struct Waiting {
        std::function<void(const Error &)> onFailed;
        Step step = Step::Call;
        bool expectsAnswer = true;
    };

    QHash<QByteArray, Waiting> m_waiting; ///< By the spelling of their ids.
};

/// For text that cannot be read: nothing unless it begins as an answer does, else its id, or empty if that is lost.
std::optional<QByteArray> idOfGarbledAnswer(const QByteArray &raw);
Error garbledAnswer(const QString &why, Step step, ExchangeId exchange);

} // namespace mcpdesk::mcp
