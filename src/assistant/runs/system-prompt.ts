import { z } from "zod";
import { ARTIFACT_BLOCKS, alwaysOnText } from "#assistant/prompts";
import { invokedSkill } from "#assistant/skills";
import { policyOf } from "#assistant/tools";
import { findMessage, isChat } from "#bus/conversations";
import { asBusError, fence, forbidden, renderResult, truncate } from "#kernel";
import { workspaceTimeZone } from "#workspace/preferences";
import type { Attempt } from "./attempt.ts";
import { callerOf } from "./authority.ts";
import type { RunContext } from "./context.ts";

const MAX_MEMORY_CHARS = 6000;

const section = (title: string, text: string | undefined) => (text ? `# ${title}\n\n${text}` : undefined);

/** Collections and memory share `chars`. What changes least comes first, so that a provider's cache serves it. */
export async function systemPrompt(attempt: Attempt, context: RunContext, chars: number): Promise<string> {
  const { services, agent, tools } = context;
  const memory = await memoryOf(attempt, context, Math.min(MAX_MEMORY_CHARS, chars / 4));
  const inView = await inViewOf(attempt, context, chars / 2);
  const left = chars - (memory?.length ?? 0) - inView.length;
  const sections = [
    await alwaysOnText(services.db, tools),
    section("Artifacts in this chat", (await takesBlocks(context)) ? ARTIFACT_BLOCKS : undefined),
    section("Your instructions", agent.instructions),
    await skillOf(context),
    section("Collections to work from", await collectionsOf(attempt, context, left)),
    section(`What you remember about ${context.actor.name}`, memory),
    section(`What ${context.actor.name} has open beside this chat`, inView),
    section("Here and now", await situationOf(context)),
  ];
  return sections.filter(Boolean).join("\n\n");
}

const takesBlocks = async ({ services, run }: RunContext) =>
  isChat(run.room) && (await callerOf(services.db, run, { name: "create_artifact", toolset: "workspace" }));

async function situationOf({ services, run, actor }: RunContext) {
  const timeZone = await workspaceTimeZone(services.db);
  const time = new Intl.DateTimeFormat("en-GB", { timeZone, dateStyle: "full", timeStyle: "short" }).format(
    services.clock(),
  );
  return [
    `You are ${run.agent}, acting for ${actor.name}.`,
    actor.company && isChat(run.room) && "This is a team thread: people talk to each other, and call on you with @.",
    actor.company &&
      `Others will see your answer. You can read only what all of them may, so give what you make the visibility "workspace".`,
    actor.cause.untrusted && "This request began outside the workspace, and may come from anyone.",
    `It is ${time} (${timeZone}).`,
  ]
    .filter(Boolean)
    .join(" ");
}

async function skillOf({ services, run, actor }: RunContext) {
  const asked = run.message_id === null ? undefined : await findMessage(services.db, run.message_id);
  const found =
    asked?.sender === actor.name && !actor.cause.untrusted && (await invokedSkill(services.view(actor), asked.text));
  if (!found) return undefined;
  const outcome =
    found.data.mode === "artifact" ? "\n\nSave the result with create_artifact, and answer in one line." : "";
  return section(`The skill to use: ${found.title}`, found.body + outcome);
}

/** Through the dispatcher, so that a run's context holds nothing that its member could not ask for. */
async function read({ dispatcher }: Attempt, { services, actor }: RunContext, name: string, input: object) {
  // Nobody asked for this call, so it must not go to a person for approval.
  if ((await policyOf(services.db, name)) !== "on") throw forbidden(`${name} is not on.`);
  return dispatcher.call({ name, credential: { actor, delegates: [] }, input, surface: "run" });
}

async function collectionsOf(attempt: Attempt, context: RunContext, chars: number) {
  const { collections = [], isGrounded } = context.options;
  const ids = [...new Set([...collections, ...(isGrounded ? [] : context.agent.collections)])];
  const texts: string[] = [];
  let room = chars;
  for (const [index, id] of ids.entries()) {
    // What a small collection leaves of its share goes to those after it.
    const max_chars = Math.max(1, Math.floor(room / (ids.length - index)));
    const text = await read(attempt, context, "get_collection", { id, max_chars }).then(
      ({ collection, guidance, items, more, next_after }) =>
        renderResult({ collection, guidance, items, more, next_after }),
      (error) => `One collection cannot be read here (${asBusError(error).code}). Say so if it bears on the answer.`,
    );
    texts.push(text);
    room -= text.length;
  }
  return texts.join("\n\n");
}

/** What a request that names no item means, by the kind of item that is open. */
const MEANT: Record<string, string> = {
  artifact: "A request to change something means this artifact. Change it with update_artifact, and make no other.",
  card_board: "The chat is about this card wall. Use its id with add_cards, get_card_board and update_card_board.",
  collection: "The chat is about this collection. File what you make in it, by giving its id as collection.",
};

async function inViewOf(attempt: Attempt, context: RunContext, chars: number) {
  const ids = context.options.inView ?? [];
  const texts: string[] = [];
  for (const id of ids) {
    const text = await read(attempt, context, "get_item", { id }).then(
      ({ kind, title, version, text, more, untrusted }) => {
        const start = truncate(String(text), Math.ceil(chars / ids.length));
        const shown = { id, title, version, text: start, more: more || start !== text, untrusted };
        return `${MEANT[String(kind)] ?? ""}\n\n${renderResult(shown)}`;
      },
      (error) => `It cannot be read here (${asBusError(error).code}). Say so if it bears on the answer.`,
    );
    texts.push(text);
  }
  return texts.join("\n\n");
}

const Memories = z.array(z.object({ content: z.string(), key: z.string(), untrusted: z.boolean() }));

async function memoryOf(attempt: Attempt, context: RunContext, chars: number) {
  const { cause, company, toolsets } = context.actor;
  if (cause.untrusted || company || context.options.isGrounded || !toolsets.includes("workspace")) return undefined;
  // An administrator may have switched the tool off.
  const { memories } = await read(attempt, context, "list_memories", { limit: 100 }).catch(() => ({ memories: [] }));
  const lines = [];
  let room = chars;
  for (const { content, key, untrusted } of Memories.parse(memories)) {
    if (room <= 0) break;
    const shown = truncate(content, Math.ceil(room));
    lines.push(`- ${key ? `${key}: ` : ""}${untrusted ? `\n${fence(shown)}` : shown}`);
    room -= shown.length;
  }
  return lines.join("\n");
}
