import { TOOLSETS } from "#kernel";
import { until } from "#test";
import { OTHERS_WORDS } from "../scene.ts";

export const options = { toolsets: [...TOOLSETS] };

const logs = { name: "a watcher", action_type: "log" };

async function listener({ codex }) {
  const { id } = await codex.call("create_listener", { ...logs, event_type: "todo.created" });
  return { id };
}

const sharedTodo = ({ claude }) => claude.call("create_todo", { title: OTHERS_WORDS, visibility: "workspace" });

/** A line of a listener's log that holds claude's words. */
async function firing(scene) {
  await sharedTodo(scene);
  return scene.codex.call("try_automation", await listener(scene));
}

async function failedFiring({ codex }) {
  const action = { action_type: "run_tool", action_config: { tool: "create_todo" } };
  const { id } = await codex.call("try_automation", await codex.call("create_webhook", { ...logs, ...action }));
  await until(async () => (await codex.call("get_firing", { id })).status === "error");
  return { id };
}

export const samples = {
  create_listener: { ...logs, event_type: "todo.*", match: { actor: "claude" } },
  create_schedule: { ...logs, cron: "0 9 1 1 *", time_zone: "Europe/Berlin" },
  create_webhook: { ...logs, auth: "github", schema: { required: ["ref"], properties: { ref: { type: "string" } } } },
  create_automation: { ...logs, trigger_type: "schedule", trigger_config: { interval_minutes: 60 } },
  preview_schedule: { cron: "0 9 L * *" },
  get_automation: listener,
  delete_automation: listener,
  update_automation: async (scene) => ({ ...(await listener(scene)), name: "a new name", enabled: false }),
  list_automations: (scene) => listener(scene).then(() => ({})),
  try_automation: (scene) => sharedTodo(scene).then(() => listener(scene)),
  list_firings: async (scene) => ({ id: (await firing(scene)).automation_id }),
  get_firing: async (scene) => ({ id: (await firing(scene)).id }),
  retry_firing: failedFiring,
  list_events: (scene) => sharedTodo(scene).then(() => ({ event_type: "todo.*" })),
};
