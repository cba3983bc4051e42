import { invalid, preview } from "#kernel";

export interface StepDraft {
  title: string;
  assignee: string;
  estimate?: string | undefined;
  depends_on?: (string | number)[] | undefined;
}

export interface Step {
  /** The number in its task's code. */
  number: number;
  title: string;
  assignee: string;
  estimate: string | null;
  /** Positions of earlier steps, from 1. */
  depends_on: number[];
}

const comparable = (title: string) => title.trim().toLowerCase();

/** A step may depend only on earlier ones, so a plan can hold no cycle. */
export function resolveDependencies(drafts: readonly StepDraft[], index: number): number[] {
  const positions = (drafts[index]?.depends_on ?? []).map((reference) => {
    const problem = (why: string) =>
      invalid(`Step ${index + 1} depends on ${JSON.stringify(preview(String(reference), 80))}, ${why}`);
    const titled = drafts.flatMap(({ title }, at) =>
      typeof reference === "string" && comparable(title) === comparable(reference) ? [at + 1] : [],
    );
    const earlier = titled.filter((position) => position <= index);
    if (earlier.length > 1) throw problem("which is the title of several steps. Use its number, counted from 1.");

    const position = earlier[0] ?? titled[0] ?? Number(reference);
    if (!Number.isInteger(position) || position < 1 || position > drafts.length) {
      throw problem("which is no step of this plan. Use an earlier step's title, or its number from 1.");
    }
    if (position > index)
      throw problem("which does not come before it. List each step after those that it depends on.");
    return position;
  });
  return [...new Set(positions)].sort((a, b) => a - b);
}

/** An edit keeps a step's code if it keeps its title, or else its place. Undefined means that it needs a new one. */
export function inheritedNumbers(before: readonly Step[], drafts: readonly StepDraft[]): (number | undefined)[] {
  const free = new Set(before);
  const claim = (step: Step | undefined) => (step && free.delete(step) ? step.number : undefined);
  const byTitle = drafts.map(({ title }) => claim([...free].find((step) => step.title === title)));
  return byTitle.map((number, index) => number ?? claim(before[index]));
}
