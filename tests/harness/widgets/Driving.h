#pragma once

#include "tests/harness/Test.h"
#include "tests/harness/widgets/Audit.h"
#include "ui/theme/Theme.h"

#include <QAbstractButton>
#include <QAbstractItemView>
#include <QDir>
#include <QFileDialog>
#include <QLabel>
#include <QLineEdit>
#include <QTabBar>

/// Waits for a condition as long as any test waits.
#define EVENTUALLY(condition) QTRY_VERIFY_WITH_TIMEOUT(condition, mcpdesk::test::patienceMs)
#define EVENTUALLY_EQUAL(actual, expected) QTRY_COMPARE_WITH_TIMEOUT(actual, expected, mcpdesk::test::patienceMs)

// Works a widget as its user does: by what can be seen.
namespace mcpdesk::test::driving {

/// The visible widget of that accessible name or, for a button, that text. Any name matches an empty one.
template <class Widget = QWidget> Widget *visible(const QWidget &root, const QString &name = {})
{
    for (Widget *widget : root.findChildren<Widget *>()) {
        const auto *button = qobject_cast<QAbstractButton *>(widget);
        if (widget->isVisible() &&
            (name.isEmpty() || widget->accessibleName() == name || (button && button->text() == name)))
            return widget;
    }
    return nullptr;
}

template <class Widget = QWidget> Widget &awaited(const QWidget &root, const QString &name = {})
{
    if (!QTest::qWaitFor([&] { return visible<Widget>(root, name) != nullptr; }, patienceMs))
        qFatal("No %s called \"%s\" came into view.", Widget::staticMetaObject.className(), qPrintable(name));
    return *visible<Widget>(root, name);
}

inline void press(const QWidget &root, const QString &button)
{
    awaited<QAbstractButton>(root, button).click();
}

inline QStringList tabsOf(const QTabBar &bar)
{
    QStringList titles;
    for (int i = 0; i < bar.count(); ++i)
        titles += bar.tabText(i);
    return titles;
}

inline void chooseTab(const QWidget &root, const QString &title)
{
    const auto choose = [&] {
        for (QTabBar *bar : root.findChildren<QTabBar *>()) {
            if (bar->isVisible() && tabsOf(*bar).contains(title)) {
                bar->setCurrentIndex(tabsOf(*bar).indexOf(title));
                return true;
            }
        }
        return false;
    };
    if (!QTest::qWaitFor(choose, patienceMs))
        qFatal("There is no tab called \"%s\".", qPrintable(title));
}

/// The text of all visible labels.
inline QString labelsOf(const QWidget &root)
{
    QStringList texts;
    for (const QLabel *label : root.findChildren<QLabel *>()) {
        if (label->isVisible())
            texts += label->text();
    }
    return texts.join(u'\n');
}

inline QStringList columnOf(const QAbstractItemView &view, int column, const QModelIndex &parent = {})
{
    QStringList texts;
    for (int row = 0; row < view.model()->rowCount(parent); ++row)
        texts += view.model()->index(row, column, parent).data().toString();
    return texts;
}

/// Answers the file dialog that is open over `root`.
inline void chooseFile(const QWidget &root, const QString &path)
{
    QDialog &dialog = awaited<QFileDialog>(root);
    dialog.findChild<QLineEdit *>("fileNameEdit")->setText(path);
    dialog.accept();
}

inline QByteArray awaitedFile(const QString &path)
{
    QFile file(path);
    return QTest::qWaitFor([&] { return file.exists(); }, patienceMs) && file.open(QIODevice::ReadOnly) ? file.readAll()
                                                                                                        : QByteArray();
}

/// Where MCPDESK_SHOTS names a folder, saves how `widget` looks there, light and dark.
inline void savePictures(QWidget &widget, const QString &name)
{
    const QString folder = qEnvironmentVariable("MCPDESK_SHOTS");
    if (folder.isEmpty())
        return;
    for (const ui::Appearance appearance : {ui::Appearance::Dark, ui::Appearance::Light}) {
        ui::applyTheme(appearance);
        QTest::qWait(100);
        widget.grab().save(QDir(folder).filePath(name + (ui::isDark() ? "-dark.png" : ".png")));
    }
}

/// Marks a state worth looking at. The main window or a dialog must pass the audit in it.
inline void snapshot(QWidget &widget, const QString &name)
{
    savePictures(widget, name);
    if (widget.inherits("QMainWindow") || widget.inherits("QDialog")) {
        // Some layouts take a turn of the event loop to settle.
        QStringList faults;
        std::ignore = QTest::qWaitFor([&] { return (faults = audit::faultsOf(widget)).isEmpty(); }, patienceMs / 10);
        QVERIFY2(faults.isEmpty(), qPrintable(name + ":\n" + faults.join('\n')));
    }
}

} // namespace mcpdesk::test::driving
