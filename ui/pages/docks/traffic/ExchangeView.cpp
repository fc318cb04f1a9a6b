#include "ui/pages/docks/traffic/ExchangeView.h"

#include "ui/pages/docks/traffic/EventsPane.h"
#include "ui/viewers/PaneStack.h"
#include "ui/viewers/TextView.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

/// A body under a line about it, if there is anything to say.
QWidget *bodyPane(const QByteArray &body, const QString &note, Color tint = Color::Muted)
{
    auto *text = new TextView;
    text->setBody(body);
    if (note.isEmpty())
        return text;
    return widgetOf(
        column({padded(row({(new Label(note.left(400), Font::Small, tint))->wrapped()}), space::xs, 2), {text, 1}}, 0));
}

QString cutNote(const QByteArray &kept, qint64 size)
{
    // Masking changes the length too, so only the limit tells of a cut.
    if (size < net::maxKeptBodyBytes || kept.size() >= size)
        return {};
    return Tr::tr("Only the first %1 of %2 are kept.").arg(sizeText(kept.size()), sizeText(size));
}

QByteArray headerLines(const net::Headers &headers)
{
    QByteArray lines;
    for (const net::Header &header : headers)
        lines += header.name + ": " + header.value + '\n';
    return lines;
}

QByteArray headersText(const net::Exchange &exchange)
{
    QByteArray text = exchange.method + ' ' + exchange.url.toEncoded() + '\n' + headerLines(exchange.requestHeaders);
    if (exchange.status > 0)
        text += "\nHTTP " + QByteArray::number(exchange.status) + '\n' + headerLines(exchange.responseHeaders);
    return text;
}

QString timingText(const net::Exchange &exchange)
{
    QString text;
    const auto add = [&text](const QString &name, const QString &value) {
        text += name.leftJustified(12) + u' ' + value + u'\n';
    };
    add(Tr::tr("Started"), exchange.started.toLocalTime().toString(u"yyyy-MM-dd HH:mm:ss.zzz"));
    if (exchange.headMs)
        add(Tr::tr("Headers"), Tr::tr("after %1 ms").arg(*exchange.headMs));
    add(Tr::tr("Ended"), exchange.totalMs ? Tr::tr("after %1 ms").arg(*exchange.totalMs) : Tr::tr("not yet"));
    add(Tr::tr("Size"),
        Tr::tr("%1 request, %2 reply").arg(sizeText(exchange.requestSize), sizeText(exchange.responseSize)));
    add(Tr::tr("Step"), describe(exchange.step));
    add(Tr::tr("Server"), exchange.server);
    add(Tr::tr("Exchange"), QString::number(exchange.id));
    return text;
}

} // namespace

ExchangeView::ExchangeView() : m_panes(new PaneStack(Tr::tr("Part of the exchange")))
{
    setLayout(padded(column({m_panes}), space::s, space::xs));
}

void ExchangeView::addTool(QWidget *tool)
{
    m_panes->addTool(tool);
}

void ExchangeView::setExchange(const net::Exchange &exchange, const desk::RecordedReply &reply)
{
    const auto shape = [this] {
        return std::tuple(m_exchange.id, m_exchange.started, m_exchange.status, m_exchange.totalMs,
                          m_exchange.events.isEmpty(), m_reply.kind);
    };
    const auto before = shape();
    m_exchange = exchange;
    m_reply = reply;
    if (shape() != before)
        showPanes();
    else if (m_events)
        m_events->catchUp(exchange);
}

void ExchangeView::showPanes()
{
    m_events = nullptr;
    QList<PaneStack::Pane> panes;
    if (!m_exchange.requestBody.isEmpty()) {
        panes.append({Tr::tr("Request"), [this] {
                          return bodyPane(m_exchange.requestBody,
                                          cutNote(m_exchange.requestBody, m_exchange.requestSize));
                      }});
    }
    const bool hasReply = m_reply.kind != desk::RecordedReply::Kind::None || !m_exchange.failure.isEmpty();
    const int replyIndex = panes.size();
    if (hasReply)
        panes.append({Tr::tr("Reply"), [this] { return replyPane(); }});
    if (!m_exchange.events.isEmpty())
        panes.append({Tr::tr("Events"), [this] { return (m_events = new EventsPane(m_exchange)).data(); }});
    if (m_exchange.channel == net::Exchange::Channel::Http)
        panes.append({Tr::tr("Headers"), [this] { return TextView::ofBytes(headersText(m_exchange)); }});
    panes.append({Tr::tr("Timing"), [this] { return TextView::ofBytes(timingText(m_exchange).toUtf8()); }});
    m_panes->setPanes(panes, hasReply ? replyIndex : 0);
}

QWidget *ExchangeView::replyPane() const
{
    if (!m_exchange.failure.isEmpty())
        return bodyPane(m_reply.body, m_exchange.failure, Color::Danger);
    if (m_reply.kind == desk::RecordedReply::Kind::Awaited)
        return bodyPane({}, m_exchange.totalMs ? Tr::tr("No reply to this request is in the traffic.")
                                               : Tr::tr("Waiting for the reply…"));
    if (m_reply.stream != 0)
        return bodyPane(m_reply.body, Tr::tr("This reply came on the server's event stream."));
    const bool whole = m_reply.kind != desk::RecordedReply::Kind::Other;
    return bodyPane(m_reply.body, whole ? QString() : cutNote(m_reply.body, m_exchange.responseSize));
}

} // namespace mcpdesk::ui
