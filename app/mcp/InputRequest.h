#pragma once

#include "app/json/Value.h"

#include <QObject>
#include <QUrl>

namespace mcpdesk::mcp {

/// A question from the server that a person must answer, in either era. It deletes itself once answered, and is
/// deleted unanswered when the server withdraws it or its call ends: hold it in a QPointer, and watch destroyed().
class InputRequest : public QObject {
    Q_OBJECT

public:
    enum class Kind { Form, Url, Sampling };

    /// `respond` gets the result, or Missing where sampling is refused.
    InputRequest(Kind kind, json::Value params, std::function<void(const json::Value &)> respond, QObject *parent);

    Kind kind() const { return m_kind; }
    const json::Value &params() const { return m_params; }
    QString message() const { return m_params["message"].toString(); }
    /// Of a Form.
    const json::Value &schema() const { return m_params["requestedSchema"]; }
    /// Of a Form: the default of each field that has one, which an answer starts from.
    json::Value defaults() const;
    /// Of a Url, as the server wrote it; it may be invalid or have any scheme.
    QUrl url() const { return {m_params["url"].toString(), QUrl::StrictMode}; }

    /// Accepts a Form with its `content`, or a Url with none.
    void accept(const json::Value &content = {});
    /// Answers Sampling with the user's own text.
    void answerSampling(const QString &text);
    void decline();
    /// The user made no choice.
    void dismiss();
    /// Answers with a whole result, such as another client's.
    void respond(const json::Value &result);

private:
    Kind m_kind;
    json::Value m_params;
    std::function<void(const json::Value &)> m_respond;
};

} // namespace mcpdesk::mcp
