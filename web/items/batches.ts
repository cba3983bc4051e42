/** The most that the server changes in one call. */
const BATCH = 200;

export async function inBatches(ids: string[], send: (some: string[]) => Promise<unknown>): Promise<void> {
  for (let start = 0; start < ids.length; start += BATCH) await send(ids.slice(start, start + BATCH));
}
