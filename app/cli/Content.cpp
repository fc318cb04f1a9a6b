#include "app/cli/Content.h"

#include "app/cli/Files.h"
#include "app/cli/Output.h"
#include "app/cli/Terminal.h"
#include "app/json/Preview.h"
#include "app/mcp/ResultBlock.h"

namespace mcpdesk::cli {
namespace {

QString indentedJson(const json::Value &value)
{
    return QString::fromUtf8(json::print(value, json::Layout::Indented));
}

QString blockText(const mcp::ResultBlock &block)
{
    using enum mcp::ResultBlock::Kind;
    switch (block.kind) {
    case Text:
        return isTerminal(Stream::Out) && block.data.size() > 0 ? indentedJson(block.data)
                                                                : block.source["text"].toString();
    case Image:
    case Audio:
    case Blob:
        return QString("[%1, %2]")
            .arg(block.mimeType.isEmpty() ? Tr::tr("binary data") : block.mimeType, shownSize(byteCountOf(block)));
    case Link:
        return Tr::tr("[link: %1] %2").arg(block.uri, block.source["name"].toString());
    case Other:
        break;
    }
    return indentedJson(block.source);
}

} // namespace

QString contentText(const json::Value &content)
{
    QStringList texts;
    for (const json::Value &item : content.isArray() ? content.items() : std::span(&content, 1)) {
        const mcp::ResultBlock block = mcp::readContent(item);
        if (item["type"].is("resource"))
            texts += u'[' + block.uri + u']';
        texts += blockText(block);
    }
    return texts.join(u'\n');
}

QString resourceText(const json::Value &contents)
{
    QStringList texts;
    for (const json::Value &item : contents.items())
        texts += blockText(mcp::readResourceContents(item));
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
    // The Python SDKs put a value that is no object under "result".
    const json::Value &bare =
        structured.size() == 1 && structured["result"].exists() ? structured["result"] : structured;
    const auto repeatsIt = [&](const json::Value &block) {
        const json::Value read = json::parse(block["text"].toUtf8()).value_or(json::Value());
        return json::equivalent(read, structured) || json::equivalent(read, bare) ||
               json::equivalent(block["text"], bare);
    };
    if (structured.exists() && std::ranges::none_of(content.items(), repeatsIt))
        printIndentedJson(structured);
}

Result<> saveContent(const json::Value &result, const QString &path)
{
    QByteArrayList texts;
    for (const mcp::ResultBlock &block : mcp::blocksOf(result)) {
        if (block.base64.exists())
            return bytesOf(block).and_then([&path](const QByteArray &bytes) { return writeFile(path, bytes); });
        if (block.kind == mcp::ResultBlock::Kind::Text)
            texts += block.text;
    }
    return writeFile(path, texts.join('\n'));
}

} // namespace mcpdesk::cli
