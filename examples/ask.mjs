// Asks an agent something, and prints its reply:
//   AGENT_BUS_KEY=ab_... node examples/ask.mjs codex "Is the build green?"
import { createClient } from "agent-bus";

const [to, text] = process.argv.slice(2);
const { AGENT_BUS_URL = "http://127.0.0.1:43123", AGENT_BUS_KEY } = process.env;
const bus = createClient({ url: AGENT_BUS_URL, key: AGENT_BUS_KEY });

const sent = await bus.call("send_message", { to, text });

// `peek` leaves the member's other mail unseen, for whoever else reads it.
let answer;
for (let since = sent.seq; !answer; ) {
  const { messages, cursor } = await bus.call("wait_for_messages", { since, peek: true });
  answer = messages.find(({ in_reply_to }) => in_reply_to === sent.message_id);
  since = cursor;
}
await bus.call("ack_message", { id: answer.message_id });

console.log(answer.text);
// A request that expires is answered by an error.
process.exitCode = answer.kind === "error" ? 1 : 0;
