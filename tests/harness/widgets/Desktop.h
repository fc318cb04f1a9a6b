#pragma once

#include "app/desk/Desk.h"
#include "tests/harness/Paths.h"
#include "tests/harness/widgets/Driving.h"
#include "ui/shell/MainWindow.h"

#include <QAction>
#include <QDialog>
#include <QRegularExpression>
#include <QSignalSpy>
#include <QTemporaryDir>

namespace mcpdesk::test {

/// The real window on an empty profile, worked as its user does. See Driving.h for buttons, tabs and labels.
class Desktop {
public:
    /// curl suits a sandbox with --auto-approve; Chromium signs in and consents on the real pages.
    enum class Browser { Curl, Chromium, None };

    explicit Desktop(Browser browser = Browser::Curl, desk::Desk::Secrets secrets = desk::Desk::Secrets::Memory)
        : m_secrets(secrets)
    {
        const QString jar = m_scratch.filePath("cookies");
        const QStringList command = browser == Browser::Curl ? QStringList{"curl", "-sL", "-b", jar, "-c", jar}
                                    : browser == Browser::Chromium
                                        ? QStringList{npmProgramPath("node"), sourcePath("tests/ui/shell/consent.mjs")}
                                        : QStringList{"true"};
        qputenv("BROWSER", joinWords(command).toLocal8Bit());
        start();
    }

    ~Desktop() { quit(); }

    ui::MainWindow &window() const { return *m_window; }
    desk::Desk &desk() const { return *m_desk; }
    QString profileFolder() const { return m_scratch.filePath("profile"); }

    /// Closes the window, and starts afresh on the same profile.
    void restart()
    {
        quit();
        start();
    }

    /// Enters a URL or a command on the welcome page.
    void enter(const QString &address)
    {
        m_window->showWelcome();
        type("Server URL or command", address);
        driving::press(*m_window, "Connect");
    }

    void connectTo(const QString &address)
    {
        enter(address);
        awaitCatalog();
    }

    void awaitCatalog() const
    {
        await([this] { return m_window->windowTitle().endsWith(" tools) - MCP Desk"); }, "the catalog");
    }

    void awaitText(const QString &part) const
    {
        await([&] { return driving::labelsOf(*m_window).contains(part); }, part);
    }

    /// Replaces the text of the line edit with this accessible name.
    void type(const QString &name, const QString &text) const
    {
        typeInto(driving::awaited<QLineEdit>(*m_window, name), text);
    }

    void pickTool(const QString &name)
    {
        driving::chooseTab(*m_window, driving::awaited<QTabBar>(*m_window, "Pages").tabText(0));
        auto &list = driving::awaited<QAbstractItemView>(*m_window, "Tools");
        await([&] { return driving::columnOf(list, 0).contains(name); }, name);
        const QModelIndex tool = list.model()->index(static_cast<int>(driving::columnOf(list, 0).indexOf(name)), 0);
        list.scrollTo(tool);
        QTest::mouseClick(list.viewport(), Qt::LeftButton, {}, list.visualRect(tool).center());
        settle();
    }

    /// The editor of the form's field at `path`.
    QWidget &field(const QString &path) const
    {
        const auto find = [&]() -> QWidget * {
            const QList<QWidget *> editors = m_window->findChildren<QWidget *>(path);
            const auto shown = std::ranges::find_if(editors, &QWidget::isVisible);
            return shown == editors.end() ? nullptr : *shown;
        };
        await([&] { return find() != nullptr; }, path);
        return *find();
    }

    void fill(const QString &path, const QString &text) const { typeInto(field(path), text); }

    /// Triggers the entry of any menu that has this text.
    void choose(const QString &text) const
    {
        const QList<QAction *> actions = m_window->findChildren<QAction *>();
        const auto found = std::ranges::find(actions, text, &QAction::text);
        if (found == actions.end())
            qFatal("No menu has the entry \"%s\".", qPrintable(text));
        (*found)->trigger();
    }

    /// Presses a button of the confirmation dialog.
    void answer(const QString &button) const
    {
        auto &dialog = driving::awaited<QDialog>(*m_window);
        driving::snapshot(dialog,
                          "dialog-" + dialog.windowTitle().section(' ', 0, 1).remove(QRegularExpression("\\W")));
        driving::press(dialog, button);
    }

    /// Waits until the database has done what was asked of it so far.
    void settle() const
    {
        std::ignore =
            test::await<qint64>([this](QObject *context, auto done) { m_desk->history().limit(context, done); });
    }

private:
    static void typeInto(QWidget &editor, const QString &text)
    {
        editor.setFocus();
        QTest::keyClick(&editor, Qt::Key_A, Qt::ControlModifier);
        QTest::keyClick(&editor, Qt::Key_Delete);
        QTest::keyClicks(&editor, text);
    }

    void await(const std::function<bool()> &condition, const QString &what) const
    {
        if (!QTest::qWaitFor(condition, patienceMs))
            qFatal("Waited in vain for %s. The window says:\n%s", qPrintable(what),
                   qPrintable(driving::labelsOf(*m_window)));
    }

    void start()
    {
        ui::applyTheme();
        m_desk = std::make_unique<desk::Desk>(store::Profile(profileFolder()), m_secrets);
        m_window = std::make_unique<ui::MainWindow>(*m_desk);
        m_window->restore();
        m_window->resize(1280, 720);
        m_window->show();
        m_window->activateWindow();
        std::ignore = QTest::qWaitForWindowActive(m_window.get());
    }

    void quit()
    {
        QSignalSpy finished(m_window.get(), &ui::MainWindow::finished);
        m_window->close();
        finished.wait(patienceMs);
        m_window.reset();
        m_desk.reset();
    }

    QTemporaryDir m_scratch;
    desk::Desk::Secrets m_secrets;
    std::unique_ptr<desk::Desk> m_desk;
    std::unique_ptr<ui::MainWindow> m_window;
};

} // namespace mcpdesk::test
