import { after, OTHERS_WORDS } from "../scene.ts";

const room = "general";
const project = "shop";

const reserve = async (member) =>
  (await member.call("reserve_files", { project, paths: ["src/"], reason: OTHERS_WORDS })).reservations[0];
const claudeHolds = ({ claude }) => reserve(claude);
const pauseClaude = ({ owner }) => owner.call("pause_agent", { name: "claude" });

export const publicEvents = ["files.reserved", "files.released", "member.paused", "member.resumed"];

export const samples = {
  create_task: { room, title: "triage the flaky test" },
  claim_task: after(({ claude }) => claude.call("create_task", { room, title: OTHERS_WORDS }), { room }),
  release_task: async ({ task }) => ({ id: (await task()).id }),

  reserve_files: { project, paths: ["src/api.ts"], reason: "a new route" },
  release_files: after(({ codex }) => reserve(codex), { project }),
  check_files: after(claudeHolds, { project, files: ["src/api.ts"] }),
  list_reservations: after(claudeHolds),
  release_reservation: async (scene) => ({ id: (await claudeHolds(scene)).id }),

  search: after(({ request }) => request(), { query: "claude" }),

  pause_agent: { name: "claude" },
  resume_agent: after(pauseClaude, { name: "claude" }),
  pause_all_agents: {},
  resume_all_agents: after(pauseClaude),
};
