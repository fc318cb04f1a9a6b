#include "ui/viewers/TextView.h"

#include "app/json/Spelling.h"
#include "ui/viewers/FindBar.h"
#include "ui/viewers/LatestJob.h"
#include "ui/viewers/ValueStyle.h"
#include "ui/viewers/text/TextCanvas.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {

TextView::TextView(QWidget *parent)
    : QWidget(parent),
      m_canvas(named(new TextCanvas, Tr::tr("Text"))),
      m_findBar(new FindBar(m_canvas, Tr::tr("Find in text"))),
      m_printing(new LatestJob(this)),
      m_searching(new LatestJob(this))
{
    setLayout(column({m_findBar, {m_canvas, 1}}, 0));
    setFocusProxy(m_canvas);
    connect(m_findBar, &FindBar::changed, this, [this] { selectMatch(m_canvas->selection().start, false); });
    connect(m_findBar, &FindBar::stepped, this, [this](bool backwards) {
        selectMatch(backwards ? m_canvas->selection().start : m_canvas->selection().end, backwards);
    });
}

TextView *TextView::ofBytes(const QByteArray &utf8, Syntax syntax)
{
    auto *view = new TextView;
    view->setBytes(utf8, syntax);
    return view;
}

TextView *TextView::ofJson(const json::Value &value)
{
    auto *view = new TextView;
    view->setJson(value);
    return view;
}

void TextView::setText(const QString &text, Syntax syntax)
{
    setBytes(json::spelling::utf8WithEscapedSurrogates(text), syntax);
}

void TextView::setBytes(const QByteArray &utf8, Syntax syntax)
{
    m_printing->cancel();
    m_searching->cancel();
    m_findBar->setStatus({});
    m_canvas->setBytes(utf8, syntax == Syntax::Json);
}

void TextView::setJson(const json::Value &value)
{
    setBytes({});
    m_printing->run(
        workSize(value), [value] { return readableJson(value); },
        [this](const QByteArray &text) { setBytes(text, Syntax::Json); });
}

void TextView::setBody(const QByteArray &utf8)
{
    setBytes(utf8);
    const auto indent = [utf8] { return json::parse(utf8).map(readableJson).value_or(QByteArray()); };
    m_printing->run(utf8.size(), indent, [this](const QByteArray &text) {
        if (!text.isEmpty())
            setBytes(text, Syntax::Json);
    });
}

QByteArray TextView::bytes() const
{
    return m_canvas->bytes();
}

QByteArray TextView::selection() const
{
    return m_canvas->selectedBytes();
}

void TextView::fitHeight(int rows)
{
    m_canvas->fitHeight(rows);
}

void TextView::selectMatch(qsizetype from, bool backwards)
{
    const auto search = [bytes = bytes(), text = m_findBar->text(), from, backwards] {
        return findText(bytes, text, from, backwards);
    };
    m_searching->run(bytes().size(), search, [this, from](std::optional<TextMatch> match) {
        m_findBar->setStatus(match || m_findBar->text().isEmpty() ? QString() : Tr::tr("No match"));
        m_canvas->select(match.value_or(TextMatch{from, from}));
    });
}

} // namespace mcpdesk::ui
