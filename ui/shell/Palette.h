#pragma once

#include <QIcon>
#include <QPointer>
#include <QWidget>

class QLineEdit;
class QListWidget;

namespace mcpdesk::ui {

struct PaletteEntry {
    QString title;
    QString detail; ///< What it is, or its shortcut.
    QIcon icon;
    std::function<void()> run;
    QString keywords; ///< Found after all titles.
};

/// Covers the window, finds an entry by its words, runs it, and deletes itself.
class Palette : public QWidget {
    Q_OBJECT

public:
    Palette(QList<PaletteEntry> entries, QWidget *window);

protected:
    bool eventFilter(QObject *watched, QEvent *event) override;
    void mousePressEvent(QMouseEvent *event) override;
    void paintEvent(QPaintEvent *event) override;
    bool focusNextPrevChild(bool /*next*/) override { return true; }

private:
    void filter(const QString &text);
    void finish(int row);

    QList<PaletteEntry> m_entries;
    QList<qsizetype> m_shown;
    QWidget *m_box;
    QLineEdit *m_search;
    QListWidget *m_list;
    QPointer<QWidget> m_formerFocus;
};

} // namespace mcpdesk::ui
