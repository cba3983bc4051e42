import { realpathSync } from "node:fs";
import { parseArgs } from "node:util";
import { DAY, MINUTE, SECOND } from "../../kernel/clock.ts";
import { callBus } from "../bus.ts";
import { type Connection, findConnection, isOutranked } from "../connections.ts";
import { isEmpty } from "../news.ts";
import { NUDGE, STILL_WAITING } from "../wording.ts";
import { announcedUpTo, moveAnnounced } from "./announced.ts";
import { briefingFor, HOOK_PATIENCE } from "./briefing.ts";
import { type HookInput, isBorrowed, parseHookInput, workspaceOf } from "./input.ts";
import { waitAndWake } from "./waiter.ts";
import { openWindows, sweepWindows, Window } from "./windows.ts";

interface Call {
  connection: Connection;
  window: Window;
  input: HookInput;
  /** After how many seconds the client ends this hook. */
  timeout: number;
}

/** With this code, Claude Code starts a turn and shows the model our standard error. */
const REWAKE = 2;
/** A new Claude Code runs its hooks before it has listed our tools, and a turn without them spends the wake for nothing. */
const CONNECTING_MS = 3 * SECOND;

/** Whether the client itself may have only just started. */
const isLaunch = ({ source = "" }: HookInput) => ["startup", "resume", "fork"].includes(source);

async function start({ connection, window, input }: Call) {
  // Compaction happens in the middle of a turn as well as between two.
  if (input.source !== "compact") window.mark("idle");
  sweepWindows(connection.agent);
  const { text, warning } = await briefingFor(connection);
  if (connection.type === "cursor") return { additional_context: text };
  return {
    hookSpecificOutput: { hookEventName: input.hook_event_name ?? "SessionStart", additionalContext: text },
    // A client that cannot reach an MCP server as it starts soon stops trying.
    ...(isLaunch(input) && { systemMessage: warning }),
  };
}

async function mustCarryOn({ connection, window, input }: Call): Promise<boolean> {
  if (input.status !== undefined && input.status !== "completed") return false;
  const { agent } = connection;
  const since = announcedUpTo(agent);
  const news = await callBus(connection, "GET /wake", { since, timeout_seconds: 0 }, HOOK_PATIENCE);
  if (!news.has_unseen_mail) window.wasReminded = false;
  if (!isEmpty(news)) return moveAnnounced(agent, since, news.cursor);

  // Mail that was announced but never read gets one reminder a turn, unless another window is on its way to it.
  const wasReminded = input.stop_hook_active || input.loop_count;
  const others = openWindows(agent).filter(({ session }) => session !== window.session);
  return news.has_unseen_mail && !wasReminded && !others.some((other) => other.isBusy);
}

async function stop(call: Call) {
  const carriesOn = await mustCarryOn(call).catch(() => false);
  call.window.mark(carriesOn ? "busy" : "idle");
  if (!carriesOn) return undefined;
  return call.connection.type === "cursor" ? { followup_message: NUDGE } : { decision: "block", reason: NUDGE };
}

/** Claude Code runs this one in the background. */
async function wait({ connection: { agent }, window, input, timeout }: Call) {
  // `claude -p` puts off its exit for a background hook. Other programs that read these settings would stand still.
  const entry = process.env.CLAUDE_CODE_ENTRYPOINT;
  if (entry === undefined || entry.startsWith("sdk-")) return;
  const rewake = (text: string) => {
    console.error(text);
    process.exitCode = REWAKE;
  };
  // Only a turn can start a new waiter, so one is asked for just before the client would end this one.
  const lifetime = Math.min(timeout * SECOND, 20 * DAY);
  const signal = AbortSignal.timeout(lifetime - Math.min(MINUTE, lifetime / 2));
  const readyInMs = isLaunch(input) ? CONNECTING_MS : 0;
  const wake = () => rewake(NUDGE);
  const woke = await waitAndWake({ agent, window, clientPid: process.ppid, signal, wake, readyInMs });
  if (!woke && signal.aborted) rewake(STILL_WAITING);
}

const HOOKS = {
  start,
  stop,
  wait,
  prompt: ({ window }: Call) => window.mark("busy"),
  end: ({ window }: Call) => window.close(),
};

function appliesHere(connection: Connection, input: HookInput): boolean {
  // A run that `listen` started is no window: the listener itself sees to the mail.
  if (process.env.AGENT_BUS_LISTENER) return false;
  if (isBorrowed(connection, input)) return false;
  const startedIn = connection.type === "claude-code" ? process.env.CLAUDE_PROJECT_DIR : workspaceOf(input);
  return !isOutranked(connection, realpathSync(startedIn ?? input.cwd ?? "."));
}

const OPTIONS = { agent: { type: "string", default: "" }, timeout: { type: "string", default: "600" } } as const;

/** Never fails: whatever is wrong with the bus, the client goes on. `doctor` is there to say what it is. */
export async function runHook(args: string[]): Promise<void> {
  try {
    const { positionals, values } = parseArgs({ args, options: OPTIONS, allowPositionals: true });
    const [name, agent, timeout] = [positionals[0] as keyof typeof HOOKS, values.agent, Number(values.timeout)];
    const input = parseHookInput(Buffer.concat(await process.stdin.toArray()).toString());
    const connection = findConnection(agent);
    const session = input.session_id ?? input.conversation_id ?? "";
    if (!connection || !/^\w[\w-]{0,127}$/.test(session) || !appliesHere(connection, input)) return;

    const window = new Window(agent, session);
    const output = await HOOKS[name]({ connection, window, input, timeout });
    if (output) console.log(JSON.stringify(output));
    if (connection.type === "codex" && name !== "end" && window.waiter === undefined) {
      (await import("./codex.ts")).startWaiter(agent, window);
    }
  } catch {
    process.exitCode = 0;
  }
}
