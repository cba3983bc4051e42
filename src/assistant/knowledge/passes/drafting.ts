import type { Work } from "#assistant/runs";
import type { Draft } from "../pages/drafts.ts";
import { sourcesOf } from "../pages/passages.ts";
import { fingerprintOf } from "../words.ts";
import type { Candidate } from "./candidates.ts";
import { type Finding, joined, narrowed } from "./findings.ts";
import { type Placement, place, rewrite, Unparsed } from "./questions.ts";

/** A draft for a page that the model chose, or for a new one. An echo only says again what its page says. */
export interface Planned {
  pageId: string | undefined;
  draft: Draft;
}

interface Placed {
  finding: Finding;
  action: Placement["action"];
  page: Candidate | undefined;
}

/** Of two rewrites of one page, the later in this list names what is done. */
const REWRITES: Placement["action"][] = ["revise", "supersede", "contradict"];

function placed(given: Finding, { action, page: key, repeats, links }: Placement, pages: readonly Candidate[]): Placed {
  const finding = { ...given, links: [...given.links, ...(links ?? [])] };
  // A key is stable whatever the model says: a topic that has a page gets no second one.
  const page = pages.find(({ heading, topics }) =>
    action === "new" ? topics.includes(finding.content.heading.key) : heading.key === key,
  );
  if (!page && action !== "new") throw new Unparsed();
  if (!page || (action !== "new" && action !== "append")) return { finding, action, page };

  const stated = new Set(page.claims.map(({ statement }) => fingerprintOf(statement)));
  const news = narrowed(
    finding,
    ({ statement }, at) => !repeats?.includes(at + 1) && !stated.has(fingerprintOf(statement)),
  );
  return news ? { finding: news, action: "append", page } : { finding, action: "known", page };
}

/** A page is rewritten at most once for a source, since a second rewrite would undo the first. */
function withRewritesJoined(all: readonly Placed[]): Placed[] {
  const rewrites = new Map<Candidate | undefined, Placed>();
  for (const next of all.filter(({ action }) => REWRITES.includes(action))) {
    const earlier = rewrites.get(next.page);
    const graver = earlier && REWRITES.indexOf(earlier.action) > REWRITES.indexOf(next.action) ? earlier : next;
    rewrites.set(next.page, earlier ? { ...graver, finding: joined(earlier.finding, next.finding) } : next);
  }
  return [...rewrites.values(), ...all.filter(({ action }) => !REWRITES.includes(action))];
}

async function draftOf(work: Work, name: string, { finding, action, page }: Placed): Promise<Draft> {
  const { content: news, links } = finding;
  if (!page) return { action: "create", content: news, replaces: [], links };
  if (!REWRITES.includes(action))
    return { action: "append", content: { ...news, isEcho: action === "known" }, replaces: [], links };

  const covering = { replaces: page.passages, basis: news, links };
  const rewritten = { ...news, heading: page.heading, sources: sourcesOf([page, news]) };
  if (action === "supersede") return { action, content: rewritten, ...covering };
  const { text, dropped } = await rewrite(work, name, page, news);
  const ended = page.claims.filter((_, at) => dropped?.includes(at + 1));
  const claims = [...page.claims.filter((claim) => !ended.includes(claim)), ...news.claims];
  const disputed = action === "contradict" ? ended : undefined;
  return { action: "revise", content: { ...rewritten, text, claims }, disputed, ...covering };
}

/** Asks where each finding belongs, and has the rewrites written. Nothing is changed yet. */
export async function plan(work: Work, step: string, findings: readonly Finding[], pages: readonly Candidate[]) {
  const contents = findings.map(({ content }) => content);
  const placements = pages.length > 0 ? await place(work, `${step}: compare`, contents, pages) : undefined;
  const all = findings.map((finding, at) => {
    const given = placements
      ? placements.filter((each) => each.finding === at + 1)
      : [{ finding: at + 1, action: "new" as const }];
    if (!given[0] || given.length > 1) throw new Unparsed();
    return placed(finding, given[0], pages);
  });

  const planned: Planned[] = [];
  for (const [index, each] of withRewritesJoined(all).entries())
    planned.push({ pageId: each.page?.id, draft: await draftOf(work, `${step}: rewrite ${index + 1}`, each) });
  return planned;
}
