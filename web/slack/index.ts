import { Hash } from "lucide-react";
import { lazy } from "react";
import type { Feature } from "../feature.ts";

export const slack: Feature = {
  adminPanels: [lazy(() => import("./slack-panel.tsx"))],
  triggers: [
    {
      type: "slack",
      label: "Slack channel",
      about: "When someone mentions the bot in a channel, or whenever it can help there.",
      icon: Hash,
      // The first is the default, and the only one that answers in the channel.
      actions: ["run_agent", "assign_task", "send_message", "run_tool", "add_to_collection", "log"],
      isOutside: true,
      isForAdmins: true,
      Fields: lazy(() => import("./binding-fields.tsx")),
      read: ({ text, ticked }) => ({
        channel_id: text("channel_id"),
        channel_name: text("channel_name"),
        mode: text("mode"),
        participation_prompt: text("participation_prompt") || undefined,
        gate_model: text("gate_model") || undefined,
        capture_messages: ticked("capture_messages").length > 0,
      }),
    },
  ],
  activity: {
    "slack.connected": () => ({ says: "connected Slack", to: "/settings" }),
    "slack.disconnected": () => ({ says: "disconnected Slack", to: "/settings" }),
    "slack.sent": () => ({ says: "sent a message in Slack" }),
    "slack.replied": ({ subject }) => ({ says: "answered in Slack", to: `/automations/${subject}` }),
  },
};
