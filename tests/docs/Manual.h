#pragma once

#include "tests/harness/Paths.h"

#include <QDir>
#include <QFile>
#include <QRegularExpression>

namespace mcpdesk::test {

/// One page of the manual, by its path in the repository.
class Page {
public:
    explicit Page(const QString &path)
    {
        QFile file(sourcePath(path));
        if (!file.open(QIODevice::ReadOnly))
            qFatal("%s cannot be read.", qPrintable(path));
        m_text = QString::fromUtf8(file.readAll());
    }

    static QStringList all()
    {
        QStringList paths{"README.md", "CONTRIBUTING.md", "CHANGELOG.md"};
        for (const QString &name : QDir(sourcePath("docs")).entryList({"*.md"}))
            paths.append("docs/" + name);
        return paths;
    }

    /// What `pattern` captures outside the fenced blocks.
    QStringList inProse(const QString &pattern) const
    {
        const QString prose = QString(m_text).remove(fence());
        QStringList found;
        for (const auto &match : QRegularExpression(pattern, QRegularExpression::MultilineOption).globalMatch(prose))
            found.append(match.captured(1));
        return found;
    }

    /// The lines of the `sh` blocks, with continuations joined.
    QStringList commands() const
    {
        QStringList lines;
        for (const auto &block : fence().globalMatch(m_text)) {
            if (block.captured(1) == u"sh")
                lines += block.captured(2).remove("\\\n").split(u'\n', Qt::SkipEmptyParts);
        }
        for (QString &line : lines)
            line = line.trimmed();
        return lines;
    }

    /// The blocks that name a file after their language.
    QMap<QString, QString> files() const
    {
        QMap<QString, QString> named;
        for (const auto &block : fence().globalMatch(m_text)) {
            if (const QString name = block.captured(1).section(u' ', 1); !name.isEmpty())
                named.insert(name, block.captured(2));
        }
        return named;
    }

private:
    static QRegularExpression fence() { return QRegularExpression("```(.*)\n((?s).*?)```"); }

    QString m_text;
};

} // namespace mcpdesk::test
