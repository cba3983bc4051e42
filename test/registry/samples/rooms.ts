import { after } from "../scene.ts";

const room = "general";
const withTask = (input) => after(({ task }) => task(), input);

export const samples = {
  create_room: { name: "design" },
  join_room: after(({ claude }) => claude.call("create_room", { name: "design" }), { room: "design" }),
  add_member: after(({ register }) => register("grok"), { room, agent: "grok" }),
  remove_member: { room, agent: "codex" },
  set_room_access: { room, invite_only: true },
  seed_room: { name: "design", members: ["codex"] },
  list_rooms: {},
  send_room_message: { room, text: "@claude review the parser" },
  read_room: withTask({ room }),
  mark_room_read: withTask({ room }),

  list_my_tasks: withTask(),
  list_tasks: withTask(),
  get_task: async ({ task }) => ({ id: (await task()).id }),
  update_task: async ({ task }) => ({ id: (await task()).id, status: "done", result: "all is well" }),
};
