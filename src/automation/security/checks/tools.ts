import { connectedRepository, GITHUB_TOKEN } from "#assistant/feature-requests";
import { currentFunctions } from "#assistant/forge";
import { servers } from "#assistant/mcp-servers";
import { covers } from "#assistant/tools";
import { allSecrets, GET_SECRET, listsHost } from "#assistant/vault";
import { isEmailSet, requireAccount } from "#automation/email";
import { findConnection } from "#automation/slack";
import { plural } from "#kernel";
import type { Db } from "#storage";
import { type Check, when } from "./risk.ts";

const page = "/tools";

/** Nothing if email is not set up. An empty list allows anyone. */
const allowedRecipients = async (db: Db) => ((await isEmailSet(db)) ? (await requireAccount(db)).allowed : undefined);

export const outsideTools: Check = async (survey) => {
  const { db, tools } = survey;
  const named = ["http_request"];
  for (const { name, calls_out } of await currentFunctions(db)) if (calls_out) named.push(name);
  if (await findConnection(survey)) named.push("send_slack_message");
  // Without an allow-list it has a finding of its own.
  if ((await allowedRecipients(db))?.length) named.push("send_email");
  return (await tools())
    .filter(({ name, origin }) => origin === "http" || origin === "web" || named.includes(name))
    .filter(({ policy }) => policy === "on")
    .map(({ name }) => ({
      key: `outside_tool:${name}`,
      // The others go where an administrator chose.
      severity: name === "http_request" ? "medium" : "low",
      title: `${name} reaches outside without asking first`,
      detail: `An agent that has read hostile text can be told to send what it knows ${name === "http_request" ? "to any public address" : "through it"}.`,
      remedy: "Set it to ask first, or switch it off.",
      page,
    }));
};

export const mcpServers: Check = async ({ db, tools }) => {
  const unasked = (await tools()).filter(({ policy }) => policy === "on");
  return (await servers(db).select(["label", "host", "policy"]).execute()).flatMap(({ label, host, policy }) => {
    const open = unasked.filter(({ name }) => covers(`${label}__*`, name)).length;
    const isUnasked = open > 0 || policy === "on";
    return when(isUnasked || policy === "ask", {
      key: `mcp_server:${label}:${host}`,
      severity: isUnasked ? "medium" : "low",
      title: `The MCP server ${label} ${isUnasked ? "is called without asking first" : "is connected"}`,
      detail: `${host} writes its tools' descriptions, which models take as instructions, and every member acts under its one token. Agents can call ${plural(open, "tool")} of it unasked${policy === "on" ? ", and any that it adds" : ""}.`,
      remedy: isUnasked ? "Set its tools to ask first." : "Remove it when it is no longer needed.",
      page,
    });
  });
};

export const readableSecrets: Check = async ({ db, tools }) => {
  const policy = (await tools()).find(({ name }) => name === GET_SECRET)?.policy ?? "off";
  const shared = await db
    .selectFrom("secrets")
    .select("name")
    .where("visibility", "=", "workspace")
    .orderBy("name")
    .execute();
  return when(policy !== "off" && shared.length > 0, {
    key: "readable_secrets",
    severity: policy === "on" ? "high" : "low",
    title: `Agents can read ${plural(shared.length, "shared secret")}${policy === "ask" ? ", once a person allows it" : ""}`,
    detail: `${GET_SECRET} gives a value to the model that asks, and its list of hosts then no longer holds. Shared: ${shared.map(({ name }) => name).join(", ")}.`,
    remedy: `Switch ${GET_SECRET} off. Tools can still send a secret as {{vault:name}}.`,
    page,
  });
};

export const mergeToken: Check = async (survey) => {
  const github = await connectedRepository.get(survey.db);
  const token = (await allSecrets(survey)).find(({ name }) => name === GITHUB_TOKEN);
  if (!github || !token) return [];
  return when(listsHost(token, new URL(github.api_url)), {
    key: "merge_token",
    severity: token.visibility === "workspace" ? "high" : "medium",
    title: "Tools can use the features board's GitHub token",
    detail: `The secret ${GITHUB_TOKEN} lists GitHub's host, so an agent can merge in ${github.repository} without the second approval.`,
    remedy: "Empty its list of hosts, which the board does not need. Give tools a token that cannot merge.",
    page: "/secrets",
  });
};

export const emailToAnyone: Check = async ({ db, tools }) => {
  const policy = (await tools()).find(({ name }) => name === "send_email")?.policy ?? "off";
  const isOpen = (await allowedRecipients(db))?.length === 0;
  return when(isOpen && policy !== "off", {
    key: "email_to_anyone",
    severity: policy === "on" ? "high" : "low",
    title: `Agents can send email to anyone${policy === "ask" ? ", once a person allows it" : ""}`,
    detail: "There is no allow-list, so an agent that has read hostile text can mail out what it knows, in your name.",
    remedy: "List the addresses and domains that may be written to, or set send_email to ask first.",
    page: "/settings",
  });
};
