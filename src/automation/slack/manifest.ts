import type { Settings } from "#kernel";

export const EVENTS_PATH = "/slack/events";

export const manifestFor = ({ PUBLIC_URL }: Settings) => ({
  display_information: { name: "agent-bus", description: "Answers from your team's workspace." },
  features: { bot_user: { display_name: "agent-bus", always_online: true } },
  oauth_config: {
    scopes: {
      bot: [
        ...["app_mentions:read", "chat:write", "users:read"],
        ...["channels:read", "channels:history", "groups:read", "groups:history"],
      ],
    },
  },
  settings: {
    event_subscriptions: {
      request_url: PUBLIC_URL + EVENTS_PATH,
      bot_events: ["app_mention", "message.channels", "message.groups"],
    },
    socket_mode_enabled: false,
    token_rotation_enabled: false,
  },
});
