#pragma once

#include "app/json/Value.h"

#include <QFile>
#include <QRandomGenerator>

/// Made-up secrets, planted at run time in the shapes of tests/secrets/shapes.txt.
namespace mcpdesk::test {

struct Shape {
    QString name;
    QString text;
};

struct Planted {
    QByteArray text;
    QByteArrayList secrets; ///< Without their vendors' prefixes.
};

inline QList<Shape> readShapes(const QString &path)
{
    QFile file(path);
    if (!file.open(QIODevice::ReadOnly))
        qFatal("%s cannot be read", qPrintable(path));
    QList<Shape> shapes;
    for (const QString &block : QString::fromUtf8(file.readAll()).split("\n=== ").mid(1))
        shapes += {block.section('\n', 0, 0), block.section('\n', 1).replace("\\r", "\r")};
    return shapes;
}

inline QString madeUpSecret(QRandomGenerator &random, const QString &alphabet, int length)
{
    const QString digits = "0123456789";
    const QString small = "abcdefghijklmnopqrstuvwxyz";
    const QString alnum = small + small.toUpper() + digits;
    const auto draw = [&random](const QString &letters, int count) {
        QString text;
        while (text.size() < count)
            text += letters[random.bounded(int(letters.size()))];
        return text;
    };
    if (alphabet == u"chosen") {
        const QStringList words{"Summer", "tiger", "Lisbon", "correct", "Monkey", "Falcon", "orange"};
        return words[random.bounded(int(words.size()))] + draw(digits, 4) + draw("!#@", random.bounded(2));
    }
    const QString hex = digits + small.first(6);
    if (alphabet == u"uuid")
        return QStringList{draw(hex, 8), draw(hex, 4), draw(hex, 4), draw(hex, 4), draw(hex, 12)}.join('-');
    const QHash<QString, QString> alphabets{{"alnum", alnum},
                                            {"letters", small + small.toUpper()},
                                            {"hex", hex},
                                            {"base32", small.toUpper() + "234567"},
                                            {"base64", alnum + "+/"},
                                            {"base64url", alnum + "-_"},
                                            {"password", alnum + "!@#$%^&*()-_=+"}};
    if (!alphabets.contains(alphabet))
        qFatal("There is no alphabet %s", qPrintable(alphabet));
    return draw(alphabets[alphabet], length);
}

/// «PREFIX|ALPHABET|LENGTH» becomes a secret. Any other «text» stands for itself, which keeps scanners off the file.
inline Planted plant(const Shape &shape, QRandomGenerator &random)
{
    Planted planted;
    for (const QString &part : shape.text.split(u'»')) {
        const QStringList slot = part.section(u'«', 1).split(u'|');
        const QString secret = slot.size() == 3 ? madeUpSecret(random, slot[1], slot[2].toInt()) : QString();
        planted.text += (part.section(u'«', 0, 0) + slot.first() + secret).toUtf8();
        if (!secret.isEmpty())
            planted.secrets += secret.toUtf8();
    }
    return planted;
}

/// A tool's reply that holds `text`.
inline QByteArray inReply(const QByteArray &text)
{
    return R"({"content":[{"type":"text","text":)" + json::print(QString::fromUtf8(text)) + "}]}";
}

/// The text itself, in a reply, in JSON text in a reply, and in a reply as Go and PHP escape it.
inline QByteArrayList carriersOf(const QByteArray &text)
{
    return {text, inReply(text), inReply(inReply(text)),
            inReply(text).replace("<", "\\u003c").replace(">", "\\u003e").replace("&", "\\u0026"),
            inReply(text).replace("/", "\\/")};
}

} // namespace mcpdesk::test
