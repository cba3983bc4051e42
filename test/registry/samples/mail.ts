import { after, OTHERS_WORDS } from "../scene.ts";

export const publicEvents = ["board.updated"];

const withRequest = after(({ request }) => request());
const aboutRequest =
  (field, more) =>
  async ({ request }) => ({ [field]: (await request())[field], ...more });
const withNote = (input) => after(({ claude }) => claude.call("board_put", { key: "a/b", value: OTHERS_WORDS }), input);

export const samples = {
  send_message: { to: "claude", text: "@claude review the parser" },
  read_inbox: withRequest,
  wait_for_messages: withRequest,
  reply: aboutRequest("message_id", { text: "looks right" }),
  ack_message: async ({ request }) => ({ id: (await request()).message_id }),
  report_progress: aboutRequest("message_id", { text: "half way" }),
  get_message: aboutRequest("message_id"),
  get_thread: aboutRequest("thread_id"),
  read_thread_back: aboutRequest("thread_id"),
  mark_thread_seen: aboutRequest("thread_id"),
  list_threads: withRequest,
  status: {},
  get_briefing: after(async ({ request, plan }) => [await request(), await plan("approve_plan")]),

  board_list: withNote(),
  board_get: withNote({ key: "a/b" }),
  board_put: { key: "a/b", value: "codex owns the parser" },

  list_changes: after(({ request }) => request(), { since: 0 }),
  list_activity: withRequest,
};
