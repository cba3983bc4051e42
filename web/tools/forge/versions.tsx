import { useRead, write } from "../../api/operations.ts";
import { Badge } from "../../ui/badge.tsx";
import { Button } from "../../ui/button.tsx";
import { CodeBlock } from "../../ui/code-block.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Form } from "../../ui/form.tsx";
import { Facts, List, Row } from "../../ui/list.tsx";
import { Section } from "../../ui/page.tsx";
import { Loaded } from "../../ui/states.tsx";
import { Time } from "../../ui/time.tsx";
import { withHiddenShown } from "../code.ts";
import type { Saved } from "./writing.ts";

export const Versions = ({ saved: { name, version: current, versions } }: { saved: Saved }) => (
  <Section title="Versions">
    <List>
      {versions.map(({ version, saved_by, saved_at, restored_from, request }) => (
        <Row
          key={version}
          title={`Version ${version}`}
          detail={
            <Facts>
              <span>{saved_by}</span>
              <Time at={saved_at} />
              {restored_from ? <span>restores version {restored_from}</span> : request && <span>“{request}”</span>}
            </Facts>
          }
        >
          {version === current ? (
            <Badge tone="good">In use</Badge>
          ) : (
            <Dialog
              title={`${name}, version ${version}`}
              isWide
              trigger={<Button label={`View version ${version}`}>View</Button>}
            >
              {(close) => <Earlier name={name} version={version} close={close} />}
            </Dialog>
          )}
        </Row>
      ))}
    </List>
  </Section>
);

function Earlier({ name, version, close }: { name: string; version: number; close(): void }) {
  const restore = () => write("POST /functions/:name/restore", { name, version }).then(close);
  return (
    <Loaded query={useRead("GET /functions/:name", { name, version }, { changedBy: ["tool"] })}>
      {({ description, source }) => (
        <Form submit="Restore" action={restore} onCancel={close}>
          <p className="text-muted">{description}</p>
          <CodeBlock label="Source">{withHiddenShown(source)}</CodeBlock>
        </Form>
      )}
    </Loaded>
  );
}
