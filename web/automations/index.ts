import { CalendarClock, Radio, Waypoints, Webhook } from "lucide-react";
import { lazy } from "react";
import { type Feature, page, type Telling } from "../feature.ts";
import { readJson, readMatch } from "./reading.ts";

const to = "/automations";

const linked =
  (says: string): Telling =>
  ({ subject }) => ({ says, to: `${to}/${subject}` });

export const automations: Feature = {
  pages: [
    page(to, () => import("./automations-page.tsx")),
    page("/automations/events", () => import("./events-page.tsx")),
    page("/automations/new", () => import("./kinds-page.tsx")),
    page("/automations/new/$type", () => import("./new-page.tsx")),
    page("/automations/$id", () => import("./automation-page.tsx")),
    page("/automations/$id/edit", () => import("./edit-page.tsx")),
  ],
  navigation: [
    {
      label: "Automations",
      to,
      icon: Waypoints,
      keywords: ["schedules", "cron", "webhooks", "listeners"],
      inWorkspace: true,
    },
  ],
  commands: [lazy(() => import("./tab-commands.tsx"))],
  reviews: { automation_paused: { label: "Automation", icon: Waypoints, to: ({ subject }) => `${to}/${subject}` } },
  activity: {
    "automation.created": linked("added an automation"),
    "automation.updated": linked("changed an automation"),
    "automation.paused": linked("had an automation paused"),
    "automation.deleted": () => ({ says: "deleted an automation" }),
    "firing.ended": ({ data: { automation_id, status } }) => ({
      says:
        { ok: "ran an automation", error: "ran an automation, which failed" }[String(status)] ??
        "did not run an automation",
      to: `${to}/${automation_id}`,
    }),
  },
  triggers: [
    {
      type: "listener",
      label: "Listener",
      about: "When something happens here, such as a to-do being completed or a file joining a collection.",
      icon: Radio,
      Fields: lazy(() => import("./triggers/listener-fields.tsx")),
      read: ({ text }) => ({ event_type: text("event_type"), match: readMatch(text("match")) }),
    },
    {
      type: "schedule",
      label: "Schedule",
      about: "At an interval, or at set times such as nine on weekday mornings.",
      icon: CalendarClock,
      Fields: lazy(() => import("./triggers/schedule-fields.tsx")),
      read: ({ text }) => ({
        cron: text("cron"),
        interval_minutes: text("interval_minutes"),
        time_zone: text("time_zone"),
      }),
    },
    {
      type: "webhook",
      label: "Webhook",
      about: "When another system, such as GitHub or a script, posts to an address.",
      icon: Webhook,
      isOutside: true,
      Fields: lazy(() => import("./triggers/webhook-fields.tsx")),
      Details: lazy(() => import("./triggers/webhook-address.tsx")),
      read: ({ text, ticked }) => ({
        auth: text("auth"),
        secret: text("secret"),
        schema: readJson("The schema", text("schema")),
        match: readMatch(text("match")),
        respond: ticked("respond").length > 0,
      }),
    },
  ],
};
