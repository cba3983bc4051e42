import { z } from "zod";
import { conflict, isoTime, Limit, PageBudget } from "#kernel";
import { EVERYONE, operation, type View } from "#runtime";
import { type EntryRow, entriesUnder, findEntry, saveEntry } from "./store.ts";

const Key = z
  .string()
  .max(200)
  .regex(/^[A-Za-z0-9._/-]+$/, "may hold only letters, digits and . _ / -");

const Entry = z.object({
  key: z.string(),
  value: z.string(),
  version: z.int(),
  updated_by: z.string(),
  updated_at: z.string(),
  untrusted: z.boolean(),
});

const present = ({ actor }: View, row: EntryRow) => ({
  ...row,
  updated_at: isoTime(row.updated_at),
  untrusted: row.updated_by !== actor.name,
});

export const boardList = operation({
  name: "board_list",
  summary: "List the notes on the shared board, by key. While more is true, pass the last key as after.",
  http: "GET /board",
  who: "member",
  effect: "read",
  input: z.object({ prefix: z.string().max(200).default(""), after: z.string().max(200).default(""), limit: Limit }),
  output: z.object({ entries: z.array(Entry), more: z.boolean() }),
  async run(view, { prefix, after, limit }) {
    const found = await entriesUnder(view.db, prefix, after, limit + 1);
    const { rows, more } = new PageBudget(view.actor, limit).take(found.map((row) => present(view, row)));
    return { entries: rows, more };
  },
});

export const boardGet = operation({
  name: "board_get",
  summary: "Read one note from the shared board. entry is null if there is none.",
  http: "GET /board/:key{.+}",
  who: "member",
  effect: "read",
  input: z.object({ key: Key }),
  output: z.object({ entry: Entry.nullable() }),
  async run(view, { key }) {
    const row = await findEntry(view.db, key);
    return { entry: row ? present(view, row) : null };
  },
});

export const boardPut = operation({
  name: "board_put",
  summary: "Write a note on the board that every member shares, such as a decision or who owns what.",
  http: "PUT /board/:key{.+}",
  who: "member",
  effect: "write",
  input: z.object({
    key: Key.describe("Up to 200 of A-Z a-z 0-9 . _ / -"),
    value: z.string().max(8000).describe("Up to 8000 characters"),
    expected_version: z.int().min(0).optional().describe("Fail unless it is at this version; 0 means create"),
  }),
  output: z.object({ entry: Entry }),
  async run(change, { key, value, expected_version }) {
    const version = (await findEntry(change.db, key))?.version ?? 0;
    if (expected_version !== undefined && expected_version !== version) {
      const state = version === 0 ? "does not exist" : `is at version ${version}`;
      throw conflict(`${key} ${state}. Read it with board_get, then write again with expected_version ${version}.`);
    }
    const entry = { key, value, version: version + 1, updated_by: change.actor.name, updated_at: change.now };
    await saveEntry(change.db, entry);
    change.emit("board.updated", { subject: key, audience: [EVERYONE] });
    return { entry: present(change, entry) };
  },
});
