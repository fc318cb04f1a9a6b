#include "app/json/TextFile.h"

#include "app/json/Spelling.h"
#include "app/json/Value.h"

#include <QFile>
#include <QStringDecoder>
#include <cstdio>

namespace mcpdesk::json {
namespace {

QString shownFileName(const QString &path)
{
    return path == u"-" ? Tr::tr("Standard input") : path;
}

/// Nothing if there is more than `maxBytes`. A pipe has no size, and may have no end.
std::optional<QByteArray> readAtMost(QFile &file, qint64 maxBytes)
{
    constexpr qint64 partBytes = qint64{64} * 1024;
    if (file.size() > maxBytes)
        return std::nullopt;
    QByteArray bytes;
    bytes.reserve(file.size() + parsePadding);
    for (QByteArray part; !(part = file.read(partBytes)).isEmpty(); bytes += part) {
        if (bytes.size() + part.size() > maxBytes)
            return std::nullopt;
    }
    return bytes;
}

} // namespace

Result<QByteArray> readTextFile(const QString &path, qint64 maxBytes)
{
    QFile file(path);
    const QString name = shownFileName(path);
    const bool opened = path == u"-" ? file.open(stdin, QIODevice::ReadOnly) : file.open(QIODevice::ReadOnly);
    std::optional<QByteArray> bytes = opened ? readAtMost(file, maxBytes) : std::nullopt;
    if (file.error() != QFile::NoError) {
        return fail(Error::Kind::Usage, Step::Input, Tr::tr("%1 cannot be read: %2.").arg(name, file.errorString()),
                    Tr::tr("Check the path."));
    }
    if (!bytes) {
        return fail(Error::Kind::Refused, Step::Input,
                    Tr::tr("%1 is larger than %2 MiB.").arg(name, QString::number(maxBytes >> 20)),
                    Tr::tr("Check that it is the file that you mean."));
    }
    const auto encoding = QStringConverter::encodingForData(*bytes);
    if (!encoding)
        return std::move(*bytes);
    QStringDecoder decoder(*encoding, QStringDecoder::Flag::Stateless);
    const QString text = decoder(*bytes);
    if (decoder.hasError()) {
        return fail(Error::Kind::Refused, Step::Input, Tr::tr("%1 is not valid %2.").arg(name, decoder.name()),
                    Tr::tr("Save it as UTF-8."));
    }
    return spelling::utf8WithEscapedSurrogates(text);
}

Result<Value> parseFile(const QString &path)
{
    return readTextFile(path, maxFileBytes).and_then([&path](QByteArray text) {
        return parse(std::move(text)).map_error([&path](Error error) {
            error.cause = shownFileName(path) + ": " + error.cause;
            return error;
        });
    });
}

} // namespace mcpdesk::json
