#include "app/mcp/Skill.h"

#include "tests/harness/Test.h"

#include <QCryptographicHash>

using namespace mcpdesk;

class SkillTest : public QObject {
    Q_OBJECT

private slots:
    void checksSizeAndDigest();
    void comparesFrontmatterAsYaml();
};

namespace {

QString skillVerdict(const json::Value &entry, const QString &file, const QString &text)
{
    const Result<> verified =
        mcp::Skill{entry}.verify(file, json::Value::array({json::Value::object({{"text", text}})}));
    return verified ? "verified" : verified.error().cause;
}

} // namespace

void SkillTest::checksSizeAndDigest()
{
    const QByteArray digest = QCryptographicHash::hash("é", QCryptographicHash::Sha256).toHex();
    const json::Value entry =
        test::parsed(R"({"uri":"s:main","resources":[{"uri":"s:a","size":2,"digest":"sha256:)" + digest + R"("}]})");
    QCOMPARE(skillVerdict(entry, "s:a", "é"), "verified");
    VERIFY_CONTAINS(skillVerdict(entry, "s:a", "ab"), "digest");
    VERIFY_CONTAINS(skillVerdict(entry, "s:a", "abc"), "size");
    VERIFY_CONTAINS(skillVerdict(entry, "s:b", "é"), "manifest");
}

void SkillTest::comparesFrontmatterAsYaml()
{
    const json::Value entry = test::parsed(
        R"({"uri":"s:main","resources":"dynamic","frontmatter":{"name":"a b","more":{"n":1.5,"tags":["x",true,null]}}})");
    const QString text =
        "---\r\nmore: {n: 1.50, tags: ['x', True, ~]} # why\r\nname: >-\r\n  a\r\n  b\r\n---\r\nBody: [";
    QCOMPARE(skillVerdict(entry, "s:main", text), "verified");
    for (const auto &[from, to] : {std::pair("1.50", "'1.5'"),
                                   {"'x', ", ""},
                                   {"name:", "other: 1\nname:"},
                                   {"name:", "more:"},
                                   {"---", ""},
                                   {"]}", ""}})
        VERIFY_CONTAINS(skillVerdict(entry, "s:main", QString(text).replace(from, to)), "frontmatter");
}

MCPDESK_TEST(SkillTest)
#include "SkillTest.moc"
