#include "ui/pages/primitives/ResourcesPage.h"

#include "app/mcp/UriTemplate.h"
#include "ui/pages/Shell.h"
#include "ui/pages/primitives/CatalogList.h"
#include "ui/pages/primitives/TextArguments.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QTimer>

namespace mcpdesk::ui {

ResourcesPage::ResourcesPage(Shell &shell, desk::Session &session)
    : m_session(session),
      m_list(new CatalogList(session, {mcp::ListKind::ResourceTemplates, mcp::ListKind::Resources},
                             {.name = Tr::tr("Resources"),
                              .filter = Tr::tr("Filter resources"),
                              .reload = Tr::tr("Reload the resources"),
                              .none = Tr::tr("This server lists no resources")})),
      m_title((new Label({}, Font::Heading))->elided()),
      m_lastUpdate(new Badge),
      m_description(hint()),
      m_variables(new TextArguments(session)),
      m_variablesPane(scrolling(widgetOf(column({m_variables, Stretch{}})))),
      m_uri(named(new QLineEdit, Tr::tr("Resource address"))),
      m_subscribe(secondaryButton({}, "bell")),
      m_banner(new Banner),
      m_reply(new ReplyPane(shell)),
      m_rereading(new QTimer(this))
{
    m_uri->setFont(ui::font(Font::Mono));
    m_uri->setMaxLength(std::numeric_limits<int>::max());
    m_uri->setPlaceholderText(Tr::tr("The address of any resource"));
    m_variablesPane->setFixedWidth(200);
    m_rereading->setSingleShot(true);
    m_rereading->setInterval(std::chrono::milliseconds(500));
    m_list->setBadges([this](const json::Value &entry) { return badgeOf(entry); });

    const auto run = [this] { read(); };
    QLayout *heading = row({m_title, m_lastUpdate, Stretch{}, runShortcut(this, run)});
    QLayout *address = row({{m_uri, 1},
                            onClick(m_subscribe, this, [this] { toggleSubscription(); }),
                            onClick(primaryButton(Tr::tr("Read"), "play"), this, run)});
    QWidget *detail = widgetOf(padded(column({column({heading, m_description}, 2),
                                              address,
                                              m_banner,
                                              {row({m_variablesPane, {m_reply, 1}}, space::m), 1}}),
                                      space::m, 12));
    QSplitter *panes = splitter("resources", Qt::Horizontal, {m_list, detail}, {272, 780});
    panes->setStretchFactor(1, 1);
    setLayout(column({panes}));

    connect(m_list, &CatalogList::chosen, this, &ResourcesPage::choose);
    connect(m_variables, &TextArguments::changed, this, &ResourcesPage::expandTemplate);
    connect(m_variables, &TextArguments::submitted, this, run);
    connect(m_uri, &QLineEdit::returnPressed, this, run);
    connect(m_uri, &QLineEdit::textChanged, this, &ResourcesPage::showSubscription);
    connect(m_rereading, &QTimer::timeout, this, &ResourcesPage::catchUp);
    connect(&session, &desk::Session::stateChanged, this, &ResourcesPage::showSubscription);
    connect(&session, &desk::Session::updatesEnded, this, [this](const Error &why) {
        m_banner->showError(why);
        showSubscription();
    });
    connect(&session, &desk::Session::resourceUpdated, this, &ResourcesPage::takeUpdate);
    connect(&shell, &Shell::resourceRequested, this, [this, &shell](const QString &uri) {
        if (shell.currentSession() != &m_session)
            return;
        if (isOffered(m_session))
            open(uri);
        else
            shell.toast(Tr::tr("This server offers no resources, so the link cannot be read from it."));
    });
    describeEntry({});
    showSubscription();
}

bool ResourcesPage::isOffered(desk::Session &session)
{
    return session.info().offers("resources");
}

void ResourcesPage::describeEntry(const json::Value &entry)
{
    m_entry = entry;
    m_shownUri.clear();
    m_title->setText(entry.exists() ? catalogTitle(entry) : Tr::tr("Read a resource"));
    m_description->setText(entry["description"].toString().left(400).simplified());
    m_description->setVisible(!m_description->text().isEmpty());
    m_lastUpdate->set({});
    m_banner->hide();

    json::Value variables;
    for (const QString &name : mcp::templateVariables(entry["uriTemplate"].toString()))
        variables.append(json::Value::object({{"name", name}}));
    m_variables->setFields(desk::CompletionQuery::Target::ResourceTemplate, catalogKey(entry), variables);
    m_variablesPane->setVisible(variables.exists());
    m_reply->reset("file-text", Tr::tr("Nothing read yet"),
                   variables.exists() ? Tr::tr("Fill in the template's variables, then read it.")
                                      : Tr::tr("Choose a resource, or enter its address."));
}

void ResourcesPage::choose(const json::Value &entry)
{
    describeEntry(entry);
    if (entry["uriTemplate"].isString()) {
        expandTemplate();
        return;
    }
    m_uri->setText(catalogKey(entry));
    m_reply->read(readerOf(catalogKey(entry), false));
}

void ResourcesPage::open(const QString &uri)
{
    describeEntry({});
    m_list->setCurrent(uri);
    m_uri->setText(uri);
    m_reply->read(readerOf(uri, false));
}

void ResourcesPage::expandTemplate()
{
    const json::Value typed = m_variables->values();
    QMap<QString, QString> values;
    for (const json::Member &member : typed.members())
        values.insert(member.name(), member.value.toString());
    m_uri->setText(mcp::expandTemplate(catalogKey(m_entry), values));
}

void ResourcesPage::read()
{
    const QString uri = m_uri->text();
    if (uri.isEmpty()) {
        m_uri->setFocus();
        return;
    }
    if (!m_entry["uriTemplate"].exists() && uri != catalogKey(m_entry) && uri != m_shownUri)
        open(uri);
    else
        m_reply->read(readerOf(uri, true));
}

ReplyPane::Sender ResourcesPage::readerOf(const QString &uri, bool anew)
{
    m_shownUri = uri;
    m_updated.remove(uri);
    m_list->repaintRows();
    return [this, uri, anew](QObject *context, Callback<mcp::Reply> done) {
        m_session.readResource(uri, context, std::move(done),
                               anew ? desk::Session::Freshness::Reload : desk::Session::Freshness::Cached);
    };
}

bool ResourcesPage::isSubscribed(const QString &uri) const
{
    return m_session.client() && m_session.client()->subscriptions().contains(uri);
}

void ResourcesPage::toggleSubscription()
{
    const QString uri = m_uri->text();
    const auto done = [this](const Result<> &outcome) {
        if (outcome)
            m_banner->hide();
        else
            m_banner->showError(outcome.error());
        showSubscription();
    };
    QObject *work = m_banner->startWork(Tr::tr("Waiting for the server…"), [this] { showSubscription(); });
    m_subscribe->setEnabled(false);
    if (isSubscribed(uri))
        m_session.unsubscribe(uri, work, done);
    else
        m_session.subscribe(uri, work, done);
}

void ResourcesPage::showSubscription()
{
    m_subscribe->setVisible(m_session.info().capabilities["resources"]["subscribe"].isTrue());
    m_subscribe->setEnabled(!m_uri->text().isEmpty());
    m_subscribe->setText(isSubscribed(m_uri->text()) ? Tr::tr("Unsubscribe") : Tr::tr("Subscribe"));
    m_list->repaintRows();
}

void ResourcesPage::takeUpdate(const QString &uri)
{
    if (!isSubscribed(uri))
        return;
    m_updated.insert(uri);
    m_list->repaintRows();
    if (uri != m_shownUri)
        return;
    m_lastUpdate->set(Tr::tr("updated at %1").arg(QTime::currentTime().toString(u"HH:mm:ss")), Tone::Accent);
    if (!m_rereading->isActive())
        m_rereading->start();
}

/// Any number of updates lead to one read at a time, and at most two a second.
void ResourcesPage::catchUp()
{
    if (!m_updated.contains(m_shownUri) || !isSubscribed(m_shownUri))
        return;
    if (m_reply->isBusy())
        m_rereading->start();
    else
        m_reply->refresh(readerOf(m_shownUri, true));
}

QString ResourcesPage::badgeOf(const json::Value &entry) const
{
    if (entry["uriTemplate"].exists())
        return Tr::tr("template");
    if (m_updated.contains(catalogKey(entry)))
        return Tr::tr("updated");
    return isSubscribed(catalogKey(entry)) ? Tr::tr("subscribed") : QString();
}

} // namespace mcpdesk::ui
