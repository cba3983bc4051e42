import type { Output } from "../api/client.ts";
import { useRead, write } from "../api/operations.ts";
import { dollars, tokens } from "../runs/figures.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { Facts, List, Row } from "../ui/list.tsx";
import { Meter } from "../ui/meter.tsx";
import { Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";

type Budget = Output<"GET /budgets">["budgets"][number];

export const Budgets = () => (
  <Section title="Budgets for this month">
    <Loaded query={useRead("GET /budgets", {}, { changedBy: ["budget", "run.ended", "member"] })}>
      {({ budgets }) => (
        <List>
          {budgets.map((budget) => (
            <BudgetRow key={budget.agent ?? ""} budget={budget} />
          ))}
        </List>
      )}
    </Loaded>
  </Section>
);

function BudgetRow({ budget }: { budget: Budget }) {
  const { agent, spent, raises, is_spent } = budget;
  const name = agent ?? "the workspace";
  const measures = [
    { used: spent.cost_usd, limit: budget.max_cost_usd, inWords: dollars },
    { used: spent.tokens, limit: budget.max_tokens, inWords: tokens },
  ].map(({ limit, ...measure }) => ({ ...measure, limit: limit === null ? null : limit * (1 + raises) }));
  const shares = measures.flatMap(({ used, limit }) => (limit === null ? [] : limit === 0 ? 1 : used / limit));
  const detail = (
    <>
      <Facts>
        {measures.map(({ used, limit, inWords }) => (
          <span key={inWords(0)}>{limit === null ? inWords(used) : `${inWords(used)} of ${inWords(limit)}`}</span>
        ))}
        {shares.length === 0 && <span>No limit</span>}
      </Facts>
      {shares.length > 0 && (
        <div className="mt-1.5">
          <Meter share={Math.max(...shares)} tone={is_spent ? "bad" : "good"} />
        </div>
      )}
    </>
  );
  return (
    <Row title={agent ?? "Whole workspace"} detail={detail}>
      {is_spent && <Badge tone="bad">Used up</Badge>}
      <Dialog title={`Monthly budget of ${name}`} trigger={<Button label={`Set the budget of ${name}`}>Set</Button>}>
        {(close) => <BudgetForm budget={budget} close={close} />}
      </Dialog>
    </Row>
  );
}

function BudgetForm({ budget: { agent, max_cost_usd, max_tokens }, close }: { budget: Budget; close(): void }) {
  function save({ text }: Values) {
    const limit = (name: string) => (text(name) === "" ? undefined : Number(text(name)));
    return write("PUT /budgets", {
      agent: agent ?? undefined,
      max_cost_usd: limit("dollars"),
      max_tokens: limit("tokens"),
    }).then(close);
  }
  return (
    <Form submit="Save" action={save} onCancel={close}>
      <TextField
        label="Dollars"
        name="dollars"
        type="number"
        min={0}
        step="any"
        placeholder="No limit"
        defaultValue={max_cost_usd ?? ""}
        hint="When either limit is reached, runs stop and an administrator is asked."
        autoFocus
      />
      <TextField
        label="Tokens"
        name="tokens"
        type="number"
        min={0}
        placeholder="No limit"
        defaultValue={max_tokens ?? ""}
        hint="For a provider that reports no price."
      />
    </Form>
  );
}
