#include "app/base/Waiters.h"
#include "app/store/UserEnvironment.h"

#include <QProcess>
#include <QTimer>
#include <QUuid>
#include <csignal>
#include <pwd.h>
#include <unistd.h>

namespace mcpdesk::store {
namespace {

struct ShellKnowledge {
    bool fromDesktop = false;
    bool settled = false;
    QProcessEnvironment variables;
    QString problem;
    Waiters<> waiters;
};

ShellKnowledge &shellKnowledge()
{
    static ShellKnowledge knowledge;
    return knowledge;
}

bool isAtTerminal()
{
    return ::isatty(STDIN_FILENO) != 0 || ::isatty(STDERR_FILENO) != 0;
}

QString usersShell()
{
    if (!qEnvironmentVariableIsEmpty("SHELL"))
        return qEnvironmentVariable("SHELL");
    const passwd *account = ::getpwuid(::getuid());
    return account ? QString::fromLocal8Bit(account->pw_shell) : QString("/bin/sh");
}

/// Runs a login shell and within it an interactive one, as a desktop and its terminal do. Each prints its variables
/// between two marks, so the first answer stands if the second shell hangs or becomes another program.
class ShellQuestion : public QProcess {
public:
    ShellQuestion() : QProcess(QCoreApplication::instance())
    {
        // The one line that the user's shell has to read means the same in fish and csh. The rest is for sh.
        const QString line = R"(/bin/sh -c 'eval "$MCPDESK_ASK"')";
        // This text is among the variables that are printed, so it must not hold the mark in one piece.
        const QString mark = "printf %s " + QString::fromLatin1(m_mark).insert(1, u' ');
        const QString print = mark + "; /usr/bin/env -0; " + mark;
        QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
        environment.insert("MCPDESK_ASK", R"(eval "$MCPDESK_ASK_PRINT"; export MCPDESK_ASK="$MCPDESK_ASK_PRINT"; )"
                                          R"(exec "$MCPDESK_ASK_SHELL" -i -c "$MCPDESK_ASK_LINE")");
        environment.insert("MCPDESK_ASK_PRINT", print);
        environment.insert("MCPDESK_ASK_SHELL", m_shell);
        environment.insert("MCPDESK_ASK_LINE", line);
        setProcessEnvironment(environment);
        setWorkingDirectory("/");
        setStandardInputFile(nullDevice());
        setStandardErrorFile(nullDevice());
        setChildProcessModifier([] { ::setsid(); });

        connect(this, &QProcess::readyReadStandardOutput, this, &ShellQuestion::takeOutput);
        const auto ended = [this] { settle(Tr::tr("Your shell, %1, ended before it gave its variables.")); };
        connect(this, &QProcess::finished, this, ended);
        connect(this, &QProcess::errorOccurred, this, ended);
        QTimer::singleShot(loginShellTimeout, this, [this] {
            settle(Tr::tr("Your shell, %1, did not give its variables in time; a start-up file may hang."));
            stop();
        });
        // csh takes -l only as its one option.
        start(m_shell, m_shell.endsWith(u"csh") ? QStringList{"-c", line} : QStringList{"-l", "-c", line});
    }

    ~ShellQuestion() override
    {
        disconnect();
        stop();
        waitForFinished();
    }

private:
    void takeOutput()
    {
        constexpr qsizetype mostKept = qsizetype{4} * 1024 * 1024;
        m_output += readAllStandardOutput();
        for (qsizetype mark = 0; (mark = m_output.indexOf(m_mark)) >= 0; m_output.remove(0, mark + m_mark.size())) {
            if (++m_marks % 2 == 0)
                takeVariables(m_output.first(mark));
        }
        m_output = m_output.right(m_marks % 2 == 0 ? m_mark.size() : mostKept);
        // A daemon that a start-up file has started may keep the output open.
        if (m_marks >= 4)
            settle({});
    }

    static void takeVariables(const QByteArray &printed)
    {
        static const QStringList ofTheQuestion{"_", "OLDPWD", "PWD", "SHLVL"};
        QProcessEnvironment variables;
        for (const QByteArray &entry : printed.split('\0')) {
            const QString name = QString::fromLocal8Bit(entry.left(std::max<qsizetype>(0, entry.indexOf('='))));
            if (!name.isEmpty() && !name.startsWith(u"MCPDESK_ASK") && !ofTheQuestion.contains(name))
                variables.insert(name, QString::fromLocal8Bit(entry.sliced(entry.indexOf('=') + 1)));
        }
        if (!shellKnowledge().settled)
            shellKnowledge().variables = variables;
    }

    void settle(const QString &problem)
    {
        ShellKnowledge &knowledge = shellKnowledge();
        if (std::exchange(knowledge.settled, true))
            return;
        knowledge.problem = problem.isEmpty() ? problem : problem.arg(m_shell);
        knowledge.waiters.resolve({});
    }

    void stop()
    {
        if (processId() > 0)
            ::kill(static_cast<pid_t>(-processId()), SIGKILL);
    }

    const QString m_shell = usersShell();
    const QByteArray m_mark = QUuid::createUuid().toByteArray(QUuid::Id128);
    QByteArray m_output;
    int m_marks = 0;
};

} // namespace

QProcessEnvironment userEnvironment()
{
    const ShellKnowledge &knowledge = shellKnowledge();
    const QProcessEnvironment ours = QProcessEnvironment::systemEnvironment();
    if (knowledge.variables.isEmpty())
        return ours;
    QProcessEnvironment merged = knowledge.fromDesktop ? ours : knowledge.variables;
    merged.insert(knowledge.fromDesktop ? knowledge.variables : ours);
    QStringList folders =
        (knowledge.variables.value("PATH") + u':' + ours.value("PATH")).split(u':', Qt::SkipEmptyParts);
    folders.removeDuplicates();
    merged.insert("PATH", folders.join(u':'));
    return merged;
}

void expectDesktopLaunch()
{
    // An assistant in a terminal passes its TERM on. A desktop has none, or that of the console.
    const QByteArray terminal = qgetenv("TERM");
    shellKnowledge().fromDesktop = !isAtTerminal() && (terminal.isEmpty() || terminal == "dumb" || terminal == "linux");
}

bool wasLaunchedFromDesktop()
{
    return shellKnowledge().fromDesktop;
}

void askLoginShell(QObject *context, std::function<void()> done)
{
    if (shellKnowledge().settled || isAtTerminal())
        done();
    else if (shellKnowledge().waiters.join(context, [done](const Result<> &) { done(); }))
        new ShellQuestion;
}

QString loginShellProblem()
{
    return shellKnowledge().problem;
}

} // namespace mcpdesk::store
