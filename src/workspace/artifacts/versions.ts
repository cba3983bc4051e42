// What was taken out before sharing stays out: the history is for an artifact's editors, and other members get only
// the texts that the workspace was shown.
import type { Generated } from "kysely";
import { z } from "zod";
import { isoTime, notFound } from "#kernel";
import { type Change, operation, type View } from "#runtime";
import type { Flag } from "#storage";
import { editItem, ItemRef, mayManage, presentItem, requireEditable, Version } from "#workspace/items";
import { type Artifact, type ArtifactData, artifact, TYPES } from "./kind.ts";
import { presentArtifact, WholeArtifact } from "./schema.ts";

declare module "#storage" {
  interface Tables {
    artifact_versions: ArtifactData & {
      item_id: string;
      /** The item's version when this text was saved. Sharing raises that too, so the numbers have gaps. */
      version: number;
      title: string;
      chars: number;
      saved_by: string;
      saved_at: number;
      content: string;
      /** The artifact was shared with the workspace while this was its text. */
      was_shared: Generated<Flag>;
    };
  }
}

const KEPT_VERSIONS = 50;
const common = { who: "member", toolset: "workspace" } as const;

const writingOf = ({ title, body, data }: Artifact) => [title, body, data.type, data.language];

const versionsOf = ({ db }: View, { id }: Artifact) =>
  db.selectFrom("artifact_versions").where("item_id", "=", id).orderBy("version", "desc");

const readableVersions = (view: View, item: Artifact) =>
  mayManage(view.actor, item) ? versionsOf(view, item) : versionsOf(view, item).where("was_shared", "=", 1);

export async function recordVersion(change: Change, item: Artifact, before: Artifact | undefined): Promise<void> {
  const isRewritten = !before || writingOf(before).some((part, index) => part !== writingOf(item)[index]);
  if (isRewritten) await addVersion(change, item);
  if (item.visibility !== "workspace") return;
  await change.db
    .updateTable("artifact_versions")
    .set({ was_shared: 1 })
    .where("item_id", "=", item.id)
    .where("version", "=", versionsOf(change, item).select("version").limit(1))
    .execute();
}

async function addVersion(change: Change, item: Artifact) {
  const { id: item_id, version, title, data, body: content, updated_by: saved_by, updated_at: saved_at } = item;
  await change.db
    .insertInto("artifact_versions")
    .values({ item_id, version, title, ...data, chars: content.length, saved_by, saved_at, content })
    .execute();
  if (version <= KEPT_VERSIONS) return;
  await change.db
    .deleteFrom("artifact_versions")
    .where("item_id", "=", item_id)
    .where("version", "not in", versionsOf(change, item).select("version").limit(KEPT_VERSIONS))
    .execute();
}

async function requireVersion(view: View, item: Artifact, number: number) {
  const found = await readableVersions(view, item).selectAll().where("version", "=", number).executeTakeFirst();
  if (!found) throw notFound(`This artifact has no text saved as version ${number}. list_artifact_versions has them.`);
  return found;
}

const VersionNumber = z.int32().describe("A version from list_artifact_versions");
const Saved = z.object({
  version: z.int(),
  title: z.string(),
  type: z.enum(TYPES),
  language: z.string().nullable(),
  chars: z.int(),
  saved_by: z.string(),
  saved_at: z.string(),
});

export const listArtifactVersions = operation({
  ...common,
  name: "list_artifact_versions",
  summary: `List an artifact's last ${KEPT_VERSIONS} texts, the current one first.`,
  http: "GET /artifacts/:id/versions",
  effect: "read",
  input: z.object({ id: ItemRef }),
  output: z.object({ versions: z.array(Saved), untrusted: z.boolean() }),
  async run(view, { id }) {
    const item = await requireEditable(view, artifact, id);
    const rows = await readableVersions(view, item).select(Saved.keyof().options).execute();
    const { untrusted } = await presentItem(view, item);
    return { versions: rows.map((row) => ({ ...row, saved_at: isoTime(row.saved_at) })), untrusted };
  },
});

export const getArtifactVersion = operation({
  ...common,
  name: "get_artifact_version",
  summary: "Read an earlier text of an artifact.",
  http: "GET /artifacts/:id/versions/:number",
  effect: "read",
  input: z.object({ id: ItemRef, number: VersionNumber }),
  output: Saved.extend({ content: z.string(), untrusted: z.boolean() }),
  async run(view, { id, number }) {
    const item = await requireEditable(view, artifact, id);
    const saved = await requireVersion(view, item, number);
    return { ...saved, saved_at: isoTime(saved.saved_at), untrusted: (await presentItem(view, item)).untrusted };
  },
});

export const restoreArtifactVersion = operation({
  ...common,
  name: "restore_artifact_version",
  summary: "Bring back an earlier text of an artifact, as a new version.",
  http: "POST /artifacts/:id/versions/:number/restore",
  effect: "write",
  input: z.object({ id: ItemRef, number: VersionNumber, version: Version }),
  output: WholeArtifact,
  async run(change, { id, number, version }) {
    const item = await requireEditable(change, artifact, id);
    const { title, content: body, type, language } = await requireVersion(change, item, number);
    const restored = await editItem(change, artifact, item, { title, body, data: { type, language }, version });
    return presentArtifact(change, restored);
  },
});
