#include "ui/shell/WindowState.h"

#include <QSplitter>

namespace mcpdesk::ui {
namespace {
constexpr const char *windowFile = "window.json";
}

WindowState::WindowState(store::Profile profile)
    : m_profile(std::move(profile)), m_values(json::parseFile(m_profile.file(windowFile)).value_or(json::Value()))
{
    m_writer.setMaxThreadCount(1);
    m_pause.setInterval(std::chrono::seconds(1));
    m_pause.callOnTimeout(&m_pause, [this] { save(); });
}

void WindowState::set(const QString &key, const json::Value &value)
{
    if (m_values[key] == value)
        return;
    m_values.set(key, value);
    if (!m_pause.isActive())
        m_pause.start();
}

QByteArray WindowState::bytes(const QString &key) const
{
    return QByteArray::fromBase64(m_values[key].toUtf8());
}

void WindowState::setBytes(const QString &key, const QByteArray &bytes)
{
    set(key, QString::fromLatin1(bytes.toBase64()));
}

Appearance WindowState::appearance() const
{
    const json::Value &theme = m_values["theme"];
    return theme.is("light") ? Appearance::Light : theme.is("dark") ? Appearance::Dark : Appearance::System;
}

void WindowState::setAppearance(Appearance appearance)
{
    set("theme", appearance == Appearance::Light ? "light" : appearance == Appearance::Dark ? "dark" : "system");
    applyTheme(appearance);
}

void WindowState::keepSplitters(QWidget &root)
{
    for (QSplitter *split : root.findChildren<QSplitter *>()) {
        if (split->objectName().isEmpty())
            continue;
        const QString key = "splitter/" + split->objectName();
        split->restoreState(bytes(key));
        QObject::connect(split, &QSplitter::splitterMoved, split,
                         [this, split, key] { setBytes(key, split->saveState()); });
    }
}

void WindowState::save()
{
    m_pause.stop();
    m_writer.start([profile = m_profile, bytes = json::print(m_values, json::Layout::Indented)] {
        std::ignore = profile.write(windowFile, bytes);
    });
}

} // namespace mcpdesk::ui
