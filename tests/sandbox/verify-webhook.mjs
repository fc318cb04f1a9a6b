// Exits with 0 if the Standard Webhooks library accepts a delivery: SECRET HEADERS_JSON BODY.
import { Webhook } from 'standardwebhooks';

const [secret, headers, body] = process.argv.slice(2);
new Webhook(secret).verify(body, JSON.parse(headers));
