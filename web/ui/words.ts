export const plural = (count: number, noun: string) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/** `changes_requested` as "Changes requested". */
export const inWords = (name: string) => name.replace(/[_.]/g, " ").replace(/^./, (first) => first.toUpperCase());
