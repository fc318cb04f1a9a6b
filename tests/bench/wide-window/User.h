#pragma once

#include "app/desk/Desk.h"
#include "tests/bench/wide-window/Stopwatch.h"
#include "tests/harness/widgets/Driving.h"
#include "ui/shell/MainWindow.h"

#include <QAction>

namespace mcpdesk::bench {

/// The window on the profile that MCPDESK_HOME names, and what its user does and sees. Nothing here waits, so that a
/// step can call it.
class User {
public:
    User()
    {
        window.showWelcome();
        window.resize(1280, 800);
        window.show();
        window.activateWindow();
        waitFor([this] { return window.isActiveWindow(); });
    }

    template <class Widget = QWidget> Widget *sees(const QString &name = {}) const
    {
        return test::driving::visible<Widget>(window, name);
    }
    bool reads(const QString &part) const { return test::driving::labelsOf(window).contains(part); }
    bool seesCatalog() const { return window.windowTitle().endsWith(" tools) - MCP Desk"); }
    /// A tree is what each result of these servers opens as.
    bool seesResult() const { return sees<QAbstractItemView>("Tree") != nullptr; }

    /// Negative while that list is not in view.
    int rowsOf(const QString &list) const
    {
        const auto *view = sees<QAbstractItemView>(list);
        return view ? view->model()->rowCount() : -1;
    }

    /// Null while the form has not built that field.
    QWidget *field(const QString &path) const
    {
        auto *editor = window.findChild<QWidget *>(path);
        return editor && editor->isVisible() ? editor : nullptr;
    }

    void press(const QString &button) const { test::driving::press(window, button); }
    void chooseTab(const QString &title) const { test::driving::chooseTab(window, title); }

    void chooseInMenu(const QString &text) const
    {
        const QList<QAction *> actions = window.findChildren<QAction *>();
        const auto found = std::ranges::find(actions, text, &QAction::text);
        if (found == actions.end())
            qFatal("No menu has the entry \"%s\".", qPrintable(text));
        (*found)->trigger();
    }

    static void type(QWidget *editor, const QString &text)
    {
        editor->setFocus();
        QTest::keyClicks(editor, text);
    }

    // These do wait.
    void connectTo(const QString &address)
    {
        window.openAddress(address);
        waitFor([this] { return seesCatalog(); });
    }
    void timeConnecting(const QString &address)
    {
        timeStep("connect", [&] { window.openAddress(address); }, [this] { return seesCatalog(); });
    }
    void timeRun(const QString &name = "run")
    {
        timeStep(name, [this] { press("Run"); }, [this] { return seesResult(); });
    }
    /// From the answer to the file dialog that `open` opens.
    void timeWithFile(const QString &name, const std::function<void()> &open, const QString &file,
                      const Condition &done)
    {
        open();
        waitFor([this] { return sees<QFileDialog>() != nullptr; });
        timeStep(name, [&] { test::driving::chooseFile(window, desk.profile().file(file)); }, done);
    }
    void timeSaving(const QString &name, const QString &button, const QString &file)
    {
        timeWithFile(name, [&] { press(button); }, file, [&] { return QFile::exists(desk.profile().file(file)); });
    }

    desk::Desk desk;
    ui::MainWindow window{desk};
};

} // namespace mcpdesk::bench
