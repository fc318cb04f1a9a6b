#pragma once

#include "ui/viewers/result/BlockView.h"

#include <QScrollArea>

class QBoxLayout;

namespace mcpdesk::ui {

/// A result's blocks as a column of cards. They are made a few at a time, and only as far as the user scrolls.
class BlockList : public QScrollArea {
    Q_OBJECT

public:
    BlockList(std::shared_ptr<const mcp::ResultDigest> digest, LinkOpener openLink);

private:
    void addCards();
    void addCardsIfNearEnd();

    std::shared_ptr<const mcp::ResultDigest> m_digest;
    LinkOpener m_openLink;
    QBoxLayout *m_cards;
    size_t m_made = 0;
    bool m_adding = false;
};

} // namespace mcpdesk::ui
