#include "app/cli/Content.h"

#include "app/cli/Files.h"
#include "app/cli/Output.h"
#include "app/cli/Terminal.h"
#include "app/json/Preview.h"

namespace mcpdesk::cli {
namespace {

const json::Value &unwrapped(const json::Value &block)
{
    return block["resource"].isObject() ? block["resource"] : block;
}

const json::Value &base64Of(const json::Value &block)
{
    return block["blob"].isString() ? block["blob"] : block["data"];
}

/// At a terminal, a document of JSON is indented.
QString readableText(const json::Value &text)
{
    const json::Value document = isTerminal(Stream::Out) ? json::parse(text.toUtf8()).value_or(text) : text;
    return document.size() > 0 ? QString::fromUtf8(json::print(document, json::Layout::Indented)) : text.toString();
}

QString blockText(const json::Value &block)
{
    const json::Value &inner = unwrapped(block);
    const QString source = &inner == &block ? QString() : u'[' + inner["uri"].toString() + "]\n";
    if (inner["text"].isString())
        return source + readableText(inner["text"]);
    if (base64Of(inner).isString()) {
        const QString type = inner["mimeType"].isString() ? inner["mimeType"].toString() : Tr::tr("binary data");
        return source +
               QString("[%1, %2]").arg(type, shownSize(QByteArray::fromBase64(base64Of(inner).toUtf8()).size()));
    }
    if (block["type"].is("resource_link"))
        return Tr::tr("[link: %1] %2").arg(block["uri"].toString(), block["name"].toString());
    return QString::fromUtf8(json::print(block, json::Layout::Indented));
}

} // namespace

QString contentText(const json::Value &content)
{
    if (!content.isArray())
        return blockText(content);
    QStringList texts;
    for (const json::Value &block : content.items())
        texts.append(blockText(block));
    return texts.join(u'\n');
}

QString shownArguments(const json::Value &arguments)
{
    constexpr qsizetype length = 160;
    return json::preview(arguments, length);
}

void printToolResult(const json::Value &result)
{
    const json::Value &content = result["content"];
    const json::Value &structured = result["structuredContent"];
    if (content.size() > 0 || content.isString())
        printLine(contentText(content));
    else if (!structured.exists())
        printNote(Tr::tr("The result has no content."));
    const auto repeatsIt = [&](const json::Value &block) {
        return json::equivalent(json::parse(block["text"].toUtf8()).value_or(json::Value()), structured);
    };
    if (structured.exists() && std::ranges::none_of(content.items(), repeatsIt))
        printIndentedJson(structured);
}

Result<> saveContent(const json::Value &blocks, const QString &path)
{
    QByteArrayList texts;
    for (const json::Value &block : blocks.items()) {
        const json::Value &inner = unwrapped(block);
        if (base64Of(inner).isString())
            return writeFile(path, QByteArray::fromBase64(base64Of(inner).toUtf8()));
        if (inner["text"].isString())
            texts.append(inner["text"].toUtf8());
    }
    return writeFile(path, texts.join('\n'));
}

} // namespace mcpdesk::cli
