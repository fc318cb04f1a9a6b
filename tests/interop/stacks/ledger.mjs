// What every stack offers to the stories beside its real work. It only watches, and changes no answer.
//
//   GET  /_stack/ledger  each POST to the authorization server: {url, authorization, request, status, reply}
//   POST /_stack/expire  lets the access tokens issued so far run out
//   POST /_stack/revoke  ends every grant, as the service's website would
//
// The first stdout line is the MCP URL. Consent is automatic, so `curl -sL -c jar -b jar URL` stands in for the browser.
// The tools are `echo`, which returns its text, and `add_note`, a write that returns how often it has run.
export const ledger = [];

// Wraps a fetch handler. `controls` maps the names under /_stack/ to functions, which get the handler's other arguments.
export function watched(handler, controls) {
  return async (request, ...rest) => {
    const { pathname } = new URL(request.url);
    if (pathname === '/_stack/ledger') return Response.json(ledger);
    if (pathname.startsWith('/_stack/')) {
      await controls[pathname.split('/')[2]](...rest);
      return new Response();
    }
    if (request.method !== 'POST' || pathname.includes('/mcp')) return handler(request, ...rest);
    const entry = { url: request.url, authorization: request.headers.get('authorization'), request: await request.clone().text() };
    const response = await handler(request, ...rest);
    ledger.push({ ...entry, status: response.status, reply: await response.clone().text() });
    return response;
  };
}
