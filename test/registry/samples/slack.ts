import { TOOLSETS } from "#kernel";
import { slackStandIn } from "../../support/slack.ts";
import { after, leadingTo } from "../scene.ts";

let slack: Awaited<ReturnType<typeof slackStandIn>>;

const network = leadingTo((url) => `${slack.url}/api/${url.pathname.split("/").at(-1)}`);
export const options = { toolsets: [...TOOLSETS], network };

async function access() {
  slack = await slackStandIn();
  return slack.access;
}
const connect = async ({ owner }) => owner.call("connect_slack", await access());

export const samples = {
  connect_slack: access,
  get_slack: after(connect),
  disconnect_slack: after(connect),
  list_slack_channels: after(connect),
  send_slack_message: after(connect, { channel: "ops", text: "the build is green" }),
};
