"""FastMCP behind the Python SDK's own authorization server. See ledger.mjs."""

import socket

import uvicorn
from fastmcp import FastMCP
from fastmcp.server.auth.providers.in_memory import InMemoryOAuthProvider
from mcp.server.auth.settings import ClientRegistrationOptions, RevocationOptions
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

listener = socket.create_server(("127.0.0.1", 0))
origin = f"http://127.0.0.1:{listener.getsockname()[1]}"
provider = InMemoryOAuthProvider(
    base_url=origin,
    client_registration_options=ClientRegistrationOptions(enabled=True),
    revocation_options=RevocationOptions(enabled=True),
)
server = FastMCP("fastmcp", auth=provider)
notes = []
ledger = []


@server.tool(annotations={"readOnlyHint": True})
def echo(text: str) -> str:
    """Returns its text."""
    return text


@server.tool(annotations={"destructiveHint": False})
def add_note(text: str) -> str:
    """Adds a note, and returns its number."""
    notes.append(text)
    return f"note {len(notes)}"


@server.custom_route("/_stack/ledger", methods=["GET"])
async def show_ledger(_request):
    return JSONResponse(ledger)


@server.custom_route("/_stack/expire", methods=["POST"])
async def expire(_request):
    # This provider, which is meant for tests, ends the whole grant when it is shown
    # an access token past its time. So the tokens are dropped instead.
    provider.access_tokens.clear()
    return Response()


@server.custom_route("/_stack/revoke", methods=["POST"])
async def revoke(_request):
    for token in list(provider.refresh_tokens.values()):
        await provider.revoke_token(token)
    return Response()


@server.custom_route("/_stack/forget", methods=["POST"])
async def forget(_request):
    # What a restart does to this provider.
    for kept in (provider.clients, provider.access_tokens, provider.refresh_tokens):
        kept.clear()
    return Response()


def watched(app):
    async def watch(scope, receive, send):
        if scope.get("method") != "POST" or scope["path"].startswith(("/mcp", "/_")):
            return await app(scope, receive, send)
        request = Request(scope)
        entry = {
            "url": str(request.url),
            "authorization": request.headers.get("authorization"),
            "request": "",
            "reply": "",
        }
        ledger.append(entry)

        async def received():
            message = await receive()
            entry["request"] += message.get("body", b"").decode()
            return message

        async def sent(message):
            entry.setdefault("status", message.get("status"))
            entry["reply"] += message.get("body", b"").decode()
            await send(message)

        return await app(scope, received, sent)

    return watch


print(f"{origin}/mcp", flush=True)
config = uvicorn.Config(watched(server.http_app()), log_level="error")
uvicorn.Server(config).run(sockets=[listener])
