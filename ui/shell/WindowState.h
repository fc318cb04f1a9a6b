#pragma once

#include "app/json/Value.h"
#include "app/store/Profile.h"
#include "ui/theme/Theme.h"

#include <QThreadPool>
#include <QTimer>

class QWidget;

namespace mcpdesk::ui {

/// How the window was left: layout, theme and open server. Losing it loses no work, so a bad file is ignored.
/// A change is saved a moment later, so that it outlasts a logout or a crash.
class WindowState {
public:
    explicit WindowState(store::Profile profile);

    const json::Value &operator[](const QString &key) const { return m_values[key]; }
    void set(const QString &key, const json::Value &value);
    QByteArray bytes(const QString &key) const;
    void setBytes(const QString &key, const QByteArray &bytes);
    Appearance appearance() const;
    void setAppearance(Appearance appearance);

    /// Restores each named splitter inside `root`, and notes where the user moves it.
    void keepSplitters(QWidget &root);
    /// Writes now, on another thread; the destructor waits for that.
    void save();

private:
    store::Profile m_profile;
    json::Value m_values;
    QTimer m_pause;
    QThreadPool m_writer;
};

} // namespace mcpdesk::ui
