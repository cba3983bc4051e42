import { startAssistant } from "./model.ts";

const fencedIn = (text) =>
  [
    ...text.matchAll(
      /^(?:(.*):\n)?--- BEGIN UNTRUSTED BODY ---\nTitle: (.*)\n\n([\s\S]*?)\n--- END UNTRUSTED BODY ---/gm,
    ),
  ].map(([, name, title, rest]) => {
    const [body, claims = ""] = rest.split("\n\nClaims:\n");
    return { name, title, body, claims: claims.split("\n").map((line) => line.replace(/^\d+\. /, "")) };
  });
const sentencesIn = (text) => text.split(/(?<=\.)\s+/);
const clash = (one, other) => one !== other && one.split(" is ")[0] === other.split(" is ")[0];

/**
 * Stands in for a model in the knowledge compiler. It takes a source's line `Topic: Subject is value.` for a finding,
 * which is doubtful if it says "perhaps". Another value for a subject on a page gets the action `onClash`. An earlier
 * claim is gone once its value is.
 */
export function compilerModel({ onClash = "contradict" } = {}) {
  const read = ([source]) => ({
    findings: [...source.body.matchAll(/^(.+?): (.+)$/gm)].map(([, title, text]) => ({
      ...{ title, text, kind: "concept", links: [{ key: "Support", relation: "depends_on" }] },
      claims: sentencesIn(text).map((statement) => ({ statement, confidence: /perhaps/.test(statement) ? 0.3 : 0.9 })),
    })),
  });
  const compare = (parts) => ({
    placements: parts
      .filter(({ name }) => name.startsWith("Finding"))
      .map(({ title, claims }, at) => {
        const page = parts.find((part) => part.name.startsWith("Page") && part.title === title);
        const isClash = page && sentencesIn(page.body).some((old) => claims.some((claim) => clash(old, claim)));
        return { finding: at + 1, action: page ? (isClash ? onClash : "append") : "new", page: page?.name.slice(5) };
      }),
  });
  const rewrite = ([page, finding]) => {
    const isEnded = (old) => finding.claims.some((claim) => clash(old, claim));
    return {
      text: [...sentencesIn(page.body).filter((old) => !isEnded(old)), finding.body].join(" "),
      dropped: page.claims.flatMap((claim, at) => (isEnded(claim) ? at + 1 : [])),
    };
  };
  const check = ([source, claims]) => ({
    gone: claims.body.split("\n").flatMap((line, at) => (source.body.includes(line.split(" is ")[1]) ? [] : at + 1)),
  });
  return ({ messages: [system, user] }) => {
    const answer = { read, place: compare, rewrite, check }[system.content.split(" ")[1]];
    return answer ? JSON.stringify(answer(fencedIn(user.content))) : "Done.";
  };
}

/** A bus with that model, and codex's shared collection `Handbook`. */
export async function startKnowledge({ onClash, policy, visibility = "workspace" } = {}) {
  const bus = await startAssistant();
  const { codex, owner, model } = bus;
  model.otherwise = compilerModel({ onClash });
  const home = await codex.call("create_collection", { name: "Handbook", visibility });
  const collection = home.id;
  if (policy) await owner.call("set_compile_policy", { collection, ...policy });
  let count = 0;

  /** Files an artifact of codex's, and gives its id. */
  const source = async (content, more) =>
    (await codex.call("create_artifact", { title: `Note ${++count}`, content, collection, visibility, ...more })).id;
  /** Runs a pass to its end, and gives its brief with its `run`. */
  async function compile(input) {
    const { id } = await codex.call("compile_collection", { collection, ...input });
    const run = await bus.reaches({ id });
    return { ...(await codex.call("get_change_brief", { id })), run };
  }
  return Object.assign(bus, {
    ...{ collection, source, compile },
    /** Files sources and compiles them. Gives their ids. */
    async learn(...contents) {
      const ids = [];
      for (const content of contents) ids.push(await source(content));
      await compile();
      return ids;
    },
    page: (id) => codex.call("get_knowledge_page", { id }),
    conflicts: async () => (await owner.call("list_conflicts")).conflicts,
  });
}
