#pragma once

#include "app/base/Error.h"

#include <QStackedWidget>

class QBoxLayout;

namespace mcpdesk::ui {

/// Shows its content, or in its place an empty, loading or failed state. It starts with the content.
class StateView : public QStackedWidget {
    Q_OBJECT

public:
    explicit StateView(QWidget *content);

    void showContent();
    void showEmpty(const QString &iconName, const QString &title, const QString &text = {});
    /// With `cancel` there is a Cancel button.
    void showLoading(const QString &text, std::function<void()> cancel = {});
    /// Shows that work is under way, and gives its context. Cancel destroys that, and offers `again`; so does new
    /// work, without the offer.
    QObject *startWork(const QString &text, std::function<void()> again);
    void showError(const Error &error, std::function<void()> retry = {});
    /// Puts a button under the empty state that is shown now.
    void addButton(QWidget *button);
    /// Puts `details` above its buttons.
    void addDetails(QWidget *details);

private:
    void showState(QLayout *state);

    QWidget *m_state = nullptr;
    QBoxLayout *m_buttons = nullptr;
    QObject *m_work = nullptr;
};

} // namespace mcpdesk::ui
