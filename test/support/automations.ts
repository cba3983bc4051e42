import { SECOND } from "#kernel";
import { startAssistant } from "./model.ts";
import { until } from "./resources.ts";

/** An action's arguments, for any of the tools that make an automation. */
export const does = (action_type, action_config = {}) => ({ name: "watcher", action_type, action_config });

/** Calls a webhook as an outside system does. Gives the answer's HTTP `code` beside its fields. */
export async function deliver({ details }, payload, headers = {}) {
  const body = typeof payload === "string" ? payload : JSON.stringify(payload);
  const response = await fetch(details.url, {
    method: "POST",
    headers: { "content-type": "application/json", ...headers },
    body,
  });
  return { code: response.status, ...(await response.json()) };
}

/** A bus with every toolset and a scripted model, with short ways to follow an automation. */
export async function startAutomations(options) {
  const bus = await startAssistant(options);
  /** Oldest first. */
  const logOf = async ({ id }, client = bus.codex) =>
    (await client.over(client.cookie ? "browser" : "rest").call("list_firings", { id, limit: 100 })).firings.reverse();
  return Object.assign(bus, {
    logOf,
    /** Runs all that is due, a listeners' rest included. */
    async settle() {
      await bus.advance(0);
      await bus.advance(SECOND);
    },
    /** Resolves to the whole firing once it has ended. */
    ended: ({ id }, client = bus.codex) =>
      until(async () => {
        const firing = await client.call("get_firing", { id });
        return firing.ended_at !== null && firing;
      }),
    todoTitles: async (client = bus.codex) =>
      (await client.call("list_todos", { limit: 100 })).todos.map(({ title }) => title).sort(),
  });
}
