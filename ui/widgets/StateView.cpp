#include "ui/widgets/StateView.h"

#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

namespace mcpdesk::ui {
namespace {

Label *centeredText(Label *label)
{
    label->setAlignment(Qt::AlignHCenter);
    return label->wrapped();
}

QLayout *inTheMiddle(QWidget *widget)
{
    return row({Stretch{}, widget, Stretch{}});
}

} // namespace

StateView::StateView(QWidget *content)
{
    addWidget(content);
}

void StateView::showContent()
{
    setCurrentIndex(0);
    if (QWidget *old = std::exchange(m_state, nullptr)) {
        removeWidget(old);
        old->deleteLater();
    }
}

void StateView::showEmpty(const QString &iconName, const QString &title, const QString &text)
{
    Label *explanation = centeredText(hint(text));
    if (text.isEmpty())
        explanation->hide();
    m_buttons = row({Stretch{}, Stretch{}});
    showState(column({inTheMiddle(new IconLabel(iconName, Color::Disabled, 28)), Gap{space::xs},
                      centeredText(new Label(title, Font::Strong)), explanation, Gap{space::s}, m_buttons},
                     space::xs));
}

void StateView::showLoading(const QString &text, std::function<void()> cancel)
{
    m_buttons = row({Stretch{}, Stretch{}});
    showState(
        column({inTheMiddle(new Spinner(24)), centeredText(new Label(text, Font::Body, Color::Muted)), m_buttons}));
    if (cancel)
        addButton(onClick(secondaryButton(Tr::tr("Cancel")), this, std::move(cancel)));
}

QObject *StateView::startWork(const QString &text, std::function<void()> again)
{
    delete std::exchange(m_work, new QObject(this));
    showLoading(text, [this, again = std::move(again)] {
        delete std::exchange(m_work, nullptr);
        showEmpty("stop", Tr::tr("Cancelled"));
        addButton(onClick(secondaryButton(Tr::tr("Try again"), "refresh"), this, again));
    });
    return m_work;
}

void StateView::showError(const Error &error, std::function<void()> retry)
{
    auto *banner = new Banner;
    m_buttons = row({Stretch{}, Stretch{}});
    showState(column({banner, m_buttons}));
    banner->showError(error, std::move(retry));
}

void StateView::addButton(QWidget *button)
{
    m_buttons->insertWidget(m_buttons->count() - 1, button);
}

void StateView::addDetails(QWidget *details)
{
    auto *state = static_cast<QBoxLayout *>(m_buttons->parent());
    state->insertWidget(state->indexOf(m_buttons), details);
    state->insertSpacing(state->indexOf(m_buttons), space::s);
}

void StateView::showState(QLayout *state)
{
    QWidget *old = m_state;
    m_state = scrolling(
        widgetOf(padded(column({Stretch{}, centered(widgetOf(state), 480), Stretch{}}, 0), space::m, space::s)));
    setCurrentIndex(addWidget(m_state));
    if (old) {
        removeWidget(old);
        old->deleteLater();
    }
}

} // namespace mcpdesk::ui
