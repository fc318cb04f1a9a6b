#include "tests/harness/Paths.h"
#include "tests/harness/widgets/Driving.h"
#include "tests/ui/forms/FormUser.h"
#include "ui/forms/FieldView.h"

#include <QComboBox>
#include <QProcess>
#include <QScrollArea>
#include <QTemporaryDir>

using namespace mcpdesk;

/// Every tool of real servers, and what real converters write, gets proper fields.
class RealSchemasTest : public QObject {
    Q_OBJECT

private slots:
    void server_data();
    void server();
    void zod();
    void pydanticAndOpenApi();

private:
    static void verifyTools(const QString &source, const json::Value &tools);
    static void openEverything(test::FormUser &user);
    /// The paths of the properties and items that `schema` declares in place.
    static QStringList declaredPaths(const json::Value &schema, const json::Path &path);
};

QStringList RealSchemasTest::declaredPaths(const json::Value &schema, const json::Path &path)
{
    QStringList paths;
    for (const json::Member &property : schema["properties"].members()) {
        const json::Path below = path + json::Path{property.name()};
        paths << json::toString(below) << declaredPaths(property.value, below);
    }
    if (const json::Path first = path + json::Path{qsizetype{0}}; schema["items"].isObject())
        paths << json::toString(first) << declaredPaths(schema["items"], first);
    return paths;
}

void RealSchemasTest::openEverything(test::FormUser &user)
{
    for (int depth = 0; depth < 4; ++depth) {
        QList<json::Path> paths;
        for (const ui::FieldView *view : user.form.findChildren<ui::FieldView *>())
            paths += view->place().path;
        for (const json::Path &path : std::as_const(paths)) {
            const QString name = json::toString(path);
            if (auto *picker = user.find<QComboBox>(name + "/variant"))
                user.choose(name + "/variant", picker->itemText(picker->count() - 1));
            user.form.focusField(path + json::Path{"any field"});
            user.settle();
            if (user.find<QAbstractButton>(name + "/add") && !json::find(user.form.value(), path).exists())
                user.click(name + "/add");
        }
    }
}

void RealSchemasTest::verifyTools(const QString &source, const json::Value &tools)
{
    QVERIFY(tools.size() > 0);
    for (const json::Value &tool : tools.items()) {
        const QString name = source + "-" + tool["name"].toString();
        test::FormUser user(tool["inputSchema"]);
        user.form.resize(user.form.width(), 2400);
        openEverything(user);
        for (const QString &path : declaredPaths(tool["inputSchema"], {}))
            QVERIFY2(user.find(path + "/menu"), qPrintable(name + ": " + path));
        for (const ui::FieldView *view : user.form.findChildren<ui::FieldView *>())
            QVERIFY2(view->editorKind() != ui::EditorKind::Json,
                     qPrintable(name + ": " + json::toString(view->place().path)));
        QVERIFY(user.form.schema().validate(user.form.value()).unchecked.empty());

        const QWidget *content = user.form.findChild<QScrollArea *>()->widget();
        QVERIFY2(content->width() <= user.form.width(), qPrintable(name));
        const int height = std::max(content->sizeHint().height(), content->heightForWidth(content->width()));
        user.form.resize(user.form.width(), height + ui::space::l);
        test::driving::snapshot(user.form, name);
    }
}

void RealSchemasTest::server_data()
{
    QTest::addColumn<QString>("name");
    for (const char *name : {"everything", "filesystem", "memory"})
        QTest::newRow(name) << name;
}

void RealSchemasTest::server()
{
    QFETCH(QString, name);
    const QTemporaryDir folder;
    QProcess server;
    server.start(test::npmProgramPath("node"),
                 {test::npmProgramPath("mcp-server-" + name), name == u"filesystem" ? folder.path() : "stdio"});
    const auto resultOf = [&server](int id, const QByteArray &request) {
        server.write(R"({"jsonrpc":"2.0","id":)" + QByteArray::number(id) + ',' + request + "}\n");
        while (server.canReadLine() || server.waitForReadyRead(test::patienceMs)) {
            if (const json::Value reply = server.canReadLine() ? test::parsed(server.readLine()) : json::Value();
                reply["id"] == id)
                return reply["result"];
        }
        return json::Value();
    };
    resultOf(
        1, R"("method":"initialize","params":{"protocolVersion":"2025-06-18","clientInfo":{"name":"t","version":"1"},)"
           R"("capabilities":{"sampling":{},"elicitation":{}}})");
    server.write(R"({"jsonrpc":"2.0","method":"notifications/initialized"})"
                 "\n");
    resultOf(2, R"("method":"ping")");
    const json::Value tools = resultOf(3, R"("method":"tools/list")")["tools"];
    server.kill();
    server.waitForFinished(test::patienceMs);
    qInfo("%lld tools", qint64{tools.size()});
    verifyTools(name, tools);
}

void RealSchemasTest::zod()
{
    QProcess node;
    node.start(test::npmProgramPath("node"), {test::sourcePath("tests/ui/forms/zod-tools.mjs")});
    QVERIFY(node.waitForFinished(test::patienceMs));
    verifyTools("zod", test::parsed(node.readAllStandardOutput()));
}

void RealSchemasTest::pydanticAndOpenApi()
{
    verifyTools("converted", json::parseFile(test::sourcePath("tests/cases/converted-schemas.json")).value());
}

MCPDESK_TEST(RealSchemasTest)
#include "RealSchemasTest.moc"
