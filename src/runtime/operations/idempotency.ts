import { conflict, DAY, type OperationSpec, sha256 } from "#kernel";
import { prepared } from "#storage";
import type { Change, View } from "../context.ts";
import { isRecord } from "./input.ts";

export const IDEMPOTENCY_WINDOW_MS = 7 * DAY;

interface KeyRow {
  member: string;
  operation: string;
  key: string;
  /** JSON of the input's fingerprint and the result. Sealed if the operation is sensitive or external. */
  record: string;
  created_at: number;
}

declare module "#storage" {
  interface Tables {
    idempotency_keys: KeyRow;
  }
}

const find = prepared((db, p: Omit<KeyRow, "record">) =>
  db
    .selectFrom("idempotency_keys")
    .select("record")
    .where("member", "=", p.member)
    .where("operation", "=", p.operation)
    .where("key", "=", p.key)
    .where("created_at", ">", p.created_at),
);

const save = prepared((db, { member, operation, key, record, created_at }: KeyRow) =>
  db
    .insertInto("idempotency_keys")
    .values({ member, operation, key, record, created_at })
    .onConflict((row) => row.columns(["member", "operation", "key"]).doUpdateSet({ record, created_at })),
);

const sortedKeys = (_name: string, value: unknown) =>
  isRecord(value) ? Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1))) : value;

/** The memory of one call that carried an `idempotency_key`. */
export function idempotent(
  operation: Pick<OperationSpec, "name" | "sensitive"> & Partial<OperationSpec>,
  key: string,
  input: unknown,
) {
  // Nobody knows what an outside service puts in its answer.
  const isSealed = operation.sensitive || operation.effect === "external";
  const fingerprint = sha256(JSON.stringify(input, sortedKeys));
  const identity = ({ actor }: View) => ({ member: actor.name, operation: operation.name, key });

  return {
    async recall(view: View): Promise<Record<string, unknown> | undefined> {
      const [row] = await find(view.db, { ...identity(view), created_at: view.now - IDEMPOTENCY_WINDOW_MS });
      if (!row) return undefined;
      const first = JSON.parse(isSealed ? view.sealer.unseal(row.record) : row.record);
      if (first.fingerprint !== fingerprint) {
        throw conflict("This idempotency_key was already used with other arguments. Use a new key for a new call.");
      }
      return first.result;
    },
    async remember(change: Change, result: unknown): Promise<void> {
      const plain = JSON.stringify({ fingerprint, result });
      const record = isSealed ? change.sealer.seal(plain) : plain;
      await save(change.db, { ...identity(change), record, created_at: change.now });
    },
  };
}
