#pragma once

#include <QColor>
#include <QFont>
#include <QIcon>
#include <functional>

namespace mcpdesk::ui {

/// Distances on the 8 px grid.
namespace space {
constexpr int xs = 4;
constexpr int s = 8;
constexpr int m = 16;
constexpr int l = 24;
} // namespace space

constexpr int controlHeight = 28;
constexpr int rowHeight = 24;
constexpr int iconExtent = 16;
constexpr int cornerRadius = 6;

/// Every colour from Text onwards has a contrast of 4.5 or more on Canvas, Surface, Sunken, Hover and Selected.
enum class Color {
    Canvas,  ///< Behind the sidebar and the pages.
    Surface, ///< Pages, fields and menus.
    Sunken,  ///< Blocks of code and strips inside a page.
    Hover,
    Selected,
    Border,
    ControlBorder,
    Disabled,
    AccentFill,
    DangerFill,
    OnFill,
    Text,
    Muted,
    Accent,
    Success,
    Warning,
    Danger,
    JsonKey,
    JsonString,
    JsonNumber,
    JsonLiteral,
};

/// What a badge or a notice means.
enum class Tone { Neutral, Accent, Success, Warning, Danger };

enum class Font { Body, Strong, Small, SmallStrong, Heading, Title, Mono, MonoStrong };

enum class Appearance { System, Light, Dark };

/// Ask for colours while painting, or again in onThemeChange: the theme can change at any time.
QColor color(Color token);
/// A tone's text colour, and the pale background that goes with it.
Color ink(Tone tone);
QColor wash(Tone tone);
QFont font(Font role);

/// The line icon resources/icons/NAME.svg, which follows the theme.
QIcon icon(const QString &name, Color tint = Color::Muted);
/// The application's own icon.
QIcon logo();

/// Gives the application its style, font and colours. Call it before making a widget, and again to switch.
void applyTheme(Appearance appearance = Appearance::System);
bool isDark();
void onThemeChange(QObject *context, std::function<void()> changed);

} // namespace mcpdesk::ui
