#pragma once

#include "tests/harness/widgets/Desktop.h"
#include "ui/viewers/TextView.h"

#include <QTableView>

namespace mcpdesk::test {

inline QString stdioAddress(const QString &script)
{
    return "stdio:" + joinWords({npmProgramPath("node"), sourcePath(script)});
}

inline QString chattyServer()
{
    return stdioAddress("tests/ui/pages/docks/chatty-server.mjs");
}

inline QString everythingServer()
{
    return stdioAddress("tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js");
}

/// Waits for a row whose cell in `column` reads `text`, and makes the last such row the current one.
inline void selectRow(QAbstractItemView &view, int column, const QString &text)
{
    const auto row = [&] { return static_cast<int>(driving::columnOf(view, column).lastIndexOf(text)); };
    if (!QTest::qWaitFor([&] { return row() >= 0; }, patienceMs))
        qFatal("No row reads \"%s\" among: %s", qPrintable(text),
               qPrintable(driving::columnOf(view, column).join(", ")));
    view.setCurrentIndex(view.model()->index(row(), column));
}

/// What all visible text views show.
inline QString textsOf(const QWidget &root)
{
    QString texts;
    for (const ui::TextView *view : root.findChildren<ui::TextView *>()) {
        if (view->isVisible())
            texts += view->bytes() + '\n';
    }
    return texts;
}

} // namespace mcpdesk::test
