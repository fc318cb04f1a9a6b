#include "ui/theme/Theme.h"

#include <QFile>
#include <QIconEngine>
#include <QPainter>
#include <QPixmapCache>
#include <QSvgRenderer>

namespace mcpdesk::ui {
namespace {

class TintedIcon : public QIconEngine {
public:
    TintedIcon(QString name, Color tint) : m_name(std::move(name)), m_tint(tint) {}

    QIconEngine *clone() const override { return new TintedIcon(m_name, m_tint); }

    void paint(QPainter *painter, const QRect &rect, QIcon::Mode mode, QIcon::State state) override
    {
        painter->drawPixmap(rect, pixmap(rect.size() * painter->device()->devicePixelRatioF(), mode, state));
    }

    QPixmap pixmap(const QSize &size, QIcon::Mode mode, QIcon::State /*state*/) override
    {
        const QString tint = color(mode == QIcon::Disabled ? Color::Disabled : m_tint).name();
        const QString key = "icon:" + m_name + tint + QString::number(size.width());
        QPixmap drawn;
        if (!QPixmapCache::find(key, &drawn)) {
            drawn = render(size, tint);
            QPixmapCache::insert(key, drawn);
        }
        return drawn;
    }

private:
    QPixmap render(QSize size, const QString &tint) const
    {
        QPixmap drawn(size);
        drawn.fill(Qt::transparent);
        QFile file(":/icons/" + m_name + ".svg");
        if (!file.open(QIODevice::ReadOnly)) {
            qWarning("There is no icon named %s.", qPrintable(m_name));
            return drawn;
        }
        QPainter painter(&drawn);
        QSvgRenderer(file.readAll().replace("currentColor", tint.toLatin1())).render(&painter);
        return drawn;
    }

    QString m_name;
    Color m_tint;
};

} // namespace

QIcon icon(const QString &name, Color tint)
{
    return name.isEmpty() ? QIcon() : QIcon(new TintedIcon(name, tint));
}

QIcon logo()
{
    return icon("mcpdesk");
}

} // namespace mcpdesk::ui
