import { useNavigate } from "@tanstack/react-router";
import { Plus, Repeat } from "lucide-react";
import type { Input } from "../api/client.ts";
import { useList, write } from "../api/operations.ts";
import { NoModel } from "../runs/no-model.tsx";
import { RunTabs } from "../runs/tabs.tsx";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { List, Row, ShowMore } from "../ui/list.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { LoopForm } from "./loop-form.tsx";
import { LoopStatus, scoreInWords } from "./words.tsx";

const limit = 50;

export default function LoopsPage() {
  const list = useList(
    "GET /loops",
    { limit },
    {
      changedBy: ["loop", "run.started", "run.ended"],
      rows: (page) => page.loops,
      next: (page, pages) => page.more && { offset: pages.length * limit },
    },
  );
  const empty = (
    <Empty icon={Repeat} title="No loops yet">
      In a loop, an agent tries a goal round after round. Each try is scored, and the best is kept.
    </Empty>
  );
  return (
    <Page title="Loops" actions={<NewLoop />}>
      <RunTabs at="/runs/loops">
        <NoModel />
        <Loaded query={list} empty={empty}>
          {(loops) => (
            <div>
              <List>
                {loops.map(({ id, name, goal, active, runs: [run] }) => (
                  <Row key={id} to={`/runs/loops/${id}`} title={name} detail={goal}>
                    {run && run.best_score !== null && (
                      <span className="max-md:hidden">Best {scoreInWords(run.best_score)}</span>
                    )}
                    {active ? run && <LoopStatus run={run} /> : <Badge>Off</Badge>}
                  </Row>
                ))}
              </List>
              <ShowMore list={list} />
            </div>
          )}
        </Loaded>
      </RunTabs>
    </Page>
  );
}

function NewLoop() {
  const navigate = useNavigate();
  async function create(settings: Input<"POST /loops">) {
    const { id } = await write("POST /loops", settings);
    await navigate({ to: `/runs/loops/${id}` });
  }
  const trigger = (
    <Button look="primary" icon={Plus}>
      New loop
    </Button>
  );
  return (
    <Dialog title="New loop" trigger={trigger}>
      {(close) => <LoopForm save={create} onCancel={close} />}
    </Dialog>
  );
}
