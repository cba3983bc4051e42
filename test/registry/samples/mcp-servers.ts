import { outsideMcpServer } from "#test";
import { after, leadingTo } from "../scene.ts";

let outside: { url: string };

export const options = { network: leadingTo(() => outside.url) };

async function address() {
  outside = await outsideMcpServer();
  return { label: "calc", url: "https://calc.example.com/mcp", token: "a secret token" };
}

const server = async ({ owner }) => owner.call("save_mcp_server", await address());

export const samples = {
  save_mcp_server: address,
  delete_mcp_server: after(server, { label: "calc" }),
  list_mcp_servers: after(server),
};
