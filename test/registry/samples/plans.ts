import { after } from "../scene.ts";

const room = "general";
const tasks = [{ title: "write the parser", assignee: "claude" }];

export const samples = {
  propose_plan: { room, title: "a new parser", summary: "the old one is slow", tasks },
  get_plan: ({ plan }) => plan(),
  list_plans: after(({ plan }) => plan()),
  edit_plan: async ({ plan }) => ({ ...(await plan()), tasks }),
  approve_plan: ({ plan }) => plan(),
  reject_plan: ({ plan }) => plan(),
  pause_plan: ({ plan }) => plan("approve_plan"),
  resume_plan: ({ plan }) => plan("approve_plan", "pause_plan"),

  post_result: { room, kind: "text", payload: { body: "all is well" } },
  get_result: ({ result }) => result(),
  list_results: async ({ plan }) => ({ plan_id: (await plan()).id }),
  approve_result: ({ result }) => result(),
  request_changes: async ({ result }) => ({ ...(await result()), note: "add a test" }),
  undo_result_decision: ({ result }) => result("approve_result"),

  needs_you: after(({ plan }) => plan()),
  decide_review: async ({ plan }) => ({ ...(await plan()), decision: "approve" }),
};
