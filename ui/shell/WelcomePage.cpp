#include "ui/shell/WelcomePage.h"

#include "app/assistants/import/Snippet.h"
#include "ui/pages/diagnose/SupportPages.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Pages.h"
#include "ui/theme/Paint.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QPainter>

namespace mcpdesk::ui {
namespace {

/// A large button with an icon, a title and a line of explanation.
class Tile : public QPushButton {
public:
    Tile(QString iconName, const QString &title, const QString &text) : QPushButton(title), m_icon(std::move(iconName))
    {
        setAccessibleDescription(text);
        setFixedHeight(104);
        setCursor(Qt::PointingHandCursor);
        setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Fixed);
    }

protected:
    void paintEvent(QPaintEvent * /*event*/) override
    {
        QPainter painter(this);
        paintBox(painter, rect(), color(Color::Sunken),
                 color(hasFocus()     ? Color::Accent
                       : underMouse() ? Color::Disabled
                                      : Color::Border),
                 10);
        const QRect mark(space::m, space::m, controlHeight, controlHeight);
        paintBox(painter, mark, wash(Tone::Accent));
        paintIcon(painter, mark, m_icon, Color::Accent);
        paintText(painter, QRect(54, space::m, width() - 62, controlHeight), text(), Font::Strong);
        painter.setFont(ui::font(Font::Small));
        painter.setPen(color(Color::Muted));
        painter.drawText(rect().adjusted(space::m, 54, -space::m, 0), Qt::TextWordWrap, accessibleDescription());
    }

private:
    QString m_icon;
};

} // namespace

WelcomePage::WelcomePage(MainWindow &window)
    : m_window(window),
      m_address(named(dataField({}, Tr::tr("https://example.com/mcp  or  npx -y my-server")),
                      Tr::tr("Server URL or command"))),
      m_banner(new Banner)
{
    constexpr int tall = 36;
    m_address->setFixedHeight(tall);
    connect(m_address, &QLineEdit::returnPressed, this, &WelcomePage::connectTyped);
    QPushButton *open = onClick(primaryButton(Tr::tr("Connect")), this, &WelcomePage::connectTyped);
    open->setFixedHeight(tall);
    QPushButton *options = onClick(quietButton(Tr::tr("More options"), "settings"), this, [this] {
        m_window.editServer(parsePasted(m_address->text()).value_or(store::Server()));
    });
    connect(m_address, &QLineEdit::textChanged, this, [open, options](const QString &text) {
        const bool isSnippet = assistants::looksLikeSettings(text);
        open->setText(isSnippet ? Tr::tr("Import…") : Tr::tr("Connect"));
        options->setEnabled(!isSnippet);
    });

    auto *tiles =
        row({{onClick(new Tile("flask", Tr::tr("Try the sandbox"),
                               Tr::tr("Two practice servers on this machine, with sign-in, tools and faults to try.")),
                      &window, &MainWindow::openSandbox),
              1}},
            12);
    for (const Command &command : commands()) {
        if (command.id == u"import")
            tiles->addWidget(
                onClick(new Tile(
                            "download", Tr::tr("Import from an assistant"),
                            Tr::tr("Bring in the servers that Claude, Codex, Cursor, VS Code and others already use.")),
                        this, [this, command] { command.run(m_window); }),
                1);
    }
    auto *content =
        column({new IconLabel("mcpdesk", Color::Text, 44), Gap{space::s},
                new Label(Tr::tr("Connect to an MCP server"), Font::Title),
                (new Label(Tr::tr("Try its tools, find out why an assistant cannot connect, or see who has access."),
                           Font::Body, Color::Muted))
                    ->wrapped(),
                Gap{space::m}, row({{m_address, 1}, open}),
                row({{hint(Tr::tr("Paste a URL, a command, or the settings that a README shows.")), 1}, options}),
                m_banner, Gap{space::m}, tiles});
    setLayout(column({scrolling(
        widgetOf(padded(column({Stretch{}, centered(widgetOf(content), 560), Stretch{}, Gap{space::l}}), space::l)))}));
    setFocusProxy(m_address);
}

void WelcomePage::showRefused(const QString &address, const Error &error)
{
    m_address->setText(address);
    m_banner->showError(error);
}

void WelcomePage::connectTyped()
{
    if (const QString text = m_address->text(); assistants::looksLikeSettings(text)) {
        m_banner->hide();
        m_address->clear();
        return showPastedImport(m_window, text);
    }
    const Result<store::Server> server = parsePasted(m_address->text());
    if (!server) {
        m_banner->showError(server.error());
        return;
    }
    m_banner->hide();
    m_address->clear();
    m_window.openServer(*server);
}

} // namespace mcpdesk::ui
