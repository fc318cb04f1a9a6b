#include "app/desk/SeenIds.h"
#include "app/desk/Session.h"
#include "app/desk/vendors/AccountHolder.h"
#include "app/desk/vendors/Reads.h"
#include "app/desk/vendors/Watch.h"
#include "ui/forms/Form.h"
#include "ui/pages/connections/EventFeed.h"
#include "ui/pages/connections/Panels.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QComboBox>

namespace mcpdesk::ui {
namespace {

class EventsPage : public QWidget {
public:
    explicit EventsPage(desk::Session &session)
        : m_session(session),
          m_types(named(new QComboBox, Tr::tr("Event"))),
          m_about(hint()),
          m_form(new Form),
          m_relay(named(new QLineEdit, Tr::tr("Relay URL"))),
          m_start(primaryButton(Tr::tr("Watch"), "bell")),
          m_banner(new Banner),
          m_watched(column({}, space::xs)),
          m_feed(new EventFeed),
          m_states(new StateView(splitter(
              "events", Qt::Horizontal,
              {buildRequestPane(), widgetOf(padded(column({m_banner, m_watched, {m_feed, 1}}), 12))}, {400, 640})))
    {
        setLayout(column({m_states}));
        m_form->setSuggestionProvider([this](const json::Path &field) { return suggest(field); });
        connect(m_types, &QComboBox::currentIndexChanged, this, &EventsPage::showType);
        connect(&desk::AccountHolder::of(session), &desk::AccountHolder::changed, this,
                [this] { fillOrganization(*m_form, {m_listed.value(m_types->currentIndex()).definition}, m_session); });
        connect(&session, &desk::Session::stateChanged, this, [this] {
            if (m_session.state() == desk::Session::State::Open)
                load();
        });
        onClick(m_start, this, [this] { m_form->ifValid([this] { start(); }); });
        load();
    }

protected:
    void showEvent(QShowEvent * /*event*/) override { m_seenIds = std::make_unique<desk::SeenIds>(m_session); }

private:
    QWidget *buildRequestPane()
    {
        m_types->setSizeAdjustPolicy(QComboBox::AdjustToMinimumContentsLengthWithIcon);
        m_relay->setPlaceholderText(Tr::tr("Relay URL (optional)"));
        m_relay->setToolTip(
            plainToolTip(Tr::tr("A hosted service delivers only to a public https address. Give one that forwards to "
                                "http://127.0.0.1:%1; without it, MCP Desk polls.")
                             .arg(desk::defaultRelayPort)));
        m_form->setContentsMargins(space::m, space::s, 12, 0);
        auto *top = column({m_types, m_about});
        top->setContentsMargins(space::m, 12, space::m, 0);
        return widgetOf(
            column({top, {m_form, 1}, divider(), padded(row({m_start, {m_relay, 1}}), space::m, space::s)}, 0));
    }

    std::vector<Suggestion> suggest(const json::Path &field) const
    {
        std::vector<Suggestion> offered;
        for (const desk::SeenId &id : desk::idsForField(m_seenIds->all(), {}, field))
            offered.push_back({id.value, id.label});
        return offered;
    }

    void load()
    {
        QObject *work = m_states->startWork(Tr::tr("Listing the events…"), [this] { load(); });
        desk::listEvents(m_session, work, [this](const Result<QList<vendors::EventType>> &types) {
            if (!types)
                return m_states->showError(types.error(), [this] { load(); });
            if (types->isEmpty())
                return m_states->showEmpty("bell", Tr::tr("This server lists no events"));
            if (std::exchange(m_listed, *types) != *types) {
                m_types->clear();
                for (const vendors::EventType &type : *types)
                    m_types->addItem(type.name().left(200));
            }
            m_states->showContent();
        });
    }

