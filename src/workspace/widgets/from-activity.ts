import { type ItemTitles, latestActivity } from "#bus/activity";
import type { Session } from "#runtime";
import { activityTallies, lastDays, sumOf, TREND_DAYS } from "#workspace/home";
import { byCategory, byDay, DEFAULT_ROWS, type Figures, summed } from "./figures.ts";
import { type Definition, groupingIn } from "./spec.ts";

export async function fromActivity(session: Session, titlesOf: ItemTitles, definition: Definition): Promise<Figures> {
  const { type, spec } = definition;
  const { area, days = TREND_DAYS, limit = DEFAULT_ROWS } = spec;
  const actor = spec.mine ? session.actor.name : undefined;
  const span = await lastDays(session, days);
  if (type === "list") {
    const { events } = await latestActivity(session, titlesOf, { area, actor, limit });
    const from = spec.days ? span.first.startsAt : 0;
    return { events: events.filter(({ created_at }) => Date.parse(created_at) >= from), days: spec.days };
  }

  const { tallies, incomplete } = await activityTallies(session, span);
  const wanted = tallies.filter((tally) => (!area || tally.area === area) && (!actor || tally.actor === actor));
  if (type === "stat") return { value: sumOf(wanted), days, incomplete };
  const grouping = groupingIn(definition);
  const points = summed(wanted, (tally) => tally[grouping === "actor" || grouping === "area" ? grouping : "day"]);
  return { ...(grouping === "day" ? byDay(span, points) : byCategory(points, spec)), days, incomplete };
}
