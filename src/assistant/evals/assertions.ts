import { z } from "zod";
import { plural, preview } from "#kernel";
import { inThread } from "#runtime";
import { MAX_PASSAGES, USUAL_PASSAGES } from "#workspace/documents";

export const TARGETS = ["chat", "agent", "rag", "tool"] as const;
export type Target = (typeof TARGETS)[number];

/** What the target did with a case. */
export interface Observed {
  output: string;
  calls: { name: string; input: string }[];
  /** The file of each passage that was found, best first. */
  sources: { file_id: string; name: string }[];
}

function compiles(pattern: string) {
  try {
    return Boolean(new RegExp(pattern, "i"));
  } catch {
    return false;
  }
}

const Words = z.string().min(1).max(1000);
const Pattern = Words.refine(compiles, "must be a JavaScript regular expression");
const Count = z.int().min(0);

const Fields = z.object({
  text: Words.optional().describe("For contains and not_contains"),
  pattern: Pattern.optional().describe("For regex"),
  doc: Words.optional().describe("For retrieves and recall_at_k: a file's name or id"),
  k: z
    .int()
    .min(1)
    .max(MAX_PASSAGES)
    .optional()
    .describe(`For recall_at_k: 1-${MAX_PASSAGES}, default ${USUAL_PASSAGES}`),
  tool: Words.optional().describe("For the assertions on tool calls. tool_call_count counts all without it"),
  arg_contains: Words.optional().describe("For calls_tool_with, in the arguments as JSON"),
  arg_regex: Pattern.optional().describe("For calls_tool_with"),
  min: Count.optional(),
  max: Count.optional(),
  equals: Count.optional(),
});
type Fields = z.output<typeof Fields>;

interface Rule {
  targets: readonly Target[];
  /** One field out of each group. */
  needs: (keyof Fields)[][];
  /** What is wrong, if anything is. */
  check(fields: Fields, observed: Observed): Promise<string | false> | string | false;
}

const has = (text: string, part = "") => text.toLowerCase().includes(part.toLowerCase());
const quoted = (text = "") => `"${preview(text, 80)}"`;

/** In a thread, since a pattern can backtrack for years. */
async function mismatchOf(pattern: string, texts: string[], problem: string) {
  const outcome = await inThread("pattern-worker.js", { pattern, texts }).catch(() => "gave up");
  if (outcome === "gave up") return `The pattern ${quoted(pattern)} took too long. Write a simpler one.`;
  return outcome === "false" && problem;
}

const callsOf = ({ calls }: Observed, tool: string | undefined) =>
  calls.filter(({ name }) => tool === undefined || name === tool);

function checkRecall({ doc = "", k = USUAL_PASSAGES }: Fields, { sources }: Observed) {
  const isIt = ({ file_id, name }: Observed["sources"][number]) =>
    [file_id, name, name.replace(/\.\w+$/, "")].some((each) => each.toLowerCase() === doc.toLowerCase());
  const place = sources.findIndex(isIt) + 1;
  if (place === 0) return `${quoted(doc)} was not found.`;
  return place > k && `${quoted(doc)} came in place ${place}, not in the first ${k}.`;
}

const AGENTS = ["chat", "agent"] as const;

const RULES = {
  contains: {
    targets: TARGETS,
    needs: [["text"]],
    check: ({ text }, { output }) => !has(output, text) && `The output lacks ${quoted(text)}.`,
  },
  not_contains: {
    targets: TARGETS,
    needs: [["text"]],
    check: ({ text }, { output }) => has(output, text) && `The output has ${quoted(text)}.`,
  },
  regex: {
    targets: TARGETS,
    needs: [["pattern"]],
    check: ({ pattern = "" }, { output }) =>
      mismatchOf(pattern, [output], `The output does not match ${quoted(pattern)}.`),
  },
  retrieves: { targets: ["rag"], needs: [["doc"]], check: ({ doc }, observed) => checkRecall({ doc }, observed) },
  recall_at_k: { targets: ["rag"], needs: [["doc"]], check: checkRecall },
  calls_tool: {
    targets: AGENTS,
    needs: [["tool"]],
    check: ({ tool }, observed) => callsOf(observed, tool).length === 0 && `${tool} was not called.`,
  },
  not_calls_tool: {
    targets: AGENTS,
    needs: [["tool"]],
    check: ({ tool }, observed) => callsOf(observed, tool).length > 0 && `${tool} was called.`,
  },
  calls_tool_with: {
    targets: AGENTS,
    needs: [["tool"], ["arg_contains", "arg_regex"]],
    check({ tool, arg_contains, arg_regex }, observed) {
      const inputs = callsOf(observed, tool).flatMap(({ input }) => (has(input, arg_contains) ? input : []));
      const problem = `${tool} was not called with ${[arg_contains, arg_regex].filter(Boolean).map(quoted).join(" and ")}.`;
      if (inputs.length === 0) return problem;
      return arg_regex !== undefined && mismatchOf(arg_regex, inputs, problem);
    },
  },
  tool_call_count: {
    targets: AGENTS,
    needs: [["min", "max", "equals"]],
    check({ tool, min = 0, max = Number.POSITIVE_INFINITY, equals }, observed) {
      const count = callsOf(observed, tool).length;
      const wanted = count < min ? `at least ${min}` : count > max ? `at most ${max}` : (equals ?? count);
      return wanted !== count && `It made ${plural(count, `${tool ?? "tool"} call`)}, and should make ${wanted}.`;
    },
  },
} satisfies Record<string, Rule>;

type Type = keyof typeof RULES;
const ruleFor = (type: Type): Rule => RULES[type];

export const Assertion = z
  .object({ type: z.enum(Object.keys(RULES) as Type[]), ...Fields.shape })
  .superRefine((assertion, context) => {
    for (const group of ruleFor(assertion.type).needs)
      if (group.every((field) => assertion[field] === undefined)) context.addIssue(`needs ${group.join(" or ")}`);
  });
export type Assertion = z.output<typeof Assertion>;

export const suits = ({ type }: Assertion, target: Target) => ruleFor(type).targets.includes(target);

export const isAboutRetrieval = (assertion: Assertion) => !suits(assertion, "chat");

/** A sentence for each that fails. */
export async function failuresOf(assertions: readonly Assertion[], observed: Observed): Promise<string[]> {
  const failures: (string | false)[] = [];
  for (const assertion of assertions) failures.push(await ruleFor(assertion.type).check(assertion, observed));
  return failures.filter((failure) => failure !== false);
}
