import { useNavigate } from "@tanstack/react-router";
import { FlaskConical, Plus } from "lucide-react";
import { useList, write } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import { RunTabs } from "../runs/tabs.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Facts, List, Row, ShowMore } from "../ui/list.tsx";
import { Page } from "../ui/page.tsx";
import { Empty, Loaded } from "../ui/states.tsx";
import { plural } from "../ui/words.ts";
import { SuiteForm, type SuiteSettings } from "./suite-form.tsx";
import { Outcome, TARGETS } from "./words.tsx";

const limit = 50;

export default function SuitesPage() {
  const { is_admin } = useMe();
  const list = useList(
    "GET /evals",
    { limit },
    {
      changedBy: ["eval", "run.started", "run.ended"],
      rows: (page) => page.suites,
      next: (page, pages) => page.more && { offset: pages.length * limit },
    },
  );
  const empty = (
    <Empty icon={FlaskConical} title={is_admin ? "No eval suites yet" : "Evals are for administrators"}>
      A suite is a list of cases that shows whether an agent, document search or a tool does what you expect, and which
      model does it best.
    </Empty>
  );
  return (
    <Page title="Evals" actions={is_admin && <NewSuite />}>
      <RunTabs at="/runs/evals">
        <Loaded query={list} empty={empty}>
          {(suites) => (
            <div>
              <List>
                {suites.map(({ id, name, description, target, agent, case_count, runs: [run] }) => (
                  <Row
                    key={id}
                    to={`/runs/evals/${id}`}
                    title={name}
                    detail={
                      <Facts>
                        <span>{agent ?? TARGETS[target].label}</span>
                        <span>{plural(case_count, "case")}</span>
                        {description && <span>{description}</span>}
                      </Facts>
                    }
                  >
                    {run && <Outcome run={run} />}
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

function NewSuite() {
  const navigate = useNavigate();
  async function create(settings: SuiteSettings) {
    const { id } = await write("POST /evals", settings);
    await navigate({ to: `/runs/evals/${id}` });
  }
  const trigger = (
    <Button look="primary" icon={Plus}>
      New suite
    </Button>
  );
  return (
    <Dialog title="New eval suite" trigger={trigger}>
      {(close) => <SuiteForm save={create} onCancel={close} />}
    </Dialog>
  );
}
