#include "tests/schema/FormCases.h"
#include "tests/ui/forms/FormUser.h"

using namespace mcpdesk;

class FormCasesTest : public QObject {
    Q_OBJECT

private slots:
    void passes_data();
    void passes();

private:
    std::vector<test::FormCase> m_cases = test::formCases();
};

void FormCasesTest::passes_data()
{
    test::addCaseRows(m_cases);
}

void FormCasesTest::passes()
{
    QFETCH(size_t, index);
    const test::FormCase &one = m_cases[index];
    test::FormUser user(one.schema);
    for (const test::FormCase::Typing &typing : one.typed) {
        if (typing.text.isNull())
            user.use(json::toString(typing.path), "Send null");
        else
            user.type(typing.path, typing.text.toString());
    }

    const json::Value typed = user.form.value();
    const schema::Report report = user.validate();
    QCOMPARE(test::refusedNames(report.problems), one.refuses);
    QCOMPARE(user.form.value(), one.sends.exists() ? one.sends : typed);
    for (const schema::Problem &problem : report.problems)
        QCOMPARE(user.label(json::toString(problem.path) + "/note"), problem.message);
}

MCPDESK_TEST(FormCasesTest)
#include "FormCasesTest.moc"
