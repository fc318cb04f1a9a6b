#pragma once

#include <QObject>
#include <memory>

namespace mcpdesk::gateway {

/// This process's standard input and output, read and written without blocking the event loop. So a peer that
/// writes before it reads cannot stall us.
class StandardStreams : public QObject {
    Q_OBJECT

public:
    /// Starts reading from the event loop.
    explicit StandardStreams(QObject *parent = nullptr);
    ~StandardStreams() override;

    void stopReading();
    bool isReading() const;
    void write(const QByteArray &bytes);
    bool isWriting() const { return !m_unwritten.isEmpty(); }
    static bool writesToTerminal();

signals:
    void received(const QByteArray &bytes);
    /// The receiver deals with what it holds, and then calls stopReading().
    void inputEnded();
    /// Nothing is left to write.
    void drained();
    /// What was left to write has been dropped.
    void outputFailed();

private:
    struct Platform;
    static constexpr qsizetype chunkBytes = 65536;

    void readSome();
    void writeSome();

    std::unique_ptr<Platform> m_platform;
    QByteArray m_unwritten;
};

} // namespace mcpdesk::gateway
