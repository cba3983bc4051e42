import { useQuery } from "@tanstack/react-query";
import { ChartColumn } from "lucide-react";
import { useState } from "react";
import { call, type Output } from "../api/client.ts";
import { useRead } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { dollars } from "../runs/figures.ts";
import { NoModel } from "../runs/no-model.tsx";
import { Select } from "../ui/fields.tsx";
import { Headline } from "../ui/headline.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { plural } from "../ui/words.ts";
import { Budgets } from "./budgets.tsx";
import { BY_COST, BY_TOKENS, DailyChart, Shares } from "./charts.tsx";

const PERIODS = ["7", "30", "90"].map((days) => [days, `Last ${days} days`] as const);

export default function UsagePage() {
  const { is_admin } = useMe();
  const [days, setDays] = useState("30");
  const read = useRead("GET /usage", { days: Number(days) }, { changedBy: ["run.ended"], keepPrevious: true });
  const period = (
    <Select label="Period" hideLabel options={PERIODS} value={days} onChange={({ target }) => setDays(target.value)} />
  );
  return (
    <Page title={is_admin ? "Usage" : "Your usage"} actions={period}>
      <NoModel />
      {is_admin && <Balance />}
      <Loaded query={read}>{(usage) => <Report usage={usage} />}</Loaded>
      {is_admin && <Budgets />}
    </Page>
  );
}

function Report({
  usage: { total, by_day, by_model, by_context, by_member, by_agent },
}: {
  usage: Output<"GET /usage">;
}) {
  if (total.calls === 0) {
    return (
      <Empty icon={ChartColumn} title="No model calls in this period">
        Their tokens and cost are counted here.
      </Empty>
    );
  }
  // A local model has no price.
  const measure = total.cost_usd > 0 ? BY_COST : BY_TOKENS;
  const figures = {
    Cost: dollars(total.cost_usd),
    Calls: total.calls.toLocaleString("en"),
    "Tokens in": total.input_tokens.toLocaleString("en"),
    "Tokens out": total.output_tokens.toLocaleString("en"),
  };
  return (
    <>
      <div className="space-y-3">
        <Headline of={figures} />
        {total.unpriced_calls > 0 && (
          <p className="text-[13px] text-muted">
            The cost leaves out {plural(total.unpriced_calls, "call")} for which the provider reported no price.
          </p>
        )}
      </div>
      <Section title="By day">
        <DailyChart days={by_day} measure={measure} />
      </Section>
      <div className="grid gap-x-6 gap-y-8 md:grid-cols-2">
        {Object.entries({ model: by_model, context: by_context, member: by_member, agent: by_agent }).map(
          ([name, rows]) => (
            <Section key={name} title={`By ${name}`}>
              <Shares rows={rows} measure={measure} />
            </Section>
          ),
        )}
      </div>
    </>
  );
}

function Balance() {
  const { data, error } = useQuery({
    queryKey: ["balance"],
    queryFn: () => call("POST /usage/balance", {}),
    meta: { changedBy: ["model"] },
    staleTime: 60_000,
  });
  if (error) return <Notice tone="warn">{error.message}</Notice>;
  if (!data?.balance) return null;
  const { used_usd, remaining_usd } = data.balance;
  return (
    <Notice>
      This OpenRouter key has spent {dollars(used_usd)} in all, and has{" "}
      {remaining_usd === null ? "no limit" : `${dollars(remaining_usd)} left`}.
    </Notice>
  );
}
