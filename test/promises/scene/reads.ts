// Each step of the scene makes something, and returns the reads that show it. A read must describe the data alone: not
// the version, the engine or a ranking.

interface Narrowing {
  /** Picks one entry of a list to which a later version may add its own. */
  entry?: [list: string, field: string, value: unknown];
  /** Fields, at any depth, that are the version's wording, its defaults, or a link that is signed anew each time. */
  without?: string[];
}

const ALWAYS_WITHOUT = ["notice", "next", "warning", "choices"];

const readAs =
  (as) =>
  (name, input = {}, { entry, without = [] }: Narrowing = {}) => ({
    ...{ as, name, input, entry },
    without: [...ALWAYS_WITHOUT, ...without],
  });

/** A read by codex, with its key. */
export const agent = readAs("agent");
/** A read by the owner, with a session. */
export const person = readAs("person");
