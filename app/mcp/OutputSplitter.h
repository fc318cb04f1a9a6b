#pragma once

#include <QByteArrayList>

namespace mcpdesk::mcp {

/// Cuts a stdio server's output, in pieces of any size, into lines. A JSON object behind a Content-Length header, as
/// language servers send it, counts as a line.
class OutputSplitter {
public:
    /// The lines that `bytes` completes, without their line feeds.
    QByteArrayList feed(QByteArrayView bytes);
    /// What has come of the next line; it is then forgotten.
    QByteArray takeRest();
    qsizetype restSize() const { return m_rest.size(); }
    bool hasSeenFraming() const { return m_framing == Framing::Seen; }

private:
    enum class Framing { Unknown, Seen, Absent };

    void endLine(QByteArrayList &lines);
    void continueBody(QByteArrayList &lines);
    /// What looked like a header was only text.
    void dropFrame(QByteArrayList &lines);

    QByteArray m_rest;
    QByteArrayList m_header;
    qsizetype m_length = 0;
    bool m_inBody = false;
    Framing m_framing = Framing::Unknown;
};

} // namespace mcpdesk::mcp
