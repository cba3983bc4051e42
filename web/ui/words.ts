export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** `changes_requested` as "Changes requested". */
export const inWords = (name: string) => name.replace(/[_.]/g, " ").replace(/^./, (first) => first.toUpperCase());

/** A name that nothing else has, since saving under one replaces it. */
export const nameFor = (title: string) =>
  `${
    title
      .toLowerCase()
      .match(/[a-z]+/)?.[0]
      .slice(0, 40) ?? "new"
  }-${Date.now().toString(36)}`;
