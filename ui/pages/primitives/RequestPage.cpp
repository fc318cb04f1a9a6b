#include "ui/pages/primitives/RequestPage.h"

#include "app/desk/Recorded.h"
#include "app/desk/Session.h"
#include "ui/forms/Form.h"
#include "ui/pages/primitives/ReplyPane.h"
#include "ui/pages/tools/ConfirmCall.h"
#include "ui/viewers/ResultView.h"
#include "ui/widgets/Banner.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layout.h"

#include <QComboBox>

namespace mcpdesk::ui {
namespace {

struct MethodSample {
    const char *method;
    const char *params;
};

constexpr std::array<MethodSample, 11> methodSamples{{
    {"tools/list", "{}"},
    {"tools/call", R"({"name":"","arguments":{}})"},
    {"resources/list", "{}"},
    {"resources/templates/list", "{}"},
    {"resources/read", R"({"uri":""})"},
    {"prompts/list", "{}"},
    {"prompts/get", R"({"name":"","arguments":{}})"},
    {"completion/complete", R"({"ref":{"type":"ref/prompt","name":""},"argument":{"name":"","value":""}})"},
    {"tasks/get", R"({"taskId":""})"},
    {"server/discover", "{}"},
    {"ping", "{}"},
}};

} // namespace

RequestPage::RequestPage(Shell &shell, desk::Session &session)
    : m_session(session),
      m_method(named(new QComboBox, Tr::tr("Method"))),
      m_params(named(new Form, Tr::tr("Parameters"))),
      m_banner(new Banner),
      m_send(primaryButton(Tr::tr("Send"), "send")),
      m_reply(new ReplyPane(shell))
{
    m_method->setEditable(true);
    m_method->setCompleter(nullptr);
    m_method->setInsertPolicy(QComboBox::NoInsert);
    m_method->setFont(ui::font(Font::Mono));
    m_method->lineEdit()->setAccessibleName(Tr::tr("Method name"));
    for (const MethodSample &sample : methodSamples)
        m_method->addItem(sample.method, QByteArray(sample.params));
    m_params->setContentsMargins(space::m, space::xs, 12, space::s);
    m_params->setValue(m_sample);
    m_params->setView(Form::View::Json);
    m_reply->reset("send", Tr::tr("No reply yet"),
                   Tr::tr("Send any method. A tool call is confirmed and recorded like any other."));

    const auto run = [this] { send(); };
    QLayout *top = column({row({new Label(Tr::tr("Method"), Font::Strong), {m_method, 1}}), m_banner,
                           new Label(Tr::tr("Parameters"), Font::Strong)});
    top->setContentsMargins(space::m, 12, 12, 0);
    QLayout *runBar = padded(row({onClick(m_send, this, run), runShortcut(this, run), Stretch{}}), space::m, space::s);
    setLayout(column({splitter(
        "request", Qt::Horizontal,
        {widgetOf(column({top, {m_params, 1}, divider(), runBar}, 0)), widgetOf(padded(column({m_reply}), 12))},
        {450, 600})}));

    connect(m_method, &QComboBox::activated, this, &RequestPage::offerSample);
    connect(m_reply, &ReplyPane::busyChanged, this, [this] { m_send->setEnabled(!m_reply->isBusy()); });
}

void RequestPage::setRequest(const QString &method, const json::Value &params)
{
    m_method->setEditText(method);
    m_params->setValue(params.exists() ? params : json::Value::object());
    m_banner->hide();
}

void RequestPage::offerSample()
{
    if (!m_params->readable() || m_params->value() != m_sample)
        return;
    m_sample = json::parse(m_method->currentData().toByteArray()).value();
    m_params->setValue(m_sample);
}

void RequestPage::send()
{
    const mcp::Request request{.method = m_method->currentText().trimmed(), .params = m_params->value()};
    setInvalid(m_method, request.method.isEmpty());
    if (m_reply->isBusy() || request.method.isEmpty())
        return;
    if (const Result<> ready = m_params->readable().and_then([&] { return desk::checkUnmasked(request.params); });
        !ready) {
        m_banner->showError(ready.error());
        return;
    }
    m_banner->hide();
    if (std::exchange(m_sentMethod, request.method) != request.method)
        m_reply->view().clear();
    m_sentParams = request.params;
    const auto sender = [this, request](QObject *context, Callback<mcp::Reply> done) {
        m_session.request(request, context, std::move(done), confirmOver(this));
    };
    disconnect(m_paging);
    if (mcp::isReadMethod(request.method)) {
        if (request.method.endsWith(u"/list"))
            m_paging = connect(&m_reply->view(), &ResultView::nextPageRequested, this, &RequestPage::turnPage);
        m_reply->read(sender);
    } else {
        m_reply->write(sender);
    }
}

void RequestPage::turnPage(const json::Value &cursor)
{
    json::Value params = m_sentParams;
    params.set("cursor", cursor);
    setRequest(m_sentMethod, params);
    send();
}

} // namespace mcpdesk::ui
