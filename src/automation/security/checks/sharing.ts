import { plural } from "#kernel";
import { type Check, when } from "./risk.ts";

export const sharedArtifacts: Check = async ({ db }) => {
  const open = await db
    .selectFrom("artifact_shares")
    .innerJoin("items", "items.id", "item_id")
    .select("visibility")
    .where("visibility", "in", ["public", "unlisted"])
    .where("archived_at", "is", null)
    .where("password_hash", "is", null)
    .execute();
  const listed = open.filter(({ visibility }) => visibility === "public").length;
  return when(open.length > 0, {
    key: "shared_artifacts",
    severity: "low",
    title: `${plural(open.length, "artifact")} can be read without signing in`,
    detail: `${listed} public and ${open.length - listed} unlisted, with no password. Whoever has a link can pass it on.`,
    remedy: "Stop sharing those that have served their purpose, or give them a password.",
    page: "/artifacts",
  });
};

export const publicForms: Check = async ({ db }) => {
  const forms = await db
    .selectFrom("table_forms")
    .innerJoin("items", "items.id", "table_id")
    .select("table_id")
    .where("is_open", "=", 1)
    .where("archived_at", "is", null)
    .execute();
  return when(forms.length > 0, {
    key: "public_forms",
    severity: "low",
    title: `Strangers can add rows through ${plural(forms.length, "form")}`,
    detail: "What they write is marked as untrusted, but agents that read those tables will still meet it.",
    remedy: "Close the forms that have served their purpose.",
    page: "/tables",
  });
};
