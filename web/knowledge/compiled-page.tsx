import { BadgeCheck, Pencil } from "lucide-react";
import { useRead, write } from "../api/operations.ts";
import { ItemActions, ItemForm } from "../items/parts.ts";
import { Badge } from "../ui/badge.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextArea } from "../ui/fields.tsx";
import { Facts, List, Row } from "../ui/list.tsx";
import { Markdown } from "../ui/markdown.tsx";
import { Notice } from "../ui/notice.tsx";
import { Page, Section } from "../ui/page.tsx";
import { Loaded } from "../ui/states.tsx";
import { Time } from "../ui/time.tsx";
import { inWords } from "../ui/words.ts";
import { ConflictCard, useConflicts } from "./conflicts.tsx";
import { knowledgePage } from "./index.ts";
import { Claimed, type CompiledPage, keyOf, STATUSES, StatusBadge } from "./parts.tsx";

const DOUBTS: Partial<Record<CompiledPage["status"], string>> = {
  contradicted: "A source contradicts this page. Both sides are below.",
  "needs-review": "An update to this page waits below.",
  stale: "Nothing has borne this page out lately, or some of its evidence is gone. Confirm it if it is still right.",
};

const RELATIONS = {
  related: { to: "Related", from: "Related" },
  part_of: { to: "Part of", from: "Includes" },
  depends_on: { to: "Depends on", from: "Needed by" },
  supports: { to: "Supports", from: "Supported by" },
};

export default function CompiledPageView({ id }: { id: string }) {
  const read = useRead("GET /knowledge-pages/:id", { id });
  const { data } = read;
  return (
    <Page
      title={data?.title ?? "Knowledge page"}
      parent={knowledgePage}
      actions={data && <ItemActions kind={knowledgePage} item={data} />}
    >
      <Loaded query={read}>{(page) => <Contents page={page} />}</Loaded>
    </Page>
  );
}

function Contents({ page }: { page: CompiledPage }) {
  const { id, version, status, claims, links } = page;
  const conflicts = useConflicts({ page_id: id }).data ?? [];
  return (
    <>
      <div className="space-y-3">
        <div className="flex flex-wrap items-center gap-2">
          <StatusBadge status={status} />
          <Facts>
            <span>{inWords(page.page_kind)}</span>
            <span className="font-mono wrap-anywhere">{page.key}</span>
            <span>
              Checked <Time at={page.checked_at} />
            </span>
            {page.confirmed_by && <span>Last confirmed by {page.confirmed_by}</span>}
          </Facts>
          {[...new Set(page.labels)].map((label) => (
            <Badge key={label}>{label}</Badge>
          ))}
        </div>
        {DOUBTS[status] && <Notice tone={STATUSES[status][1]}>{DOUBTS[status]}</Notice>}
        <div className="card p-4 md:p-5">
          <Markdown>{page.text}</Markdown>
        </div>
        <div className="flex gap-2">
          <Edit page={page} />
          {(status === "compiled" || status === "stale") && (
            <Button icon={BadgeCheck} action={() => write("POST /knowledge-pages/:id/confirm", { id, version })}>
              Confirm
            </Button>
          )}
        </div>
      </div>
      {conflicts.length > 0 && (
        <Section title="Waiting for a person">
          <div className="space-y-3">
            {conflicts.map((conflict) => (
              <ConflictCard key={conflict.id} conflict={conflict} />
            ))}
          </div>
        </Section>
      )}
      {claims.length > 0 && (
        <Section title="Claims and their sources">
          <List>
            {claims.map((claim) => (
              <Claimed key={keyOf(claim)} claim={claim} className="px-4 py-3" />
            ))}
          </List>
        </Section>
      )}
      {links.length > 0 && (
        <Section title="Linked pages">
          <List>
            {links.map(({ id: other, title, relation, direction }) => (
              <Row key={`${direction} ${other}`} title={title} to={`/knowledge/${other}`}>
                {RELATIONS[relation][direction]}
              </Row>
            ))}
          </List>
        </Section>
      )}
    </>
  );
}

const Edit = ({ page }: { page: CompiledPage }) => (
  <Dialog title="Edit the page" isWide trigger={<Button icon={Pencil}>Edit</Button>}>
    {(close) => (
      <ItemForm
        item={page}
        submit="Save"
        onCancel={close}
        action={(values, version) =>
          write("POST /knowledge-pages", { id: page.id, version, mode: "revise", text: values.text("text") }).then(
            close,
          )
        }
      >
        {(from) => (
          <TextArea
            label="Text"
            name="text"
            hint="Markdown. Saving confirms the page, so that it is no longer rewritten unattended."
            defaultValue={from.text}
            required
            autoFocus
          />
        )}
      </ItemForm>
    )}
  </Dialog>
);
