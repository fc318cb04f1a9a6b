#include "app/desk/Call.h"
#include "app/desk/Session.h"
#include "app/desk/vendors/AccountHolder.h"
#include "app/desk/vendors/CurrentSet.h"
#include "app/desk/vendors/Reads.h"
#include "app/vendors/calls/Ids.h"
#include "ui/pages/connections/GuidanceBanner.h"
#include "ui/pages/connections/Panels.h"
#include "ui/pages/tools/ToolHost.h"
#include "ui/widgets/Banner.h"

#include <QTimer>

namespace mcpdesk::ui {
namespace {

class RunNotes : public Banner {
public:
    RunNotes(Shell &shell, ToolHost &host) : m_shell(shell), m_host(host), m_session(host.session())
    {
        m_typingPause.setSingleShot(true);
        m_typingPause.setInterval(400);
        connect(&m_typingPause, &QTimer::timeout, this, &RunNotes::readSet);
        connect(&host, &ToolHost::toolOpened, this, &RunNotes::open);
        connect(&host, &ToolHost::aboutToRun, this, &RunNotes::completeInnerCall);
        connect(&host, &ToolHost::reportChanged, this, &RunNotes::takeReport);
        connect(&host.form(), &Form::changed, this, &RunNotes::takeEdit);
        connect(&desk::AccountHolder::of(m_session), &desk::AccountHolder::changed, this, [this] {
            if (isOpen())
                open();
        });
        connect(&m_session, &desk::Session::listFetched, this, [this] {
            if (isOpen() && m_set && !m_current)
                m_typingPause.start();
        });
        host.addSuggestions([this](const json::Path &field) { return suggest(field); });
    }

private:
    using Level = vendors::Guidance::Level;

    /// False between two tools, while the form waits for its draft.
    bool isOpen() const { return !m_tool.isEmpty() && m_tool == m_host.tool().name(); }

    std::vector<Suggestion> suggest(const json::Path &field) const
    {
        desk::AccountHolder &holder = desk::AccountHolder::of(m_session);
        if (!holder.unfilledFields(m_host.tool(), {}).contains(field) || holder.identity().organizationId.isEmpty())
            return {};
        return {{holder.identity().organizationId, holder.identity().organization}};
    }

    void open()
    {
        m_tool = m_host.tool().name();
        m_set = vendors::WholeSet::of(m_session.service(), m_host.tool());
        m_loaded = {};
        fillOrganization(m_host.form(), m_host.tool(), m_session);
        if (m_set)
            readSet();
        else
            showGuidance(*this, m_shell, vendors::guidanceBefore(desk::factsOf(m_session, m_host.tool())));
    }

    /// Which ids an operation takes is known only once it is chosen, and nothing should change under the user's typing.
    void completeInnerCall()
    {
        Form &form = m_host.form();
        if (!vendors::innerCall(m_host.tool(), {}, {}) || !form.readable())
            return;
        const mcp::Listing catalog = desk::catalogOf(m_session);
        const QList<json::Path> wanted = vendors::generatedIdPaths(m_host.tool(), form.value(), catalog);
        for (const json::Path &path : form.generatedFields()) {
            if (!wanted.contains(path))
                std::ignore = form.setField(path, {});
        }
        desk::CallRequest request{.tool = m_host.tool(), .arguments = form.value()};
        request.generateIds(catalog);
        for (const json::Path &path : std::as_const(request.generatedPaths))
            std::ignore = form.setGenerated(path, json::find(request.arguments, path));
        fillOrganization(form, m_host.tool(), m_session);
    }

    void takeReport()
    {
        if (!isOpen()) {
            m_tool.clear();
            hide();
        } else if (m_set && m_host.shownReport() && m_host.shownReport()->outcome == store::Outcome::Ok) {
            m_typingPause.start();
        }
    }

    void takeEdit()
    {
        if (!isOpen() || !m_set)
            return;
        if (m_host.form().value()[vendors::WholeSet::ownerField()] != m_owner) {
            forgetSet();
            m_typingPause.start();
        }
        presentSet();
    }

    void forgetSet()
    {
        m_reading = std::make_unique<QObject>();
        m_owner = m_host.form().value()[vendors::WholeSet::ownerField()];
        m_current = json::Value();
    }

    void readSet()
    {
        if (!isOpen() || !m_set)
            return;
        forgetSet();
        presentSet();
        if (m_owner.toString().isEmpty() || m_session.state() != desk::Session::State::Open)
            return;
        desk::readCurrentSet(
            m_session, *m_set, m_host.form().value(), m_reading.get(), [this](const Result<json::Value> &current) {
                if (!isOpen())
                    return;
                m_current = current;
                const json::Value typed = m_host.form().value()[m_set->field()];
                // What the user has typed is never replaced unasked, and an optional list stays omitted.
                if (current && (typed.exists() ? typed == m_loaded || (typed.size() == 0 && !m_set->isOptional())
                                               : !m_set->isOptional()))
                    loadSet();
                presentSet();
            });
    }

    void loadSet()
    {
        m_loaded = *m_current;
        std::ignore = m_host.form().setField({m_set->field()}, m_loaded);
    }

    void presentSet()
    {
        const json::Value arguments = m_host.form().value();
        const QString field = m_set->field();
        if (!m_current) {
            vendors::Guidance unread{
                .level = Level::Warning,
                .text = Tr::tr("The list “%1” is replaced as a whole. %2").arg(field, m_current.error().cause)};
            if (m_current.error().remedy == Error::Remedy::MoreScope)
                unread.moreScopes = m_set->readScopes();
            return showGuidance(*this, m_shell, unread);
        }
        if (!m_current->exists())
            return showNotice(
                Tone::Neutral, {},
                Tr::tr("The list “%1” is replaced as a whole. Name the assistant, and its current list is read.")
                    .arg(field));
        const QStringList deleted = m_set->deleted(*m_current, arguments);
        const bool sent = arguments[m_set->field()].exists();
        if (!deleted.isEmpty())
            showNotice(Tone::Warning, {}, m_set->describeLoss(deleted));
        else
            showNotice(Tone::Neutral, {},
                       (sent ? Tr::tr("All of the current list “%1” is in the form (%2); nothing is deleted.")
                             : Tr::tr("The current list “%1” (%2) stays as it is unless you send it."))
                           .arg(field, m_current->size() == 1 ? Tr::tr("1 item")
                                                              : Tr::tr("%n items", nullptr, m_current->size())));
        // A list from a draft may hold old details.
        if (!deleted.isEmpty() || !sent || (!m_loaded.exists() && arguments[m_set->field()] != *m_current))
            addButton(Tr::tr("Load the current list"), [this] { loadSet(); });
    }

    Shell &m_shell;
    ToolHost &m_host;
    desk::Session &m_session;
    QString m_tool;
    std::optional<vendors::WholeSet> m_set;
    json::Value m_owner;
    Result<json::Value> m_current; ///< Missing until it has been read.
    json::Value m_loaded;
    QTimer m_typingPause;
    std::unique_ptr<QObject> m_reading;
};

} // namespace

void fillOrganization(Form &form, const mcp::Tool &tool, desk::Session &session)
{
    const desk::AccountHolder &holder = desk::AccountHolder::of(session);
    for (const json::Path &path : holder.unfilledFields(tool, form.value())) {
        if (const QString id = holder.identity().organizationId; !id.isEmpty() && form.readable())
            std::ignore = form.setField(path, id);
    }
}

QWidget *makeRunNotes(Shell &shell, ToolHost &host)
{
    return new RunNotes(shell, host);
}

} // namespace mcpdesk::ui
