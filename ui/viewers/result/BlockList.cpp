#include "ui/viewers/result/BlockList.h"

#include "ui/widgets/Layout.h"

#include <QElapsedTimer>
#include <QScrollBar>
#include <QTimer>

namespace mcpdesk::ui {

BlockList::BlockList(std::shared_ptr<const mcp::ResultDigest> digest, LinkOpener openLink)
    : m_digest(std::move(digest)), m_openLink(std::move(openLink)), m_cards(column({}, space::s))
{
    setAccessibleName(Tr::tr("Content"));
    setFrameShape(QFrame::NoFrame);
    setWidgetResizable(true);
    setHorizontalScrollBarPolicy(Qt::ScrollBarAlwaysOff);
    setWidget(widgetOf(padded(column({m_cards, Stretch{}}, 0), 0, space::xs)));
    widget()->setAutoFillBackground(false);
    viewport()->setAutoFillBackground(false);
    connect(verticalScrollBar(), &QScrollBar::valueChanged, this, &BlockList::addCardsIfNearEnd);
    connect(verticalScrollBar(), &QScrollBar::rangeChanged, this, &BlockList::addCardsIfNearEnd);
    addCards();
}

void BlockList::addCards()
{
    constexpr qint64 sliceMs = 8;
    constexpr int sliceCards = 8;
    QElapsedTimer clock;
    clock.start();
    const auto &blocks = m_digest->blocks;
    for (int i = 0; i < sliceCards && m_made < blocks.size() && (i == 0 || !clock.hasExpired(sliceMs)); ++i)
        m_cards->addWidget(blockCard(blocks[m_made++], m_openLink));
    if (m_made < blocks.size())
        addCardsIfNearEnd();
    else if (m_digest->rest.exists())
        m_cards->addWidget(valueCard(Tr::tr("Also in the result"), m_digest->rest));
}

void BlockList::addCardsIfNearEnd()
{
    if (m_made == m_digest->blocks.size() || std::exchange(m_adding, true))
        return;
    // After the layout has taken in the last cards.
    QTimer::singleShot(0, this, [this] {
        m_adding = false;
        if (m_cards->sizeHint().height() - verticalScrollBar()->value() < 3 * height())
            addCards();
    });
}

} // namespace mcpdesk::ui
