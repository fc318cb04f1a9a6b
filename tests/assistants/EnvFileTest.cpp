#include "app/assistants/import/EnvFile.h"

#include "app/store/References.h"
#include "tests/assistants/Imports.h"

#include <QRandomGenerator>

namespace mcpdesk::assistants {

class EnvFileTest : public QObject {
    Q_OBJECT

private slots:
    void readsAsDotenvDoes_data();
    void readsAsDotenvDoes();
    void warnsWithoutShowingAValue();
    void givesTheServerEachValueAsWritten();
};

/// The expected values are those of dotenv 18.0.10.
void EnvFileTest::readsAsDotenvDoes_data()
{
    QTest::addColumn<QByteArray>("content");
    QTest::addColumn<QString>("expected");
    const auto row = [](const char *name, const QByteArray &content, const QString &expected) {
        QTest::newRow(name) << content << expected;
    };
    row("plain", "A=1\n  B = x y  \nC=\n\n# D=4", "A=<1> B=<x y> C=<>");
    row("export", "export A=1\nexport=2\nexport B", "A=<1> export=<2>");
    row("colon", "A: 1\nB:2", "A=<1>");
    row("comments", "A=x # why\nB=x#y\nC='x#y' # why\nD=#", "A=<x> B=<x> C=<x#y> D=<>");
    row("escapes",
        R"(A="1\n2\r\t")"
        "\nB='1\\n2'\nC=1\\n2",
        "A=<1\n2\r\\t> B=<1\\n2> C=<1\\n2>");
    row("inner quotes",
        R"(A="made\"up")"
        "\nB={\"a\": 1}\nC=`'\"`\nD=\"x\" y",
        "A=<made\\\"up> B=<{\"a\": 1}> C=<'\"> D=<\"x\" y>");
    row("several lines", "A=\"1\r\nB=2\r\n\"\r\nC=3\rD=4", "A=<1\nB=2\n> C=<3> D=<4>");
    row("open quote", "A=\"1\nB=2", "A=<\"1> B=<2>");
    row("references", "A=db\nB=${A}/$A", "A=<db> B=<${A}/$A>");
    row("byte-order mark", "\xEF\xBB\xBFZ=1", "Z=<1>");
    row("Windows-1252 in a comment", "# f\xFCr\nA=1", "A=<1>");
}

void EnvFileTest::readsAsDotenvDoes()
{
    QFETCH(QByteArray, content);
    QStringList pairs;
    for (const auto &[name, value] : parseEnvFile(content).variables)
        pairs += name + "=<" + value + '>';
    QTEST(pairs.join(' '), "expected");
}

void EnvFileTest::warnsWithoutShowingAValue()
{
    const EnvFile file = parseEnvFile("A=hid#den\nB=${hidden}\n\nhidden\nC=hidd\xE9n\nD='${x}'\n");
    QCOMPARE(file.warnings,
             (QStringList{"These lines set nothing: 4.",
                          "These are left out, since their values are not valid UTF-8: C. Save it as UTF-8.",
                          "These values end at a #, since they are not in quotes: A.",
                          "These values keep their ${…} as text, since dotenv fills nothing in: B."}));
    VERIFY_CONTAINS(parseEnvFile(QByteArray("A=1\nB\0=\0002\0", 10)).warnings.join(' '), "UTF-16, and set nothing: 2");
}

void EnvFileTest::givesTheServerEachValueAsWritten()
{
    const QStringList pieces{"a",       "é",     " ", "#",    "=",       "\n", "$",
                             "${HOME}", "${X:-", "}", "${$}", "export ", "😀", "\t"};
    QRandomGenerator random(12);
    const auto any = [&random](const QStringList &choices) { return choices.at(random.bounded(choices.size())); };
    for (int round = 0; round < 200; ++round) {
        QString content;
        QStringList values;
        for (int number = 0; number < 4; ++number) {
            QString value;
            for (int count = random.bounded(6); count > 0; --count)
                value += any(pieces);
            values += value;
            const QString quote = any({"'", "\"", "`"});
            if (quote == u"\"" && random.bounded(2) == 0)
                value.replace("\n", "\\n");
            content += any({"", "export ", "# note\n", "\n  "}) + 'V' + QString::number(number) +
                       any({"=", " = ", ": "}) + quote + value + quote + any({"\n", " # note\n"});
        }
        const auto read = [bytes = content.replace("\n", any({"\n", "\r\n"})).toUtf8()](const QString &) {
            return bytes;
        };
        const FoundSettings found = readSettings(R"({"command":"x","envFile":"/.env"})", "a.json", read).value();
        const Result<store::Server> ready = store::expandReferences(found.servers.first().server);
        VERIFY_OK(ready);
        QStringList given;
        for (const store::Setting &variable : ready->environment)
            given += variable.value;
        QCOMPARE(given, values);
    }
}

MCPDESK_TEST(EnvFileTest)

} // namespace mcpdesk::assistants

#include "EnvFileTest.moc"
