#pragma once

#include "app/cli/Output.h"
#include "app/cli/ServerOptions.h"
#include "app/desk/Desk.h"

namespace mcpdesk::desk {
class Sessions;
}

namespace mcpdesk::cli {

class SessionConsole;

enum class Exit {
    Done = 0,
    Failed = 1, ///< The tool reported an error, or a check failed.
    Usage = 2,
    Refused = 3,
    SignIn = 4,
    Unreachable = 5,
    Unknown = 6,       ///< A write's outcome; this outranks the others.
    Interrupted = 130, ///< As a shell reports Ctrl+C.
};

/// Exit::Unknown is for the caller to choose, since only it knows whether it sent a write.
Exit exitFor(const Error &error);

/// One command, for one run of the program. It is the context of its own asynchronous work, which must end in
/// finish() or failWith().
class Command : public QObject {
public:
    Command();
    ~Command() override;

    /// Declares --json, then the command's own options.
    void declareAll(Options &options);
    /// Runs the event loop until the command has finished, and yields the exit code.
    int execute();

    /// Opened on first use.
    desk::Desk &desk();
    bool wantsJson() const { return m_json; }

    /// Closes the sessions, saves what is pending, and ends the program. The first call counts.
    void finish(Exit exit = Exit::Done);
    /// Prints the one or the other, as --json says, and finishes.
    void finishWith(const Text &text, const json::Value &asJson);
    /// The same for a table, in whose place `ifEmpty` may go to stderr.
    void finishWithList(const json::Value &asJson, const QStringList &header, const QList<Texts> &rows,
                        const QString &ifEmpty);
    /// Prints the error, with the command that is its remedy, and finishes.
    void failWith(const Error &error);
    void failWith(const tl::unexpected<Error> &failure) { failWith(failure.value()); }
    /// Like failWith(), but goes on.
    void report(Error error);

    /// A callback that hands the value to `next`, or fails the command.
    template <class T = void, class Next> Callback<T> then(Next next)
    {
        return [this, next = std::move(next)](Result<T> result) mutable {
            if (m_exit)
                return;
            if (!result)
                failWith(result.error());
            else if constexpr (std::is_void_v<T>)
                next();
            else
                next(std::move(*result));
        };
    }

    /// Hands `next` a session that is not yet open, and whose sign-in, questions and log use the terminal. It gets
    /// an imported server approved first. The session lasts as long as the command.
    void withSession(const QString &server, const ServerOptions &options, std::function<void(desk::Session &)> next);
    /// The same, for a server that has the options applied already, and with other session options.
    void withSession(const store::Server &server, const ServerOptions &options, desk::SessionOptions sessionOptions,
                     std::function<void(desk::Session &)> next);

    /// From now on Ctrl+C calls `handler`, which must see to finish(), and so does a closed stdout. Without one the
    /// command finishes at once: Exit::Interrupted, or Exit::Done for the closed pipe.
    void onInterrupt(std::function<void()> handler);

protected:
    virtual void declare(Options &) {}
    virtual void run() = 0;

private:
    void interrupt(Exit exit);
    void catchInterruptsOnce();
    void endSessions();

    bool m_json = false;
    bool m_catchesInterrupts = false;
    std::optional<Exit> m_exit;
    std::function<void()> m_onInterrupt;
    std::unique_ptr<desk::Desk> m_desk;
    desk::Sessions *m_sessions = nullptr;
    QList<SessionConsole *> m_consoles;
};

/// A command whose first argument is SERVER, and which takes the connection and sign-in flags.
class ServerCommand : public Command {
protected:
    /// What follows SERVER.
    virtual void declareOwn(Options &) {}
    /// Runs before anything is started or contacted: the place to read files and standard input.
    virtual Result<> prepare() { return {}; }
    virtual void adjust(desk::SessionOptions &) {}
    virtual void runOn(desk::Session &session) = 0;

    const ServerOptions &serverOptions() const { return m_options; }

private:
    void declare(Options &options) final;
    void run() final;

    QString m_server;
    ServerOptions m_options;
};

struct CommandInfo {
    QString name;    ///< "tools", or "servers add". A group's "list" also runs for the group's name alone.
    QString summary; ///< A few words, without a full stop.
    QString example; ///< What follows "mcpdesk-cli "; one to a line.
    std::unique_ptr<Command> (*make)();
};

template <class Kind> std::unique_ptr<Command> makeCommand()
{
    return std::make_unique<Kind>();
}

/// The server of that name or address, as stored calls know it; nothing where `server` is empty or unknown.
std::optional<store::Target> targetNamed(desk::Desk &desk, const QString &server);
/// The line that signs in to `server` as its account, quoted for a shell.
QString loginCommand(const store::Server &server, const QStringList &options = {});

} // namespace mcpdesk::cli
