import { EVENTS_PATH, receiveEvent } from "#automation/slack";
import type { Services } from "#runtime";
import { type Http, readJson } from "#surfaces/http";

/** Slack's Events API. The signature is the whole credential. */
export function mountSlack(http: Http, services: Services): void {
  http.post(EVENTS_PATH, async (c) => {
    const request = {
      timestamp: c.req.header("x-slack-request-timestamp"),
      signature: c.req.header("x-slack-signature"),
      body: new Uint8Array(await c.req.arrayBuffer()),
    };
    return c.json(await receiveEvent(services, request, () => readJson(c)));
  });
}
