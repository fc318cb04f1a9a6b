#include "ui/pages/primitives/ReplyPane.h"

#include "ui/pages/Shell.h"
#include "ui/viewers/ResultView.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"
#include "ui/widgets/StateView.h"

#include <QElapsedTimer>
#include <QShortcut>

namespace mcpdesk::ui {

ReplyPane::ReplyPane(Shell &shell) : m_view(new ResultView), m_states(new StateView(m_view))
{
    setLayout(column({m_states}));
    connect(m_view, &ResultView::resourceLinkOpened, &shell, &Shell::openResource);
}

void ReplyPane::reset(const QString &iconName, const QString &title, const QString &hint)
{
    stop();
    m_view->clear();
    m_states->showEmpty(iconName, title, hint);
}

void ReplyPane::read(const Sender &send)
{
    showWaiting(true);
    start(send, true);
}

void ReplyPane::write(const Sender &send)
{
    showWaiting(false);
    start(send, false);
}

void ReplyPane::refresh(const Sender &send)
{
    start(send, true);
}

void ReplyPane::showWaiting(bool repeatable)
{
    m_states->showLoading(Tr::tr("Waiting for the server…"), [this, repeatable] {
        stop();
        m_states->showEmpty("stop", Tr::tr("Cancelled"),
                            repeatable ? QString()
                                       : Tr::tr("The server may have acted on it. Check before you send it again."));
    });
}

void ReplyPane::start(const Sender &send, bool repeatable)
{
    delete std::exchange(m_request, new QObject(this));
    emit busyChanged();
    QElapsedTimer clock;
    clock.start();
    send(m_request, [=, this](const Result<mcp::Reply> &reply) {
        std::exchange(m_request, nullptr)->deleteLater();
        if (reply) {
            m_view->setResult({.value = reply->result,
                               .raw = reply->raw,
                               .elapsedMs = clock.elapsed(),
                               .previous = m_view->result().value});
            m_states->showContent();
        } else if (repeatable) {
            m_states->showError(reply.error(), [this, send] { read(send); });
        } else {
            Error error = reply.error();
            if (error.mayHaveRun)
                error.cause = Tr::tr("Outcome unknown: the server may have acted on it.") + u' ' + error.cause;
            m_states->showError(error);
        }
        emit busyChanged();
    });
}

void ReplyPane::stop()
{
    delete std::exchange(m_request, nullptr);
    emit busyChanged();
}

QWidget *runShortcut(QWidget *page, std::function<void()> action)
{
    const QKeySequence keys(Qt::CTRL | Qt::Key_Return);
    auto *shortcut = new QShortcut(page);
    shortcut->setKeys({keys, QKeySequence(Qt::CTRL | Qt::Key_Enter)});
    shortcut->setAutoRepeat(false);
    QObject::connect(shortcut, &QShortcut::activated, page, std::move(action));
    return new Label(keys.toString(QKeySequence::NativeText).replace("Return", "Enter"), Font::Small, Color::Muted);
}

} // namespace mcpdesk::ui
