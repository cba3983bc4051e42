import { SECOND } from "#kernel";
import { addWorker, deliver, does, EMAIL, jobOn, postAsPostmark, until } from "#test";
import { BOT, SLACK_APP, say } from "../../support/slack.ts";
import { agent, person } from "./reads.ts";

const IN_WORDS = { without: ["when", "does"] };

const untilFired = (client, { id }) =>
  until(async () => (await client.call("list_firings", { id })).firings.some(({ ended_at }) => ended_at));

async function triggers({ codex, advance, moment }) {
  const client = codex.over("rest");
  const listener = await client.call("create_listener", { ...does("log"), name: "To-dos", event_type: "todo.created" });
  await client.call("create_todo", { title: "Heard by the listener" });
  await advance(SECOND);
  await untilFired(client, listener);

  const webhook = await client.call("create_webhook", { ...does("log"), name: "Builds", auth: "secret" });
  await deliver(webhook, { build: 7 }, { "x-webhook-secret": webhook.details.secret });
  await untilFired(client, webhook);

  const daily = { trigger_type: "schedule", trigger_config: { interval_minutes: 20 * 60 } };
  const schedule = await client.call("create_automation", { ...does("log"), name: "Rounds", ...daily });
  moment.schedule = schedule.id;
  return [listener, webhook, schedule].flatMap(({ id }) => [
    agent("get_automation", { id }, IN_WORDS),
    agent("list_firings", { id }),
  ]);
}

async function slack(scene) {
  const { owner } = scene;
  await owner.call("connect_slack", SLACK_APP);
  const trigger = { trigger_type: "slack", trigger_config: { channel_id: "COPS", channel_name: "ops" } };
  const { id } = await owner.call("create_automation", { ...does("run_agent"), name: "Ops", ...trigger });
  await say(scene, scene.slack, `<@${BOT}> is the build green?`);
  await untilFired(owner, { id });
  return [
    person("get_slack", {}, { without: ["manifest"] }),
    person("get_automation", { id }, IN_WORDS),
    person("list_firings", { id }),
  ];
}

async function email({ owner, codex, designer, moment, sentTo }) {
  await owner.call("set_email_settings", { provider: "postmark", ...EMAIL });
  const change = (address) => designer.call("change_email_address", { address, password: moment.login.password });
  await change("design@example.org");
  const letter = JSON.parse((await until(() => sentTo("api.postmarkapp.com")[0])).body);
  await designer.call("confirm_email_address", { token: /#(\S+)/.exec(letter.TextBody)[1] });
  await change("unconfirmed@example.org");
  await codex.call("send_email", { to: ["team@example.org"], subject: "The weekly report", text: "It is ready" });

  const { secret_url } = await owner.call("start_receiving_email");
  const invoice = { MessageID: "one", From: "shop@example.org", To: "help@example.com", Subject: "Invoice" };
  await postAsPostmark(secret_url, { ...invoice, TextBody: "It is due." });
  return [person("get_email_settings"), person("list_sent_emails"), agent("list_messages")];
}

async function workers(scene) {
  const [worker, done] = [await addWorker(scene), await jobOn(scene.codex, "done.docx")];
  await worker.output(await worker.claim());
  const queued = await jobOn(scene.codex, "queued.docx");
  return [
    agent("get_agent_job", { id: done.id }, { without: ["url"] }),
    agent("get_agent_job", { id: queued.id }),
    person("list_workers"),
  ];
}

async function security({ owner }) {
  const key = "lone_administrator";
  await owner.call("run_security_scan");
  await owner.call("dismiss_security_finding", { key, note: "We are a small team" });
  return [
    person(
      "list_security_findings",
      { status: "dismissed" },
      { entry: ["findings", "key", key], without: ["title", "detail", "remedy", "page"] },
    ),
  ];
}

export const AUTOMATION = [triggers, slack, email, workers, security];
