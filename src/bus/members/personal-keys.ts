import { z } from "zod";
import { conflict, Name, NewName } from "#kernel";
import { operation, type View } from "#runtime";
import { endKey, Key, presentKeys } from "./key-operations.ts";
import { activeKeys, issueKey } from "./keys.ts";

const MAX_KEYS = 20;

const ownKeys = ({ db, actor }: View) => activeKeys(db).where("member", "=", actor.name);

// These take a cookie, so that a key which leaks cannot make its own successor.

export const createPersonalKey = operation({
  name: "create_personal_key",
  summary: "Make a key that acts under your name, but approves nothing. It is shown only this once.",
  http: "POST /me/keys",
  who: "person",
  effect: "write",
  sensitive: true,
  input: z.object({ name: NewName.describe("Where it will be used, such as laptop") }),
  output: z.object({ name: z.string(), token: z.string() }),
  async run(change, { name }) {
    const member = change.actor.name;
    if ((await ownKeys(change).select("name").execute()).length >= MAX_KEYS) {
      throw conflict(`You have ${MAX_KEYS} keys, which is the limit. Revoke one first.`);
    }
    // No other name holds a dot, so each person has names of their own.
    return issueKey(change, { member, name: `${member}.${name}` });
  },
});

export const listPersonalKeys = operation({
  name: "list_personal_keys",
  summary: "List the keys that act under your name, without their secrets.",
  http: "GET /me/keys",
  who: "person",
  effect: "read",
  input: z.object({}),
  output: z.object({ keys: z.array(Key) }),
  run: (view) => presentKeys(ownKeys(view)),
});

export const revokePersonalKey = operation({
  name: "revoke_personal_key",
  summary: "End one of your keys.",
  http: "POST /me/keys/:name/revoke",
  who: "person",
  effect: "write",
  input: z.object({ name: Name }),
  output: z.object({ name: z.string(), revoked: z.literal(true) }),
  run: (change, { name }) => endKey(change, ownKeys(change), name),
});
