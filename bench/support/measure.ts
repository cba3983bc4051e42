export function percentile(values: readonly number[], share: number): number {
  return values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))] ?? Number.NaN;
}

export const median = (values: readonly number[]) => percentile(values, 0.5);

/** In milliseconds. */
export async function timed(work: () => unknown): Promise<number> {
  const startedAt = performance.now();
  await work();
  return performance.now() - startedAt;
}

export async function timings(count: number, work: () => unknown): Promise<number[]> {
  const times = [];
  for (let done = 0; done < count; done++) times.push(await timed(work));
  return times;
}

/** Each sender calls again as soon as it is answered. */
export async function load(senders: readonly (() => Promise<unknown>)[], seconds: number) {
  const endsAt = performance.now() + seconds * 1000;
  const times: number[] = [];
  const elapsed = await timed(() =>
    Promise.all(
      senders.map(async (send) => {
        while (performance.now() < endsAt) times.push(await timed(send));
      }),
    ),
  );
  return { perSecond: (times.length / elapsed) * 1000, p99: percentile(times, 0.99) };
}

/** Takes turns, after one round that is thrown away, so that a slow spell of the machine falls on every side alike. */
export async function alternate<Side extends string, Sample>(
  rounds: number,
  sides: Record<Side, () => Promise<Sample>>,
) {
  const names = Object.keys(sides) as Side[];
  const samples = Object.fromEntries(names.map((name) => [name, [] as Sample[]])) as Record<Side, Sample[]>;
  for (let round = 0; round <= rounds; round++) {
    for (const name of names) {
      const sample = await sides[name]();
      if (round > 0) samples[name].push(sample);
    }
  }
  return samples;
}
