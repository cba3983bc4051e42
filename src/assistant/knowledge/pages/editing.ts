import { z } from "zod";
import { BusError, conflict, invalid, Text, tooLong } from "#kernel";
import { type Change, operation } from "#runtime";
import {
  checkMay,
  collection,
  collectionFor,
  type Item,
  ItemRef,
  type Kind,
  mayEdit,
  requireAnyItem,
  Title,
  Version,
} from "#workspace/items";
import { REASONS } from "../boundary.ts";
import { isBacklogged, MAX_OPEN } from "../conflicts/store.ts";
import { mayAllRead } from "../evidence.ts";
import { headingOf, type KnowledgePage, Labels, MAX_PAGE_CHARS, PageKind, Relation } from "../kind.ts";
import { policyOf } from "../policies/policy.ts";
import { common } from "../schema.ts";
import { Outcome, propose } from "../updating.ts";
import { keyOf } from "../words.ts";
import { composePage } from "./composing.ts";
import { claimsOutlasting, type Draft } from "./drafts.ts";
import { type Content, shownOn, sourcesOf } from "./passages.ts";
import { PAGE_ALIASES, PageRef } from "./reading.ts";
import { findPage, noSuchPage } from "./store.ts";

/** Text that names its sources is also kept as a claim from each, if it is no longer than this. */
const MAX_CLAIM_CHARS = 1000;

const Input = z.object({
  id: PageRef.id.optional(),
  collection: Title.optional().describe("By name or id. Needed for a new page"),
  text: Text.max(MAX_PAGE_CHARS).describe(`Markdown, up to ${MAX_PAGE_CHARS} characters`),
  mode: z
    .enum(["append", "revise"])
    .default("append")
    .describe("append (the default), or revise with the whole new text"),
  sources: z.array(ItemRef).max(20).default([]).describe("The items that the text rests on"),
  title: Title.optional().describe("For a new page"),
  page_kind: PageKind.default("concept").describe("For a new page"),
  labels: Labels.default([]).describe("For a new page"),
  links: z
    .array(z.object({ key: z.string().max(200), relation: Relation.default("related") }))
    .max(20)
    .default([])
    .describe("To other pages of its collection"),
  version: Version,
});
type Input = z.output<typeof Input>;

function checkVersion(page: KnowledgePage, version = page.version) {
  if (version !== page.version)
    throw conflict(`This page is now at version ${page.version}. Read it again, then redo your change.`);
}

async function cited(change: Change, kinds: readonly Kind[], readers: Item, { text, sources: refs }: Input) {
  const sources = new Set<string>();
  for (const ref of refs) {
    const { item } = await requireAnyItem(change, kinds, ref);
    if (!mayAllRead(readers, item))
      throw invalid(`Not everyone who may read the page may read ${item.id}, so nothing from it can go there.`);
    sources.add(item.id);
  }
  const claim = (source_id: string) => ({ statement: text, source_id, confidence: 1, captured_at: change.now });
  return { text, sources: [...sources], claims: text.length > MAX_CLAIM_CHARS ? [] : [...sources].map(claim) };
}

/** A revision rests on all that the page did, since its writer has read the page. */
async function revision({ db }: Change, page: KnowledgePage, added: Content): Promise<Omit<Draft, "links">> {
  const shown = await shownOn(db, page);
  const contents = shown.map(({ content }) => content);
  const earlier = contents.flatMap(({ claims }) => claims);
  const claims = [...claimsOutlasting(earlier, page.body, added.text), ...added.claims];
  const content = { ...added, claims, sources: sourcesOf([...contents, added]) };
  return { action: "revise", content, replaces: shown.map(({ number }) => number) };
}

async function newPage(change: Change, kinds: readonly Kind[], input: Input) {
  const { id, title, page_kind, labels, links } = input;
  if (title === undefined || input.collection === undefined) {
    if (id) throw noSuchPage(id);
    throw invalid("Name a page as id, or give a collection and a title for a new one.");
  }
  const home = await collectionFor(change, input.collection);
  checkMay(mayEdit, change, collection, home);
  const { page_kinds } = await policyOf(change.db, home.id);
  if (!page_kinds.includes(page_kind))
    throw invalid(`This collection maintains only these kinds of page: ${page_kinds.join(", ") || "none"}.`);
  const heading = { key: keyOf(id ?? title), title, page_kind, labels };
  const content = { heading, ...(await cited(change, kinds, home, input)) };
  const draft: Draft = { action: "create", content, replaces: [], links };
  return { collectionId: home.id, page: undefined, draft };
}

async function nextText(change: Change, kinds: readonly Kind[], page: KnowledgePage, input: Input) {
  const { mode, links, text } = input;
  checkVersion(page, input.version);
  if (mode === "append" && page.body.length + text.length > MAX_PAGE_CHARS)
    throw tooLong(`A page holds at most ${MAX_PAGE_CHARS} characters. Revise it to be shorter, or start another.`);
  const content = { heading: headingOf(page), ...(await cited(change, kinds, page, input)) };
  const written = mode === "revise" ? await revision(change, page, content) : { action: mode, content, replaces: [] };
  return { collectionId: page.data.collection_id, page, draft: { ...written, links } };
}

export const updateKnowledgePage = (sourceKinds: readonly Kind[]) =>
  operation({
    ...common,
    name: "update_knowledge_page",
    summary:
      "Add to a knowledge page or revise it. With a collection and a title that has no page yet, make one. The collection's policy may hold the change for a person: outcome says so.",
    http: "POST /knowledge-pages",
    effect: "write",
    destructive: true,
    argumentAliases: { ...PAGE_ALIASES, content: "text" },
    input: Input,
    output: z.object({
      outcome: Outcome,
      page_id: z.string().nullable(),
      conflict_id: z.string().nullable().describe("Set if it waits for a person"),
      reason: z.string().optional(),
    }),
    async run(change, input) {
      const { id, title, collection: within } = input;
      const named = async (ref?: string) => (ref === undefined ? undefined : findPage(change, ref, within));
      const page = (await named(id)) ?? (within === undefined ? undefined : await named(title));
      const proposal = await (page ? nextText(change, sourceKinds, page, input) : newPage(change, sourceKinds, input));
      const isFull = await isBacklogged(change.db, proposal.collectionId);
      const { reason, ...result } = await propose(change, proposal);
      if (reason && isFull)
        throw new BusError(
          "rate_limited",
          `${MAX_OPEN} updates already wait there. Wait until a person has decided some.`,
        );
      return { ...result, reason: reason && REASONS[reason] };
    },
  });

export const confirmKnowledgePage = operation({
  ...common,
  name: "confirm_knowledge_page",
  summary: "Say that a page is right as it stands. It is fresh again, and is no longer rewritten unattended.",
  http: "POST /knowledge-pages/:id/confirm",
  who: "person",
  effect: "write",
  input: z.object({ id: PageRef.id, version: z.int() }),
  output: z.object({ id: z.string(), version: z.int() }),
  async run(change, { id, version }) {
    const page = await findPage(change, id);
    if (!page) throw noSuchPage(id);
    checkVersion(page, version);
    return composePage(change, page.id, { isConfirmed: true, isActorsOwn: true });
  },
});