    void showType(int index)
    {
        const vendors::EventType type = m_listed.value(index);
        const json::Value typed = m_form->value();
        m_about->setText(type.description().left(400));
        m_form->setSchema(type.inputSchema(), [this, type, typed] {
            // Several events of one task are often wanted.
            for (const json::Member &member : typed.members()) {
                if (type.inputSchema()["properties"][member.name()].exists())
                    std::ignore = m_form->setField({member.name()}, member.value);
            }
            fillOrganization(*m_form, {type.definition}, m_session);
        });
    }

    void start()
    {
        if (!m_watch || m_watch->subscriptions().isEmpty())
            makeWatch();
        const QPointer work = m_banner->startWork(Tr::tr("Subscribing…"), [this] { m_start->setEnabled(true); });
        const auto take = [this, work](const Result<desk::Watch::Subscription> &added) {
            if (work) {
                m_start->setEnabled(true);
                if (added)
                    m_banner->hide();
                else
                    report(added.error());
                showWatched();
            } else if (added) {
                // The user gave up, but the server had the request by then.
                stopWatching(added->id);
            }
        };
        m_start->setEnabled(false);
        m_watch->add(m_listed.at(m_types->currentIndex()), m_form->value(), this, take);
    }

    void makeWatch()
    {
        m_watch.reset();
        m_watch =
            std::make_unique<desk::Watch>(m_session, desk::WatchOptions{.relay = QUrl(m_relay->text().trimmed())});
        connect(m_watch.get(), &desk::Watch::received, m_feed, &EventFeed::add);
        connect(m_watch.get(), &desk::Watch::troubled, this, &EventsPage::report);
        connect(m_watch.get(), &desk::Watch::ended, this, [this](Error error) {
            error.cause = Tr::tr("Watching has stopped. %1").arg(error.cause);
            report(error);
            showWatched();
        });
    }

    void report(const Error &error)
    {
        m_banner->showError(error);
        m_banner->addDismiss();
    }

    void showWatched()
    {
        clearLayout(m_watched);
        const QList<desk::Watch::Subscription> subscriptions = m_watch->subscriptions();
        m_relay->setEnabled(subscriptions.isEmpty());
        for (const desk::Watch::Subscription &subscription : subscriptions) {
            auto *name = (new Label(subscription.name, Font::Strong))->elided();
            name->setToolTip(plainToolTip(json::plainText(subscription.arguments)));
            auto *badge = subscription.polls ? new Badge(Tr::tr("Polling"), Tone::Warning)
                                             : new Badge(Tr::tr("Live"), Tone::Success);
            auto *stop = onClick(secondaryButton(Tr::tr("Stop"), "stop"), this,
                                 [this, id = subscription.id] { stopWatching(id); });
            m_watched->addWidget(new Card(
                padded(row({{column({row({name, badge, Stretch{}}), hint(subscription.how)}, 2), 1}, stop}), 12, 6),
                Color::Sunken));
        }
    }

    void stopWatching(int id)
    {
        m_watch->remove(id, this, [this](const Result<> &removed) {
            if (!removed)
                report(removed.error());
        });
        showWatched();
    }

    desk::Session &m_session;
    QComboBox *m_types;
    Label *m_about;
    Form *m_form;
    QLineEdit *m_relay;
    QPushButton *m_start;
    Banner *m_banner;
    QVBoxLayout *m_watched;
    EventFeed *m_feed;
    StateView *m_states;
    QList<vendors::EventType> m_listed;
    std::unique_ptr<desk::SeenIds> m_seenIds;
    std::unique_ptr<desk::Watch> m_watch;
};

} // namespace

QWidget *makeEventsPage(Shell & /*shell*/, desk::Session &session)
{
    return new EventsPage(session);
}

bool offersEvents(desk::Session &session)
{
    return session.state() == desk::Session::State::Open &&
           (session.info().offers("events") || (session.service() == vendors::Service::Paperclip &&
                                                !vendors::pollableEvents(desk::catalogOf(session)).isEmpty()));
}

} // namespace mcpdesk::ui
