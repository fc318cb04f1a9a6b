#pragma once

#include "app/net/HttpClient.h"
#include "app/net/Traffic.h"

namespace mcpdesk::ui {

/// A way to a practice server's controls that stays out of the user's traffic.
struct SandboxControls {
    explicit SandboxControls(secrets::Redactor &redactor)
        : traffic(redactor), http(traffic, {.proxy = net::Route::Proxy::None}, {})
    {
    }

    net::TrafficLog traffic;
    net::HttpClient http;
};

} // namespace mcpdesk::ui
