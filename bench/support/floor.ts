import { fileURLToPath } from "node:url";
import { scratchFolder, startProgram } from "./processes.ts";
import { connect, TEXT } from "./requests.ts";

/** Returns one function for each sender. */
export async function startFloor(senders: number) {
  const { url } = await startProgram([fileURLToPath(new URL("floor-server.mjs", import.meta.url)), scratchFolder()]);
  return Array.from({ length: senders }, (_, index) => {
    const client = connect(url);
    return () => client.post("/", { to: `agent${index}`, text: TEXT });
  });
}
