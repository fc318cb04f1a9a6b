#include "ui/pages/primitives/PromptsPage.h"

#include "ui/pages/primitives/CatalogList.h"
#include "ui/pages/primitives/ReplyPane.h"
#include "ui/pages/primitives/TextArguments.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/MarkdownView.h"

namespace mcpdesk::ui {

PromptsPage::PromptsPage(Shell &shell, desk::Session &session)
    : m_session(session),
      m_list(new CatalogList(session, {mcp::ListKind::Prompts},
                             {.name = Tr::tr("Prompts"),
                              .filter = Tr::tr("Filter prompts"),
                              .reload = Tr::tr("Reload the prompts"),
                              .none = Tr::tr("This server lists no prompts")})),
      m_title((new Label({}, Font::Heading))->elided()),
      m_description(new MarkdownView(Tr::tr("Description"))),
      m_arguments(new TextArguments(session)),
      m_noArguments(hint(Tr::tr("This prompt takes no arguments."))),
      m_reply(new ReplyPane(shell))
{
    m_description->fitHeight(4 * rowHeight);
    const auto run = [this] { get(); };
    QWidget *fields = scrolling(
        widgetOf(padded(column({m_title, m_description, m_noArguments, m_arguments, Stretch{}}), space::m, 12)));
    QLayout *runBar = padded(
        row({onClick(primaryButton(Tr::tr("Get prompt"), "play"), this, run), runShortcut(this, run), Stretch{}}),
        space::m, space::s);
    m_editor = splitter(
        "prompt", Qt::Horizontal,
        {widgetOf(column({{fields, 1}, divider(), runBar}, 0)), widgetOf(padded(column({m_reply}), 12))}, {340, 440});
    m_editor->hide();
    QSplitter *panes = splitter("prompts", Qt::Horizontal, {m_list, widgetOf(column({m_editor}))}, {272, 780});
    panes->setStretchFactor(1, 1);
    setLayout(column({panes}));

    connect(m_list, &CatalogList::chosen, this, &PromptsPage::showPrompt);
    connect(m_list, &CatalogList::refreshed, this, &PromptsPage::showPrompt);
    connect(m_arguments, &TextArguments::submitted, this, run);
}

bool PromptsPage::isOffered(desk::Session &session)
{
    return session.info().offers("prompts");
}

void PromptsPage::showPrompt(const json::Value &prompt)
{
    if (std::exchange(m_prompt, prompt) == prompt)
        return;
    m_list->setCurrent(catalogKey(m_prompt));
    m_title->setText(catalogTitle(m_prompt));
    m_description->showMarkdown(m_prompt["description"].toString());
    m_description->setVisible(m_prompt["description"].isString());
    m_arguments->setFields(desk::CompletionQuery::Target::Prompt, catalogKey(m_prompt), m_prompt["arguments"]);
    m_noArguments->setVisible(m_prompt["arguments"].size() == 0);
    m_reply->reset("message", Tr::tr("No messages yet"),
                   Tr::tr("Get the prompt to see what an assistant would be given."));
    m_editor->show();
}

void PromptsPage::get()
{
    if (!m_prompt.exists() || !m_arguments->validate())
        return;
    m_reply->read([this, name = catalogKey(m_prompt), arguments = m_arguments->values()](QObject *context,
                                                                                         Callback<mcp::Reply> done) {
        m_session.getPrompt(name, arguments, context, std::move(done));
    });
}

} // namespace mcpdesk::ui
