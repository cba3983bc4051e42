import { Check, CloudOff, LoaderCircle, Pencil } from "lucide-react";
import { type ComponentType, type ReactNode, Suspense, useEffect, useMemo, useSyncExternalStore } from "react";
import { hasCode } from "../api/client.ts";
import { useRead } from "../api/operations.ts";
import { useMe } from "../api/session.ts";
import type { ItemKind } from "../feature.ts";
import type { Item } from "../items/kind.ts";
import { ItemActions } from "../items/parts.ts";
import { Avatar } from "../ui/avatar.tsx";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { TextField } from "../ui/fields.tsx";
import { Form } from "../ui/form.tsx";
import { Page, PageHeader } from "../ui/page.tsx";
import { Failure, Loaded, Skeleton } from "../ui/states.tsx";
import { inWords } from "../ui/words.ts";
import { LiveCanvas } from "./live-canvas.ts";
import { type Peer, type Pointing, usePresence } from "./presence.ts";

/** What a kind's editor is given, once the canvas has been read. */
export interface EditorProps {
  item: Item;
  canvas: LiveCanvas;
  peers: Peer[];
  point(change: Pointing): void;
}

interface CanvasPageProps {
  kind: ItemKind;
  Editor: ComponentType<EditorProps>;
  rename(title: string): Promise<unknown>;
  /** A further button in its header. */
  action?: ReactNode;
}

const MAX_FACES = 4;

export function CanvasPage({ id, ...props }: CanvasPageProps & { id: string }) {
  const { kind } = props;
  const read = useRead("GET /canvases/:id", { id }, { changedBy: [kind.name, "collection"] });
  if (read.data && !hasCode(read.error, "not_found")) return <OpenCanvas key={id} item={read.data} {...props} />;
  return (
    <Page title={inWords(kind.noun)} parent={kind}>
      <Loaded query={read}>{() => null}</Loaded>
    </Page>
  );
}

function OpenCanvas({ item, kind, Editor, rename, action }: CanvasPageProps & { item: Item }) {
  const { name } = useMe();
  const canvas = useMemo(() => LiveCanvas.for(name, item.id), [name, item.id]);
  const isRead = useSyncExternalStore(canvas.subscribe, () => canvas.replica.version !== undefined);
  const error = useSyncExternalStore(canvas.subscribe, () => canvas.error);
  const { peers, point } = usePresence(item.id, canvas.notice);
  useEffect(() => canvas.notice(item.version), [canvas, item.version]);

  const waiting = <div className="p-6">{error ? <Failure error={error} /> : <Skeleton />}</div>;
  const actions = (
    <>
      <SaveState canvas={canvas} />
      <Faces peers={peers} />
      {action}
      <Dialog title={`Rename this ${kind.noun}`} trigger={<Button icon={Pencil} label="Rename" />}>
        {(close) => (
          <Form submit="Save" onCancel={close} action={({ text }) => rename(text("title")).then(close)}>
            <TextField label="Title" name="title" defaultValue={item.title} maxLength={300} required autoFocus />
          </Form>
        )}
      </Dialog>
      <ItemActions kind={kind} item={item} />
    </>
  );
  return (
    <>
      <PageHeader title={item.title} parent={kind} actions={actions} />
      <div className="relative isolate min-h-0 flex-1">
        <Suspense fallback={waiting}>{isRead ? <Editor {...{ item, canvas, peers, point }} /> : waiting}</Suspense>
      </div>
    </>
  );
}

const STATES = {
  saved: { icon: Check, words: "Saved" },
  saving: { icon: LoaderCircle, words: "Saving…" },
  waiting: { icon: CloudOff, words: "Not saved yet" },
};

function SaveState({ canvas }: { canvas: LiveCanvas }) {
  const state = useSyncExternalStore(canvas.subscribe, () =>
    canvas.replica.hasUnsaved ? (canvas.error ? "waiting" : "saving") : "saved",
  );
  const { icon: Icon, words } = STATES[state];
  return (
    <span className={`flex shrink-0 items-center gap-1 text-xs ${state === "waiting" ? "text-warn" : "text-muted"}`}>
      <Icon className="size-3.5" />
      <span className="max-md:sr-only">{words}</span>
    </span>
  );
}

function Faces({ peers }: { peers: Peer[] }) {
  const names = [...new Set(peers.map(({ name }) => name))];
  if (names.length === 0) return null;
  const label = `Also here: ${names.join(", ")}`;
  return (
    <span role="img" aria-label={label} title={label} className="flex shrink-0 items-center gap-1 text-xs text-muted">
      {names.slice(0, MAX_FACES).map((name) => (
        <Avatar key={name} name={name} size="small" dot="bg-green" />
      ))}
      {names.length > MAX_FACES && `+${names.length - MAX_FACES}`}
    </span>
  );
}
