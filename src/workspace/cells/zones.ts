const DAY = 86_400_000;

/** How far a zone's clocks are ahead of UTC. `Intl` is slow, so it is asked once a day, except on days when they change. */
export function offsetsIn(timeZone: string) {
  let format: Intl.DateTimeFormat | undefined;
  const byDay = new Map<number, number>();

  function exactly(instant: number): number {
    if (timeZone === "UTC") return 0;
    format ??= new Intl.DateTimeFormat("en", { timeZone, timeZoneName: "longOffset" });
    const [, sign, hours = 0, minutes = 0, seconds = 0] =
      /GMT([+-])(\d+):(\d+)(?::(\d+))?/.exec(format.format(instant)) ?? [];
    return (sign === "-" ? -1000 : 1000) * ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds));
  }

  function atStartOf(day: number): number {
    const offset = byDay.get(day) ?? exactly(day * DAY);
    byDay.set(day, offset);
    return offset;
  }

  function at(instant: number): number {
    const day = Math.floor(instant / DAY);
    const offset = atStartOf(day);
    return offset === atStartOf(day + 1) ? offset : exactly(instant);
  }

  /** For what the clocks showed, given as if in UTC. Of an hour that they repeat, the first is meant. */
  function whenShowing(clock: number): number {
    const [before, after] = [at(clock - DAY), at(clock + DAY)];
    return at(clock - before) !== before && at(clock - after) === after ? after : before;
  }

  return { at, whenShowing };
}
