import { HOUR } from "#kernel";
import {
  CLAUDE_CALLBACK,
  CLAUDE_CODE,
  clientFor,
  newPushDevice,
  oauthClient,
  registeredClient,
  until,
  WEBHOOK,
} from "#test";
import { agent, person } from "./reads.ts";

const room = "general";

/** The hourly upkeep tallies what has happened so far. It comes first, since an hour ends a token and a pairing code. */
async function upkeep({ advance }) {
  await advance(HOUR);
  return [];
}

async function people(scene) {
  const { owner, admin, moment } = scene;
  moment.login = { name: "designer", password: "a password of some length" };
  const token = (await owner.call("create_invite", { label: "Design" })).url.split("/").at(-1);
  const joined = await clientFor(scene, { cookie: "none=" }).send("POST", "/chat/api/join", { token, ...moment.login });
  scene.designer = clientFor(scene, { cookie: joined.headers.getSetCookie()[0].split(";")[0] });
  await scene.designer.call("update_profile", { display_name: "The designer", description: "Zeichnet für uns 🎨" });
  await owner.call("create_personal_key", { name: "laptop" });
  await owner.call("set_time_zone", { time_zone: "Europe/Berlin" });
  await admin("create_password_link");
  return [person("list_people"), person("list_invites"), person("list_personal_keys"), person("list_keys")];
}

async function grants(scene) {
  const { admin, moment } = scene;
  await admin("enrol_agent", { name: "duet", type: "duet" });
  const { access_token } = await (await registeredClient(scene)).connect("duet");
  moment.oauth = { access_token };
  await admin("set_oauth_client", { client_id: "work", redirect_uris: [CLAUDE_CALLBACK], agents: ["duet"] });
  await oauthClient(scene, CLAUDE_CODE, "http://localhost/callback").connect("duet");
  await admin("set_via", { agent: "claude", via: "duet" });
  await admin("create_pairing_code", { agent: "duet" });
  return [person("list_grants"), person("list_oauth_clients", {}, { entry: ["clients", "client_id", "work"] })];
}

async function mail({ codex, claude }) {
  const ask = { to: "claude", subject: "Parser", text: "Review the walrus parser", idempotency_key: "once" };
  const { message_id, thread_id } = await codex.call("send_message", ask);
  await claude.call("report_progress", { message_id, text: "Half way" });
  await claude.call("reply", { message_id, text: "It looks right" });
  await claude.call("send_message", { to: "codex", text: "Not answered yet" });
  await codex.call("send_message", { to: "owner", text: "May I deploy?" });
  await claude.call("set_status", { status: "busy", text: "Fixing the parser" });
  await claude.call("board_put", { key: "owners/parser", value: "codex" });
  return [
    agent("get_message", { message_id }),
    agent("get_thread", { thread_id }),
    agent("list_threads"),
    agent("read_inbox", { peek: true }),
    agent("board_get", { key: "owners/parser" }),
    agent("list_agents", {}, { entry: ["agents", "name", "claude"] }),
  ];
}

async function work({ codex, claude, owner }) {
  await claude.call("send_room_message", { room, text: "@codex mend the build" });
  await claude.call("send_room_message", { room, text: "@owner which database?" });
  const tasks = [
    { title: "Schema", assignee: "codex" },
    { title: "Routes", assignee: "claude", depends_on: [1] },
  ];
  const propose = async (title) => (await claude.call("propose_plan", { room, title, summary: "Why", tasks })).plan;
  const [approved, pending] = [await propose("A new parser"), await propose("A newer parser")];
  await owner.call("approve_plan", { id: approved.id, version: 1 });
  const { result } = await codex.call("post_result", { room, kind: "text", payload: { body: "All is well" } });
  const { task } = await claude.call("create_task", { room, title: "Triage", assignee: "codex" });
  await codex.call("update_task", { id: task.id, status: "done", result: "It was the clock" });

  const files = { project: "shop", paths: ["src/"] };
  await claude.call("reserve_files", { ...files, reason: "A new route" });
  // Refused, so codex waits for them.
  await codex.attempt("reserve_files", files);
  return [
    agent("read_room", { room }),
    agent("list_tasks"),
    agent("get_task", { id: task.id }),
    agent("get_plan", { id: approved.id }),
    agent("get_plan", { id: pending.id }),
    agent("get_result", { id: result.id }),
    person("list_reservations"),
  ];
}

/** The webhook is down, so a job waits to try it again. */
async function wakers({ admin, register, codex, owner, sentTo }) {
  await register("sleeper");
  await admin("set_waker", { name: "sleeper", kind: "webhook", options: WEBHOOK });
  await codex.call("send_message", { to: "sleeper", text: "Wake up" });
  await until(() => sentTo("hooks.example.com").length > 0);
  await owner.call("subscribe_push", newPushDevice().subscription);
  return [
    person("list_wakers", {}, { entry: ["wakers", "member", "sleeper"] }),
    person("list_wakes"),
    person("get_push_settings"),
  ];
}

export const BUS = [upkeep, people, grants, mail, work, wakers];
