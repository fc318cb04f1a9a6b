#include "ui/pages/tools/ToolHeading.h"

#include "ui/pages/tools/ToolList.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"

#include <QScrollBar>

namespace mcpdesk::ui {

ToolHeading::ToolHeading()
    : m_title((new Label({}, Font::Heading))->elided()),
      m_effect(new Badge),
      m_idempotent(new Badge),
      m_description(new MarkdownView(Tr::tr("Description"))),
      m_unfold(iconButton("expand", Tr::tr("Show more of the description"))),
      m_flaw(new Banner)
{
    m_unfold->setCheckable(true);
    connect(m_unfold, &QToolButton::toggled, this, &ToolHeading::fitDescription);
    connect(m_description->verticalScrollBar(), &QScrollBar::rangeChanged, this,
            [this](int /*least*/, int most) { m_unfold->setVisible(most > 0 || m_unfold->isChecked()); });
    QToolButton *copy = copyButton(Tr::tr("Copy the tool's name"), [this] { return m_name; });
    setLayout(column({row({m_title, m_effect, m_idempotent, Stretch{}, m_unfold, copy}, 6), m_description, m_flaw},
                     space::xs));
    m_unfold->hide();
    fitDescription();
}

void ToolHeading::resizeEvent(QResizeEvent * /*event*/)
{
    fitDescription();
}

void ToolHeading::fitDescription()
{
    // In a low window, the form needs the room more.
    constexpr int tallWindow = 800;
    const int lines = m_unfold->isChecked() ? 12 : window()->height() < tallWindow ? 2 : 4;
    m_description->fitHeight(lines * m_description->fontMetrics().lineSpacing() + 2);
}

void ToolHeading::setTool(const mcp::Tool &tool)
{
    m_name = tool.name();
    fitDescription();
    m_title->setText((tool.title().isEmpty() ? m_name : tool.title()).left(200));
    m_title->setToolTip(plainToolTip(m_name));
    const EffectLook look = effectLook(tool);
    m_effect->set(look.text, look.tone);
    m_idempotent->set(tool.isWrite() && tool.isIdempotent() ? Tr::tr("idempotent") : QString());
    m_description->showMarkdown(tool.description());
    m_description->setVisible(!tool.description().isEmpty());
    if (tool.flaw().isEmpty())
        m_flaw->hide();
    else
        m_flaw->showNotice(Tone::Warning, Tr::tr("The definition is malformed"), tool.flaw());
}

} // namespace mcpdesk::ui
