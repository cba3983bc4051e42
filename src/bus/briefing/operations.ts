import { z } from "zod";
import { requireMember } from "#bus/members";
import { PAGE_CHARS } from "#kernel";
import { operation, type View } from "#runtime";
import { headSeq } from "#storage";
import { Briefing, type Sections } from "./schema.ts";
import { gatherSections, SECTION_ROWS, unseenMail } from "./sections.ts";

/** What the page holds besides its lists. */
const HEADING_CHARS = 1200;

/** Deals the page out a row at a time to each list in turn, so that a long list crowds out no other. */
function fitOnPage(all: Sections) {
  const lists = Object.entries(all).map(([name, rows]) => ({ name: name as keyof Sections, rows, shown: 0 }));
  let chars = PAGE_CHARS - HEADING_CHARS;
  for (let turn = 0; turn < SECTION_ROWS; turn++) {
    for (const list of lists.filter(({ rows, shown }) => shown === turn && turn < rows.length)) {
      const needed = JSON.stringify(list.rows[turn]).length + 1;
      if (needed > chars) continue;
      chars -= needed;
      list.shown += 1;
    }
  }
  return {
    sections: Object.fromEntries(lists.map(({ name, rows, shown }) => [name, rows.slice(0, shown)])) as Sections,
    leftOut: lists.filter(({ rows, shown }) => shown < rows.length).map(({ name }) => name),
  };
}

function nextStep({ actor }: View, sections: Sections, hasUnseenMail: boolean): string {
  const { requests_to_you, changes_requested, tasks, plans, rooms } = sections;
  if (actor.isPaused) return "A person has paused you. Stop work until they resume you.";
  if (hasUnseenMail || requests_to_you.length > 0) return "Call read_inbox, and answer what is open.";
  const isOnHold = (id: string | null) => plans.some((plan) => plan.id === id && plan.status === "paused");
  const sentBack = changes_requested.find((each) => !isOnHold(each.plan_id));
  if (sentBack) {
    const tie = sentBack.task_id ? ` and task_id ${sentBack.task_id}` : "";
    return `Make the changes that were requested to ${sentBack.id}, then call post_result with room ${sentBack.room}${tie}.`;
  }
  const task = tasks.find((each) => each.status !== "blocked" && !each.waiting_on.length && !each.plan_paused);
  if (task) return `Work on ${task.code}, and report with update_task.`;
  const unread = rooms.find((room) => room.unread > 0);
  if (unread) return `Call read_room for ${unread.name}.`;
  const withWork = rooms.find((room) => room.claimable > 0);
  if (withWork) return `If you are free, call claim_task with room ${withWork.name}.`;
  return "Nothing needs you now. To hear of news, call wait_for_messages with this cursor as since.";
}

export const getBriefing = operation({
  name: "get_briefing",
  summary:
    "Call this when you start or have lost your context. One page: who you are, open requests both ways, your tasks and what blocks them, plans, your reserved files, unread rooms, who is around, and a cursor for wait_for_messages.",
  http: "GET /briefing",
  who: "member",
  effect: "read",
  essential: true,
  input: z.object({}),
  output: Briefing,
  async run(view) {
    // Read first, so that whatever happens while the page is gathered comes after the cursor.
    const head = await headSeq(view.db);
    const { name, description, status } = await requireMember(view.db, view.actor.name);
    const unseen = await unseenMail(view);
    const all = await gatherSections(view);
    const { sections, leftOut } = fitOnPage(all);
    return {
      ...{ agent: name, description, status, paused: view.actor.isPaused, unseen_mail: unseen.length },
      ...sections,
      next: nextStep(view, all, unseen.length > 0),
      // A briefing delivers no mail, so its cursor stops short of any that is unseen.
      cursor: Math.min(head, (unseen[0]?.seq ?? Number.POSITIVE_INFINITY) - 1),
      more: leftOut.length > 0,
      left_out: leftOut.length > 0 ? leftOut : undefined,
    };
  },
});
