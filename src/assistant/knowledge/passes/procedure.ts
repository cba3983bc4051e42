import { ModelFailure } from "#assistant/completions";
import { type Procedure, RunFailure, type Work } from "#assistant/runs";
import { plural } from "#kernel";
import type { Change, View } from "#runtime";
import { collection, findItem, type Item, type Kind } from "#workspace/items";
import { isBacklogged, MAX_OPEN } from "../conflicts/store.ts";
import { tell } from "../events.ts";
import { areReadable, sourceKindsAmong } from "../evidence.ts";
import { knowledgePage } from "../kind.ts";
import { asServer, composePage } from "../pages/composing.ts";
import { policyOf } from "../policies/policy.ts";
import { FAILED_STATES, type SourceState } from "../tables.ts";
import type { Result } from "../updating.ts";
import { applyPlan } from "./applying.ts";
import { candidatesFor } from "./candidates.ts";
import { checklistOf, type Entry, summaryOf, tick } from "./checklist.ts";
import { plan } from "./drafting.ts";
import { findingsIn, sift } from "./findings.ts";
import { extract, Unparsed } from "./questions.ts";
import { recordRetractions, retractedBy } from "./retracting.ts";
import { isAsRead, loadSource, markRead, type Source } from "./sources.ts";

export const TRIGGER = "knowledge";
/** After so many in a row, the fault is more likely the model's name than the sources. */
const MAX_REFUSED = 5;

async function homeOf({ db }: Pick<View, "db">, id: string): Promise<Item> {
  const home = await findItem(db, collection, id);
  if (home?.archived_at !== null) throw new RunFailure("refused", "The collection was deleted.");
  return home;
}

type Ticked = [SourceState, Result[]?];

const TRACED: Record<SourceState, string> = {
  waiting: "Read this part.",
  read: "Read.",
  partly_read: "Read as far as a pass reads. The rest is left out.",
  unchanged: "It has no new text.",
  skipped: "It or one of its pages was withdrawn meanwhile, so nothing was changed.",
  unparsed: "The model's answer could not be parsed, so nothing was changed.",
  refused: "The model's provider refused it, so nothing was changed.",
};

/** What befalls one source, such as being too long for the model, need not befall the next. Other errors end the pass. */
function stateAfter(error: unknown): "unparsed" | "refused" {
  if (error instanceof Unparsed) return "unparsed";
  if (error instanceof ModelFailure && (error.kind === "overfull" || error.kind === "permanent")) return "refused";
  throw error;
}

/** Has the model read one part of a source, and gives what is then to be committed. */
async function study(work: Work, step: string, home: Item, { item }: Source, text: string) {
  const { db, clock } = work.services;
  const policy = await policyOf(db, home.id);
  const extracted = await extract(work, `${step}: read`, { title: item.title, text }, policy);
  const { fresh, pages, borneOut } = await work.step(
    `${step}: find pages`,
    async () => {
      const findings = findingsIn(extracted, policy, { source_id: item.id, captured_at: clock() });
      const sifted = await sift(db, home.id, item.id, findings);
      return { ...sifted, pages: await candidatesFor(db, home.id, item, sifted.fresh) };
    },
    (found) => `${plural(found.fresh.length, "new finding")}.`,
  );
  const planned = await plan(work, step, fresh, pages);

  return async (change: Change, current: Item) => {
    const results = await applyPlan(change, current, planned);
    for (const id of results ? borneOut : [])
      if (await findItem(change.db, knowledgePage, id)) await composePage(change, id, { isChecked: true });
    return results;
  };
}

async function compileSource(work: Work, home: Item, entry: Entry, source: Source | undefined) {
  // A source that changes while the run is away is begun again, under new names.
  const name = `Source ${entry.number}${source ? `, version ${source.item.version}` : ""}`;
  const record = (step: string, act: (change: Change, current: Item) => Promise<Ticked>) =>
    work.commit(
      `${step}: record`,
      async (change) => {
        const current = await homeOf(change, home.id);
        const isStillThere = source && (await areReadable(change.db, current, [source.item.id]));
        const [state, results = []]: Ticked = isStillThere ? await act(change, current) : ["skipped"];
        const isRead = state === "read" || state === "partly_read" || state === "unchanged";
        if (source && isRead) await markRead(change.db, home.id, source);
        await tick(change, entry, state, results);
        await tell(change, current, "progressed", { subject: entry.pass_id, collection_id: home.id });
        return state;
      },
      (state) => TRACED[state],
    );

  if (!source) return record(name, async () => ["skipped"]);
  if (source.parts.length === 0 || (await isAsRead(work.services.db, home.id, source)))
    return record(name, async () => ["unchanged"]);

  // What is past the end of a source that was cut may still say anything.
  const retracted = source.isCut ? [] : await retractedBy(work, name, home.id, source).catch(stateAfter);
  if (typeof retracted === "string") return record(`${name}: check`, async () => [retracted]);

  let state: SourceState = "waiting";
  for (const [index, text] of source.parts.entries()) {
    const step = source.parts.length > 1 ? `${name}, part ${index + 1}` : name;
    const apply = await study(work, step, home, source, text).catch(stateAfter);
    state = await record(step, async (change, current) => {
      if (typeof apply === "string") return [apply];
      // As the member, a pass would be named as the author of what a model wrote.
      const server = asServer(change);
      const results = await apply(server, current);
      if (!results) return ["skipped"];
      if (index < source.parts.length - 1) return ["waiting", results];
      const stale = await recordRetractions(server, { collection_id: home.id, source_id: source.item.id }, retracted);
      return [source.isCut ? "partly_read" : "read", [...results, ...stale]];
    });
    if (state !== "waiting") break;
  }
  return state;
}

/** One pass over a collection: each source on its checklist is read, compared with the pages, and recorded. */
export function compilation(kinds: readonly Kind[]): Procedure<{ collectionId: string }> {
  const sourceKinds = sourceKindsAmong(kinds);
  return {
    name: TRIGGER,
    async perform(work, { collectionId }) {
      const { services, run } = work;
      let refusals = 0;
      for (const entry of await checklistOf(services.db, run.id)) {
        if (entry.state !== "waiting") continue;
        if (await isBacklogged(services.db, collectionId))
          throw new RunFailure("refused", `${MAX_OPEN} updates wait for a person. Decide some, then compile again.`);
        const home = await homeOf(services, collectionId);
        const source = await loadSource(services.db, home, sourceKinds, entry.source_id);
        refusals = (await compileSource(work, home, entry, source)) === "refused" ? refusals + 1 : 0;
        if (refusals === MAX_REFUSED) break;
      }
      const entries = await checklistOf(services.db, run.id);
      const haveAllFailed = entries.length > 0 && entries.every(({ state }) => FAILED_STATES.includes(state));
      if (haveAllFailed || refusals === MAX_REFUSED) throw new RunFailure("model", summaryOf(entries));
      return summaryOf(entries);
    },
  };
}
