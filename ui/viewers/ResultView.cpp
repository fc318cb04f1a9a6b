#include "ui/viewers/ResultView.h"

#include "app/desk/NextPage.h"
#include "ui/viewers/DiffView.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/PaneStack.h"
#include "ui/viewers/Release.h"
#include "ui/viewers/SaveFile.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/json/TablePane.h"
#include "ui/viewers/json/TreePane.h"
#include "ui/viewers/result/BlockList.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QMetaMethod>

namespace mcpdesk::ui {
namespace {

QString mismatchList(const QStringList &mismatches)
{
    constexpr qsizetype listed = 3;
    QStringList lines = mismatches.mid(0, listed);
    if (mismatches.size() > listed)
        lines += Tr::tr("… and %1 more").arg(mismatches.size() - listed);
    return lines.join(u'\n');
}

/// Whether the blocks say more than the data does. Text beside structured data mostly sums it up.
bool blocksLead(const mcp::ResultDigest &digest)
{
    return !digest.data.exists() || (digest.isError && !digest.blocks.empty()) ||
           !std::ranges::all_of(digest.blocks, &mcp::ResultBlock::isBareText);
}

const mcp::ResultBlock *onlyText(const mcp::ResultDigest &digest)
{
    const mcp::ResultBlock *only = digest.blocks.size() == 1 ? &digest.blocks.front() : nullptr;
    return only && only->kind == mcp::ResultBlock::Kind::Text && !only->data.exists() && !only->text.isEmpty()
               ? only
               : nullptr;
}

} // namespace

template <class Signal> bool ResultView::isHeard(Signal signal) const
{
    return isSignalConnected(QMetaMethod::fromSignal(signal));
}

template <class Pane> Pane *ResultView::sendingValues(Pane *pane)
{
    if (isHeard(&ResultView::valueSent)) {
        pane->offerSending();
        connect(pane, &ValuePane::valueSent, this, &ResultView::valueSent);
    }
    return pane;
}

ResultView::ResultView(QWidget *parent)
    : QWidget(parent),
      m_outcome(new Badge),
      m_facts((new Label({}, Font::Small, Color::Muted))->elided()),
      m_nextPage(quietButton(Tr::tr("Next page"), "arrow-right")),
      m_compare(iconButton("compare", Tr::tr("Compare with another result"))),
      m_mismatches(new Banner),
      m_panes(new PaneStack(Tr::tr("View the result as"))),
      m_digesting(new LatestJob(this))
{
    onClick(m_nextPage, this, [this] { emit nextPageRequested(json::Value(m_nextCursor)); });
    onClick(m_compare, this, [this] { emit compareRequested(); });
    QToolButton *copy = iconButton("copy", Tr::tr("Copy the result"));
    onClick(copy, this, [this, copy, copying = new LatestJob(this)] {
        copy->setIcon(icon("clock"));
        copying->run(
            workSize(m_result.value), [value = m_result.value] { return QString::fromUtf8(readableJson(value)); },
            [copy](const QString &text) { copyWithTick(copy, text); });
    });
    QToolButton *save = onClick(iconButton("download", Tr::tr("Save the result")), this, [this] {
        saveFile(this, "result.json", [value = m_result.value] { return readableJson(value) + '\n'; });
    });
    QLayout *status = row({m_outcome, Gap{space::s}, {m_facts, 1}, m_nextPage, m_compare, copy, save}, 0);
    m_state = new StateView(widgetOf(column({status, m_mismatches, {m_panes, 1}}, space::xs)));
    setLayout(column({m_state}));
    clear();
}

ResultView::~ResultView()
{
    letGo();
}

void ResultView::letGo() const
{
    if (workSize(m_result.value) + workSize(m_result.previous) >= backgroundThreshold)
        releaseInBackground(m_result, m_digest);
}

void ResultView::setResult(const ShownResult &result)
{
    letGo();
    m_result = result;
    const qsizetype size = workSize(result.value);
    if (size >= backgroundThreshold)
        m_state->showLoading(Tr::tr("Reading the result…"));
    m_digesting->run(
        size,
        [value = result.value, nextPage = result.nextPage] {
            mcp::ResultDigest digest(value);
            const json::Value cursor = nextPage ? nextPage(digest.data) : desk::nextCursorOf(value, digest.data);
            return std::pair(std::move(digest), cursor);
        },
        [this](std::pair<mcp::ResultDigest, json::Value> read) { present(std::move(read.first), read.second); });
}

void ResultView::clear(const QString &hint)
{
    m_digesting->cancel();
    letGo();
    m_result = {};
    m_digest = nullptr;
    m_panes->setPanes({});
    m_state->showEmpty("inbox", Tr::tr("No result yet"), hint);
}

void ResultView::present(mcp::ResultDigest digest, const json::Value &nextCursor)
{
    m_nextCursor = nextCursor;
    m_digest = std::make_shared<const mcp::ResultDigest>(std::move(digest));
    presentStatus();
    presentPanes();
    m_state->showContent();
    emit shown();
}

void ResultView::presentStatus()
{
    if (m_digest->isError)
        m_outcome->set(Tr::tr("Tool error"), Tone::Danger);
    else
        m_outcome->set(Tr::tr("Done"), Tone::Success);
    QStringList facts;
    if (m_result.elapsedMs)
        facts += durationText(*m_result.elapsedMs);
    if (!m_result.raw.isEmpty())
        facts += sizeText(m_result.raw.size());
    m_facts->setText(facts.join(u" · "));
    m_nextPage->setVisible(m_nextCursor.exists() && isHeard(&ResultView::nextPageRequested));
    m_compare->setVisible(isHeard(&ResultView::compareRequested));
    if (m_result.mismatches.isEmpty())
        m_mismatches->hide();
    else
        m_mismatches->showNotice(Tone::Warning, Tr::tr("The result does not match the tool's output schema"),
                                 mismatchList(m_result.mismatches));
}

void ResultView::presentPanes()
{
    // A pane is made later, and must show this result even if the next is on its way by then.
    const auto digest = m_digest;
    const ShownResult result = m_result;
    const json::Value data = digest->data.exists() ? digest->data : result.value;

    QList<PaneStack::Pane> panes{{Tr::tr("Tree"), [this, data] { return sendingValues(new TreePane(data)); }}};
    if (!digest->tables.empty())
        panes.append({Tr::tr("Table"), [this, digest] { return sendingValues(new TablePane(digest->tables)); }});
    if (!digest->data.exists() || !digest->blocks.empty() || digest->rest.exists())
        panes.insert(blocksLead(*digest) ? 0 : panes.size(), {Tr::tr("Content"), [this] { return contentPane(); }});
    panes.append({Tr::tr("Text"), [digest, data] {
                      const mcp::ResultBlock *text = digest->data.exists() ? nullptr : onlyText(*digest);
                      return text ? TextView::ofBytes(text->text) : TextView::ofJson(data);
                  }});
    panes.append({Tr::tr("Raw"), [result] {
                      return TextView::ofBytes(result.raw.isEmpty() ? json::print(result.value) : result.raw,
                                               TextView::Syntax::Json);
                  }});
    if (result.previous.exists()) {
        panes.append({Tr::tr("Changes"), [result] {
                          auto *view = new DiffView;
                          view->compareResults({Tr::tr("Last run"), result.previous},
                                               {Tr::tr("This run"), result.value});
                          return view;
                      }});
    }
    m_panes->setPanes(panes);
}

QWidget *ResultView::contentPane()
{
    if (m_digest->blocks.empty() && !m_digest->rest.exists()) {
        auto *empty = new StateView(new QWidget);
        if (m_digest->isError)
            empty->showEmpty("x-circle", Tr::tr("The tool failed"), Tr::tr("It gave no reason."));
        else
            empty->showEmpty("check-circle", Tr::tr("Finished"), Tr::tr("The server returned no content."));
        return empty;
    }
    if (const mcp::ResultBlock *text = onlyText(*m_digest); text && text->role.isEmpty() && !m_digest->rest.exists())
        return textPane(*text);
    LinkOpener openLink;
    if (isHeard(&ResultView::resourceLinkOpened))
        openLink = [this](const QString &uri) { emit resourceLinkOpened(uri); };
    return new BlockList(m_digest, openLink);
}

} // namespace mcpdesk::ui
