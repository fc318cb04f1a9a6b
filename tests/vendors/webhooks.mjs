// The Standard Webhooks library's opinion. For each case in the JSON array on stdin, it prints its own signature, and
// whether it accepts ours.
import { json } from 'node:stream/consumers';
import { Webhook } from 'standardwebhooks';

const opinions = (await json(process.stdin)).map(({ secret, id, timestamp, body, signature }) => {
  const webhook = new Webhook(secret);
  const own = webhook.sign(id, new Date(timestamp * 1000), body);
  try {
    const headers = { 'webhook-id': id, 'webhook-timestamp': String(timestamp), 'webhook-signature': signature };
    webhook.verify(body, headers, { jsonParse: false });
    return { signature: own, accepts: true };
  } catch {
    return { signature: own, accepts: false };
  }
});
console.log(JSON.stringify(opinions));
