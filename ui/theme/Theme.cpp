#include "ui/theme/Theme.h"

#include "ui/theme/Style.h"
#include "ui/theme/ThemeState.h"

#include <QApplication>
#include <QToolTip>
#include <array>

namespace mcpdesk::ui {
namespace {

struct Shades {
    QRgb light;
    QRgb dark;
};

constexpr auto tokenShades = std::to_array<Shades>({
    {0xf3f4f7, 0x0f1014}, // Canvas
    {0xffffff, 0x181a20}, // Surface
    {0xf8f9fb, 0x14151a}, // Sunken
    {0xebedf2, 0x24262f}, // Hover
    {0xe9ebfd, 0x282b47}, // Selected
    {0xe3e5eb, 0x292c35}, // Border
    {0xcdd0da, 0x3d414e}, // ControlBorder
    {0xa0a4b1, 0x626775}, // Disabled
    {0x4f52dd, 0x5b5fe8}, // AccentFill
    {0xc92f3a, 0xcc3742}, // DangerFill
    {0xffffff, 0xffffff}, // OnFill
    {0x1a1c24, 0xe7e9ef}, // Text
    {0x5e6373, 0x9da2b2}, // Muted
    {0x4648cf, 0xa3a7ff}, // Accent
    {0x10703f, 0x5ccf94}, // Success
    {0x8d5400, 0xecb457}, // Warning
    {0xb92531, 0xff8d93}, // Danger
    {0x3d4254, 0xc3c8d8}, // JsonKey
    {0x0d6e52, 0x7fd6b0}, // JsonString
    {0x1d5bc4, 0x84b9ff}, // JsonNumber
    {0x8d35b3, 0xd7a3f5}, // JsonLiteral
});
static_assert(tokenShades.size() == static_cast<size_t>(Color::JsonLiteral) + 1);

constexpr auto washShades = std::to_array<Shades>({
    {0xeef0f4, 0x262932}, // Neutral
    {0xecedfe, 0x252845}, // Accent
    {0xe2f5ea, 0x173126}, // Success
    {0xfdf1d9, 0x372b17}, // Warning
    {0xfde9ea, 0x3b1f24}, // Danger
});

QColor current(Shades shades)
{
    return QColor::fromRgb(isDark() ? shades.dark : shades.light);
}

QFont makeFont(const QString &family, int pixels, QFont::Weight weight)
{
    QFont made(family);
    made.setPixelSize(pixels);
    made.setWeight(weight);
    made.setHintingPreference(QFont::PreferVerticalHinting);
    return made;
}

QFont textFont(int pixels, QFont::Weight weight = QFont::Normal)
{
    QFont made = makeFont("Inter", pixels, weight);
    made.setStyleHint(QFont::SansSerif);
    return made;
}

QFont dataFont(QFont::Weight weight)
{
    QFont made = makeFont("JetBrains Mono", 12, weight);
    // Without shaping there are no ligatures, which would show "!=" or "->" as other characters than were sent.
    made.setStyleHint(QFont::Monospace, QFont::PreferNoShaping);
    return made;
}

QPalette themePalette()
{
    QPalette palette(color(Color::Surface), color(Color::Surface));
    for (const auto &[role, token] :
         std::initializer_list<std::pair<QPalette::ColorRole, Color>>{{QPalette::Base, Color::Surface},
                                                                      {QPalette::AlternateBase, Color::Sunken},
                                                                      {QPalette::WindowText, Color::Text},
                                                                      {QPalette::Text, Color::Text},
                                                                      {QPalette::ButtonText, Color::Text},
                                                                      {QPalette::PlaceholderText, Color::Muted},
                                                                      {QPalette::Highlight, Color::AccentFill},
                                                                      {QPalette::HighlightedText, Color::OnFill},
                                                                      {QPalette::Link, Color::Accent},
                                                                      {QPalette::LinkVisited, Color::Accent},
                                                                      {QPalette::ToolTipBase, Color::Surface},
                                                                      {QPalette::ToolTipText, Color::Text},
                                                                      {QPalette::Light, Color::Border},
                                                                      {QPalette::Midlight, Color::Border},
                                                                      {QPalette::Mid, Color::Border},
                                                                      {QPalette::Dark, Color::ControlBorder}})
        palette.setColor(role, color(token));
    for (const auto role : {QPalette::WindowText, QPalette::Text, QPalette::ButtonText})
        palette.setColor(QPalette::Disabled, role, color(Color::Disabled));
    return palette;
}

void applyColors()
{
    QApplication::setPalette(themePalette());
    QToolTip::setPalette(themePalette());
}

} // namespace

QColor color(Color token)
{
    return current(tokenShades.at(static_cast<size_t>(token)));
}

Color ink(Tone tone)
{
    constexpr std::array inks{Color::Muted, Color::Accent, Color::Success, Color::Warning, Color::Danger};
    return inks.at(static_cast<size_t>(tone));
}

QColor wash(Tone tone)
{
    return current(washShades.at(static_cast<size_t>(tone)));
}

QFont font(Font role)
{
    static const std::array fonts{textFont(13),
                                  textFont(13, QFont::Medium),
                                  textFont(12),
                                  textFont(11, QFont::Medium),
                                  textFont(15, QFont::DemiBold),
                                  textFont(24, QFont::DemiBold),
                                  dataFont(QFont::Normal),
                                  dataFont(QFont::Medium)};
    return fonts.at(static_cast<size_t>(role));
}

void applyTheme(Appearance appearance)
{
    ThemeState &state = ThemeState::instance();
    const bool first = !qobject_cast<Style *>(QApplication::style());
    state.setAppearance(appearance);
    if (!first)
        return;
    QApplication::setStyle(new Style);
    QApplication::setFont(font(Font::Body));
    QToolTip::setFont(font(Font::Small));
    applyColors();
    onThemeChange(qApp, applyColors);
}

bool isDark()
{
    return ThemeState::instance().isDark();
}

void onThemeChange(QObject *context, std::function<void()> changed)
{
    QObject::connect(&ThemeState::instance(), &ThemeState::changed, context, std::move(changed));
}

} // namespace mcpdesk::ui
