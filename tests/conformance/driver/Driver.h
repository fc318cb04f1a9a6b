#pragma once

#include "app/desk/Desk.h"
#include "app/desk/Session.h"

#include <QTemporaryDir>
#include <deque>

namespace mcpdesk::conformance {

/// What the suite asks of one run.
struct Scenario {
    QString name;
    QUrl url;
    QString protocolVersion;
    json::Value context;
};

/// Plays the user of a desk::Session: enters the settings, follows the sign-in link, uses what the server lists and
/// accepts its forms. It ends the program with 0, or with 1 after the first error.
class Driver : public QObject {
public:
    explicit Driver(Scenario scenario);

private:
    store::Server settings();
    QString saved(const QString &name, const json::Value &text);
    void browse(const QUrl &page);
    void planVisit();
    void useSkills();
    void useTools(const mcp::Listing &tools);
    void useResources(const mcp::Listing &resources);
    void usePrompts(const mcp::Listing &prompts);
    void planList(mcp::ListKind kind, void (Driver::*use)(const mcp::Listing &));
    void planCall(const mcp::Tool &tool, const json::Value &arguments);
    /// Goes on to the next step, unless `outcome` is an error.
    template <class T> void proceed(const Result<T> &outcome);
    void finish(int exitCode);

    Scenario m_scenario;
    QTemporaryDir m_home;
    desk::Desk m_desk;
    desk::Session m_session;
    std::deque<std::function<void()>> m_steps;
};

} // namespace mcpdesk::conformance
