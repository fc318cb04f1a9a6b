#pragma once

#include "app/json/Path.h"
#include "app/mcp/ResultDigest.h"

#include <QWidget>

class QAbstractButton;

namespace mcpdesk::ui {

class Badge;
class Banner;
class Label;
class LatestJob;
class PaneStack;
class StateView;

/// The result of tools/call, resources/read, prompts/get or any other request.
struct ShownResult {
    json::Value value;
    /// The reply as it arrived; without it, Raw shows `value` printed compactly.
    QByteArray raw;
    std::optional<qint64> elapsedMs;
    /// Where structuredContent departs from the tool's outputSchema, one sentence each.
    QStringList mismatches;
    /// An earlier result of the same call; where there is one, a Changes tab compares the two.
    json::Value previous;
    /// Where it is set, this finds the next page's cursor in the result's data. It may run on any thread.
    std::function<json::Value(const json::Value &data)> nextPage;
};

/// Everything that a result holds: its blocks, its data as tree and table, and its bytes.
class ResultView : public QWidget {
    Q_OBJECT

public:
    explicit ResultView(QWidget *parent = nullptr);
    ~ResultView() override;

    void setResult(const ShownResult &result);
    /// Shows only `hint`, such as "Run the tool to see its result."
    void clear(const QString &hint = {});
    const ShownResult &result() const { return m_result; }

signals:
    /// The result is on screen; a large one gets there a moment after setResult().
    void shown();

    // The action behind each of these is offered only while the signal is connected.
    void resourceLinkOpened(const QString &uri);
    /// `name` is the key that the value stood under, or empty.
    void valueSent(const mcpdesk::json::Value &value, const QString &name);
    /// `cursor` is the result's next cursor, exactly as it came, or what ShownResult::nextPage gave.
    void nextPageRequested(const mcpdesk::json::Value &cursor);
    /// The user wants to pick another result to compare this one with.
    void compareRequested();

private:
    void letGo() const;
    void present(mcp::ResultDigest digest, const json::Value &nextCursor);
    void presentStatus();
    void presentPanes();
    QWidget *contentPane();
    template <class Pane> Pane *sendingValues(Pane *pane);
    template <class Signal> bool isHeard(Signal signal) const;

    ShownResult m_result;
    std::shared_ptr<const mcp::ResultDigest> m_digest;
    json::Value m_nextCursor;
    Badge *m_outcome;
    Label *m_facts;
    QAbstractButton *m_nextPage;
    QAbstractButton *m_compare;
    Banner *m_mismatches;
    PaneStack *m_panes;
    StateView *m_state = nullptr;
    LatestJob *m_digesting;
};

} // namespace mcpdesk::ui
