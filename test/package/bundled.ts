import { expect } from "vitest";
import { clientFor, EMAIL, makePdf, smtpServer, until } from "#test";
import { slackStandIn } from "../support/slack.ts";

export const PASSWORD = "a password for the test";

async function signIn(url) {
  const answer = await fetch(`${url}/chat/api/login`, {
    method: "POST",
    headers: { "content-type": "application/json", origin: url },
    body: JSON.stringify({ password: PASSWORD }),
  });
  const { send, upload } = clientFor({ url }, { cookie: answer.headers.get("set-cookie").split(";")[0] });
  return { upload, ask: async (method, path, body) => (await send(method, `/chat/api${path}`, body)).json() };
}

/** Uses what a server loads only on demand: workers' scripts, a .wasm file, and libraries that were CommonJS. */
export async function expectBundleToBeWhole(url) {
  const { ask, upload } = await signIn(url);

  const source = "async function handler() { return 6 * 7; }";
  expect(await ask("POST", "/function-trials", { source })).toMatchObject({ value: 42 });
  expect(await upload("/tables/import", "depots.csv", "city,vans\nLyon,3\n")).toMatchObject({ row_count: 1 });
  expect((await ask("GET", "/schedules/preview?cron=0+9+*+*+*")).description).toContain("At 09:00");

  const { id } = await upload("/files", "notes.pdf", makePdf(["The depot opens at nine."]));
  await until(async () => (await ask("GET", `/files/${id}`)).text_status !== "reading");
  expect(await ask("GET", `/files/${id}`)).toMatchObject({ text_status: "searchable" });

  const { view_url } = await ask("POST", "/artifacts", { title: "Note", content: "**Open**", visibility: "public" });
  expect(await (await fetch(view_url)).text()).toContain("<strong>Open</strong>");

  const smtp = await smtpServer({ allowInsecureAuth: true });
  const account = { provider: "smtp", host: "127.0.0.1", port: smtp.port, security: "none", username: "bus" };
  await ask("PUT", "/email-settings", { ...EMAIL, ...account });
  const email = { to: ["ada@example.org"], subject: "Hello", text: "From the package" };
  expect(await ask("POST", "/emails", email)).toMatchObject({ status: "sent" });

  const slack = await slackStandIn();
  expect(JSON.stringify(await ask("PUT", "/slack", slack.access))).toContain("Acme");
}
