#include "ui/tools/ToolHeading.h"

#include "ui/tools/ToolList.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"

namespace mcpdesk::ui {

ToolHeading::ToolHeading()
    : m_title((new Label({}, Font::Heading))->elided()),
      m_effect(new Badge),
      m_idempotent(new Badge),
      m_description(new MarkdownView(Tr::tr("Description"))),
      m_flaw(new Banner)
{
    constexpr int descriptionLines = 4;
    m_description->fitHeight(descriptionLines * m_description->fontMetrics().lineSpacing() + 2);
    QToolButton *copy = copyButton(Tr::tr("Copy the tool's name"), [this] { return m_name; });
    setLayout(column({row({m_title, m_effect, m_idempotent, Stretch{}, copy}, 6), m_description, m_flaw}, space::xs));
}

void ToolHeading::setTool(const mcp::Tool &tool)
{
    m_name = tool.name();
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
