#include "ui/shell/PracticeServers.h"

#include "app/desk/Desk.h"
#include "app/desk/Session.h"
#include "ui/shell/WindowState.h"

#include <QProcess>
#include <QStandardPaths>

namespace mcpdesk::ui {
namespace {

QString sandboxProgram()
{
    const QString name = "mcpdesk-sandbox";
    const QString beside = QStandardPaths::findExecutable(name, {QCoreApplication::applicationDirPath()});
    return beside.isEmpty() ? name : beside;
}

} // namespace

PracticeServers::PracticeServers(desk::Desk &desk, WindowState &state)
    : m_desk(desk),
      m_state(state),
      m_children{
          {{"paperclip", {.name = Tr::tr("Paperclip practice")}}, {"deputise", {.name = Tr::tr("Deputise practice")}}}}
{
}

PracticeServers::~PracticeServers()
{
    for (QProcess *process : findChildren<QProcess *>()) {
        process->disconnect();
        process->kill();
        process->waitForFinished();
    }
}

void PracticeServers::start(QObject *context, Callback<QList<store::Server>> done)
{
    startFrom(0, context, std::move(done));
}

void PracticeServers::startFrom(qsizetype index, QObject *context, Callback<QList<store::Server>> done)
{
    if (index == std::ssize(m_children))
        return done(QList{m_children[0].server, m_children[1].server});
    Child &child = m_children.at(index);
    const Callback<> next = [=, this](const Result<> &started) {
        if (started)
            startFrom(index + 1, context, done);
        else
            done(fail(started.error()));
    };
    if (child.process && child.process->state() != QProcess::NotRunning)
        return next({});
    launch(child, static_cast<int>(m_state["port/" + child.service].toInteger().value_or(0)), context, next);
}

void PracticeServers::launch(Child &child, int port, QObject *context, Callback<> done)
{
    auto *process = child.process = new QProcess(this);
    const auto failed = [=, this, &child] {
        process->disconnect(context);
        process->deleteLater();
        child.process = nullptr;
        if (port != 0)
            return launch(child, 0, context, done);
        const QString said = QString::fromUtf8(process->readAllStandardError()).trimmed();
        done(fail(Error::Kind::Transport, Step::Launch,
                  Tr::tr("The practice server did not start: %1").arg(said.isEmpty() ? process->errorString() : said),
                  Tr::tr("Check that mcpdesk-sandbox is installed beside mcpdesk.")));
    };
    connect(process, &QProcess::errorOccurred, context, failed);
    connect(process, &QProcess::finished, context, failed);
    connect(process, &QProcess::readyReadStandardOutput, context, [=, this, &child] {
        if (!process->canReadLine())
            return;
        process->disconnect(context);
        child.server.url = QUrl::fromEncoded(process->readLine().trimmed());
        m_state.set("port/" + child.service, child.server.url.port());
        forget(child.server, context, [done] { done({}); });
    });
    process->start(sandboxProgram(), {child.service, "--port", QString::number(port), "--exit-with-stdin"});
}

void PracticeServers::forgetSignIns(QObject *context, std::function<void()> done)
{
    forget(m_children[0].server, context, [=, this] { forget(m_children[1].server, context, done); });
}

void PracticeServers::forget(const store::Server &server, QObject *context, std::function<void()> done)
{
    if (server.url.isEmpty())
        return done();
    const QList<auth::Grant> grants = m_desk.grants().list();
    if (const auto held = std::ranges::find(grants, server.url, &auth::Grant::url); held != grants.end()) {
        return m_desk.grants().forget(held->id, context, [=, this](const Result<> &forgotten) {
            if (forgotten)
                forget(server, context, done);
            else
                done();
        });
    }
    auto *authenticator = new auth::Authenticator(server, m_desk.grants(), this);
    authenticator->forgetRegistration(context, [authenticator, done](const Result<> & /*forgotten*/) {
        authenticator->deleteLater();
        done();
    });
}

} // namespace mcpdesk::ui
