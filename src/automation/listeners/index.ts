import { creation, defineTrigger, describeMatch } from "#automation/automations";
import { DIRECT_CAUSE, notFound } from "#kernel";
import { defineFeature } from "#runtime";
import { type Kind, titlesOver } from "#workspace/items";
import { dispatchEvents, startFollowing } from "./dispatching.ts";
import { latestHeard, listEvents } from "./events.ts";
import { LISTENER, LISTENER_FIELDS, Listening } from "./matching.ts";
import { occasionOf } from "./occasions.ts";

export const listenerTrigger = (kinds: readonly Kind[]) =>
  defineTrigger({
    type: LISTENER,
    config: Listening,
    async arm(change, { event_type, match }) {
      await startFollowing(change);
      return { key: event_type, summary: `On ${event_type === "*" ? "any event" : event_type}${describeMatch(match)}` };
    },
    async sample(session, automation, payload) {
      if (payload) return { about: "A made-up event", payload, cause: DIRECT_CAUSE };
      const [event] = (await latestHeard(session, JSON.parse(automation.trigger_config), 1)).events;
      if (event) return occasionOf(session, kinds, event);
      throw notFound("No recent event matches this listener. Cause one, or give a payload to try it with.");
    },
  });

export const listeners = (kinds: readonly Kind[]) =>
  defineFeature({
    operations: [
      creation(listenerTrigger(kinds), {
        name: "create_listener",
        summary:
          "Do something whenever an event happens that you may see. It acts with your rights. A chain of automations stops at depth 10.",
        http: "POST /listeners",
        fields: LISTENER_FIELDS,
      }),
      listEvents(titlesOver(kinds)),
    ],
    jobs: [dispatchEvents(kinds)],
  });
