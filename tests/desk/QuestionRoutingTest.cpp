#include "tests/desk/Visit.h"
#include "tests/harness/ServerProcess.h"

using namespace mcpdesk;

/// A server's question goes to the call that caused it.
class QuestionRoutingTest : public QObject {
    Q_OBJECT

private slots:
    void callsUnderWayTogetherAnswerTheirOwn();
    void aSharedStreamLeavesDoubtToTheSession();
};

namespace {

/// Makes the same call twice at once, with handlers that answer "first" and "second", and yields their results.
QStringList resultsOfTwo(test::Visit &visit, desk::CallRequest request)
{
    QStringList results{QString(), QString()};
    QObject calls;
    for (const int index : {0, 1}) {
        request.onQuestion = [name = index == 0 ? "first" : "second"](mcp::InputRequest *question) {
            if (question->kind() == mcp::InputRequest::Kind::Sampling)
                question->answerSampling(name);
            else
                question->accept(json::Value::object({{"name", name}}));
        };
        QObject::connect(
            new desk::Call(visit.session, request, &calls), &desk::Call::finished, &calls,
            [&results, index](const desk::CallReport &report) { results[index] = json::print(report.reply.result); });
    }
    std::ignore = QTest::qWaitFor([&] { return !results.contains(QString()); }, test::patienceMs);
    return results;
}

desk::CallRequest samplingRequest(test::Visit &visit)
{
    return visit.request("trigger-sampling-request", R"({"prompt":"A poem"})");
}

} // namespace

void QuestionRoutingTest::callsUnderWayTogetherAnswerTheirOwn()
{
    const auto legacy = test::ServerProcess::node("tests/interop/everything-http.mjs", {"TRANSPORT=streamableHttp"});
    test::Visit older({.url = legacy.url(), .caution = store::Server::Caution::None});
    const auto modern = test::ServerProcess::node("tests/interop/modern-mcp.mjs");
    test::Visit newer({.url = modern.url(), .caution = store::Server::Caution::None});
    older.answerEverything();
    newer.answerEverything();
    for (const QStringList &results :
         {resultsOfTwo(older, samplingRequest(older)), resultsOfTwo(newer, newer.request("interview")),
          resultsOfTwo(newer, newer.request("research", R"({"endless":false})"))}) {
        VERIFY_CONTAINS(results.at(0), "first");
        VERIFY_CONTAINS(results.at(1), "second");
    }
}

void QuestionRoutingTest::aSharedStreamLeavesDoubtToTheSession()
{
    test::Visit visit(test::nodeServer("tests/node_modules/@modelcontextprotocol/server-everything/dist/index.js", {}));
    desk::CallRequest own = samplingRequest(visit);
    own.onQuestion = [](mcp::InputRequest *question) { question->answerSampling("Violets"); };
    visit.answerEverything();
    VERIFY_CONTAINS(visit.run(own).reply.raw, "Violets");

    desk::Call other(visit.session, visit.request("trigger-long-running-operation", R"({"duration":60,"steps":600})"),
                     nullptr);
    bool isUnderWay = false;
    connect(&other, &desk::Call::progressed, &other, [&isUnderWay] { isUnderWay = true; });
    QTRY_VERIFY_WITH_TIMEOUT(isUnderWay, test::patienceMs);
    VERIFY_CONTAINS(visit.run(own).reply.raw, "Roses");
}

MCPDESK_TEST(QuestionRoutingTest)
#include "QuestionRoutingTest.moc"
