import { uploadAndRead } from "#test";
import { PNG } from "../../support/images.ts";
import { agent, person } from "./reads.ts";

const shared = { visibility: "workspace" };
const data_base64 = PNG.toString("base64");

async function smallKinds({ codex }) {
  const collection = await codex.call("create_collection", { name: "Ops", ...shared });
  const made = [
    ["create_term", "get_term", { term: "SLA", definition: "What we promise", collection: "Ops", ...shared }],
    [
      "create_todo",
      "get_todo",
      { title: "Renew the domain", notes: "Before it lapses", assignee: "claude", ...shared },
    ],
    ["remember", "get_memory", { content: "Prefers tabs", key: "indent" }],
    ["save_link", "get_link", { url: "https://example.com/", title: "Example", notes: "Read this first" }],
    ["save_message", "get_inbound_message", { text: "The parcel is here", source: "sms", external_id: "SM1" }],
    ["create_whiteboard", "get_canvas_elements", { title: "Flow", elements: [{ id: "a", label: "Ask" }] }],
    ["create_card_board", "get_card_board", { title: "Ideas", cards: [{ text: "Ship it", color: "blue" }] }],
    ["create_widget", "read_widget", { title: "Open work", type: "stat", source: "todos", spec: { status: "open" } }],
  ];
  const reads = [agent("get_collection", { id: collection.id }, { without: ["tokens", "text"] })];
  for (const [make, read, input] of made) reads.push(agent(read, { id: (await codex.call(make, input)).id }));
  await codex.call("mark_inbound_messages", { all: true });

  const { id } = await codex.call("create_todo", { title: "In the trash" });
  await codex.call("delete_todo", { id });
  return [...reads, agent("list_todos")];
}

async function artifact({ codex, owner }) {
  const { id } = await owner.call("create_artifact", { title: "Runbook", content: "Restart", visibility: "unlisted" });
  await owner.call("update_artifact", { id, content: "Restart, then wait" });
  await owner.call("save_artifact_state", { id, state: { ticked: [1, 2] } });
  await owner.call("add_artifact_image", { id, data_base64 });
  await owner.call("set_artifact_password", { id, password: "open the gate" });
  await codex.call("create_artifact", { title: "Private", content: "For codex alone" });
  return [
    person("get_artifact", { id }),
    person("list_artifact_versions", { id }),
    person("get_artifact_version", { id, number: 1 }),
    agent("list_artifacts"),
  ];
}

async function files({ codex, owner }) {
  const embedding = { role: "embedding", model: "vectors", base_url: "https://vectors.example.com/v1" };
  await owner.call("set_model_profile", { ...embedding, api_key: "the-key-for-vectors" });
  const { id } = await uploadAndRead(codex, "on-call.txt", "Ring twice, then wait.");
  await codex.call("share_files", { ids: [id], lasts: "forever" });
  await codex.call("create_file_upload", { filename: "build.zip" });
  return [
    agent("get_file", { id }, { without: ["url"] }),
    person("list_model_profiles", {}, { entry: ["profiles", "role", "embedding"] }),
  ];
}

async function table({ codex }) {
  const values = {
    ...{ text: "Köln", longtext: "Two\nlines", integer: 2 ** 40, number: 0.1, boolean: true },
    ...{ date: "2026-02-28", datetime: "2026-02-28T09:30:00Z", json: { docks: [1, 2] } },
  };
  const columns = Object.keys(values).map((type) => ({ name: type, type }));
  const { id } = await codex.call("create_table", { name: "Depots", columns, ...shared });
  await codex.call("add_table_row", { id, values });
  const form = await codex.call("create_table_form", { id, fields: [{ column: "text", required: true }] });
  await fetch(form.url, { method: "POST", body: JSON.stringify({ values: { text: "From a visitor" } }) });
  return [
    agent("get_table", { id }),
    agent("query_table", { id }),
    agent("list_table_forms", { id }, { without: ["snippet"] }),
  ];
}

export const WORKSPACE = [smallKinds, artifact, files, table];
