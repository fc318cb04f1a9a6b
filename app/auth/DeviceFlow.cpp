#include "app/auth/DeviceFlow.h"

#include "app/auth/GuardedHttp.h"
#include "app/auth/Parameters.h"
#include "app/secrets/Redactor.h"

#include <QTimer>
#include <algorithm>

namespace mcpdesk::auth {
namespace {

constexpr std::chrono::seconds slowDownStep{5};

Answer<DeviceCode> readDeviceCode(const json::Value &document)
{
    const auto seconds = [&document](const char *name, qint64 usual) {
        return std::clamp<qint64>(document[name].toInteger().value_or(usual), 1, 3600);
    };
    // Google keeps the name from a draft of RFC 8628.
    const QString page = firstText(document, {"verification_uri_complete", "verification_uri", "verification_url"});
    DeviceCode device{.code = document["device_code"].toString(),
                      .prompt = {.url = QUrl(page),
                                 .userCode = document["user_code"].toString(),
                                 .expires = QDateTime::currentDateTimeUtc().addSecs(seconds("expires_in", 600))},
                      .interval = std::chrono::seconds(seconds("interval", 5))};
    if (device.code.isEmpty() || device.prompt.url.isEmpty())
        return tl::unexpected(refusalOf(Step::Authorization, Tr::tr("its reply has no device code or page"), {}));
    return device;
}

} // namespace

void requestDeviceCode(GuardedHttp &http, Binding &binding, const ServerMetadata &server, const QStringList &scopes,
                       QObject *context, Answered<DeviceCode> done)
{
    const Form form = withParameters({{"scope", scopes.join(u' ')}, {"resource", binding.resource}},
                                     http.server().oauth.authorizationParameters);
    postWithAnyProof(http, binding, {server.deviceEndpoint, Step::Authorization, form}, context,
                     [&http, done = std::move(done)](const Result<net::Response> &reply) {
                         const Answer<DeviceCode> device =
                             documentOf(Step::Authorization, reply).and_then(readDeviceCode);
                         if (device)
                             http.redactor().rememberInSeries("codes", device->code.toUtf8());
                         done(device);
                     });
}

void awaitDeviceTokens(GuardedHttp &http, const Binding &binding, DeviceCode device, QObject *context,
                       Answered<Tokens> done)
{
    const auto take = [=, &http](const Answer<Tokens> &tokens) mutable {
        const bool pending = !tokens && tokens.error().code == u"authorization_pending";
        const bool backOff =
            !tokens && (tokens.error().code == u"slow_down" || tokens.error().httpStatus == 429 ||
                        tokens.error().kind == Error::Kind::Timeout || tokens.error().kind == Error::Kind::Transport);
        if (backOff)
            device.interval += slowDownStep;
        if (!pending && !backOff)
            done(tokens);
        else if (QDateTime::currentDateTimeUtc() < device.prompt.expires)
            awaitDeviceTokens(http, binding, device, context, done);
        else
            done(tl::unexpected(refusalOf(Step::Authorization, "expired_token", {})));
    };
    QTimer::singleShot(device.interval, Qt::PreciseTimer, context, [=, &http] {
        requestTokens(http, binding, {{"grant_type", deviceGrantType}, {"device_code", device.code}}, context, take);
    });
}

} // namespace mcpdesk::auth
