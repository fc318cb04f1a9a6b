#pragma once

#include "ui/theme/Theme.h"

#include <QLabel>

namespace mcpdesk::ui {

/// Plain text, never markup.
class Label : public QLabel {
    Q_OBJECT

public:
    explicit Label(const QString &text = {}, Font role = Font::Body, Color tint = Color::Text);

    void setColor(Color tint);
    /// These return the label, for use inside a layout expression.
    Label *wrapped();
    Label *selectable();
    /// One line that ends in an ellipsis where it does not fit, and never widens its parent.
    Label *elided();

    QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    void applyColor();

    Font m_role;
    Color m_tint = Color::Text;
    bool m_elided = false;
    bool m_followsTheme = false;
};

/// Small muted text that wraps: a description or a hint.
Label *hint(const QString &text = {});
/// The small title above a group.
Label *caption(const QString &text);

/// A word or two on a coloured pill; it takes no room while empty.
class Badge : public QLabel {
    Q_OBJECT

public:
    explicit Badge(const QString &text = {}, Tone tone = Tone::Neutral);

    void set(const QString &text, Tone tone = Tone::Neutral);
    QSize sizeHint() const override;
    QSize minimumSizeHint() const override { return sizeHint(); }

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    Tone m_tone;
};

/// An icon that only decorates.
class IconLabel : public QWidget {
    Q_OBJECT

public:
    explicit IconLabel(const QString &name, Color tint = Color::Muted, int extent = iconExtent);

    void set(const QString &name, Color tint = Color::Muted);

protected:
    void paintEvent(QPaintEvent *event) override;

private:
    QString m_name;
    Color m_tint;
};

/// Turns while it is visible.
class Spinner : public QWidget {
    Q_OBJECT

public:
    explicit Spinner(int extent = iconExtent);

protected:
    void paintEvent(QPaintEvent *event) override;
};

/// The line that ends a text which was cut short.
QString omissionNote(qsizetype characters);
/// Outside text made fit for setToolTip or Qt::ToolTipRole: bounded, and never read as markup.
QString plainToolTip(const QString &text);
/// Outside text made fit for a button or a menu item, where & and tabs have a meaning.
QString plainMenuText(const QString &text);

} // namespace mcpdesk::ui
