import { CircleAlert, Plus, X } from "lucide-react";
import { useState } from "react";
import { write } from "../api/operations.ts";
import { pathOf } from "../items/kind.ts";
import { ItemFacts, ItemsPage, useItems } from "../items/parts.ts";
import { Button } from "../ui/button.tsx";
import { ColumnFrame, Columns } from "../ui/columns.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Form, type Values } from "../ui/form.tsx";
import { CoverLink } from "../ui/list.tsx";
import { featureRequest } from "./index.ts";
import { type FeatureRequest, IdeaFields, ideaIn, LANES, WorkBadges } from "./request.tsx";
import { addScreenshots, PickScreenshots } from "./screenshots.tsx";

export default function BoardPage() {
  const items = useItems(
    featureRequest,
    "GET /feature-requests",
    { limit: 200 },
    { rows: (page) => page.feature_requests },
  );
  const trigger = (
    <Button look="primary" icon={Plus}>
      New idea
    </Button>
  );
  return (
    <ItemsPage
      items={items}
      isWide
      about="File an idea. Once an administrator approves it, an agent builds it, and a second approval ships it."
      actions={
        <Dialog title="New idea" trigger={trigger}>
          {(close) => <NewIdea collections={items.filter.collections} close={close} />}
        </Dialog>
      }
    >
      {(requests) => (
        <Columns>
          {Object.entries(LANES).map(([lane, { label, icon, empty }]) => {
            const cards = requests.filter(({ status }) => status === lane);
            return (
              <ColumnFrame key={lane} label={label} icon={icon} count={cards.length}>
                {cards.length === 0 && <p className="px-3 py-4 text-center text-xs text-muted">{empty}</p>}
                <ul aria-label={label} className="space-y-1.5 p-1.5 empty:hidden">
                  {cards.map((request) => (
                    <Card key={request.id} request={request} />
                  ))}
                </ul>
              </ColumnFrame>
            );
          })}
        </Columns>
      )}
    </ItemsPage>
  );
}

const Card = ({ request }: { request: FeatureRequest }) => (
  <li className="card relative space-y-1.5 p-3 hover:border-edge">
    {request.screenshots[0] && (
      <img src={request.screenshots[0]} alt="" loading="lazy" className="h-20 w-full rounded-md border object-cover" />
    )}
    <div className="line-clamp-3 font-medium">
      <CoverLink to={pathOf(featureRequest, request.id)}>{request.title}</CoverLink>
    </div>
    <WorkBadges request={request} />
    {request.error && (
      <p className="flex gap-1.5 text-xs text-bad">
        <CircleAlert className="size-3.5" />
        <span className="line-clamp-3">{request.error}</span>
      </p>
    )}
    <div className="truncate text-muted">
      <ItemFacts item={request} />
    </div>
  </li>
);

function NewIdea({ collections, close }: { collections: string[]; close(): void }) {
  const [files, setFiles] = useState<File[]>([]);
  const add = (more: File[]) => setFiles([...files, ...more]);
  async function file(values: Values) {
    const { id } = await write("POST /feature-requests", { ...ideaIn(values), collections });
    await addScreenshots(id, files);
    close();
  }
  return (
    <div onPaste={({ clipboardData }) => clipboardData.types.includes("text/rtf") || add([...clipboardData.files])}>
      <Form submit="File idea" onCancel={close} action={file}>
        <IdeaFields />
        <div className="flex flex-wrap items-center gap-2">
          <PickScreenshots onPick={add} />
          {files.length === 0 && <span className="text-xs text-muted">Or paste one.</span>}
          {files.map((picked, index) => (
            <Button
              // biome-ignore lint/suspicious/noArrayIndexKey: pasted images all have the same name
              key={index}
              look="quiet"
              icon={X}
              label={`Remove ${picked.name}`}
              onPress={() => setFiles(files.filter((other) => other !== picked))}
            >
              {picked.name}
            </Button>
          ))}
        </div>
      </Form>
    </div>
  );
}
