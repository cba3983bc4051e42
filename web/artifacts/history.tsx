import { History as HistoryIcon, RotateCcw } from "lucide-react";
import { useState } from "react";
import { useRead, write } from "../api/operations.ts";
import { Button } from "../ui/button.tsx";
import { Dialog } from "../ui/dialog.tsx";
import { Checkbox, Select } from "../ui/fields.tsx";
import { Loaded } from "../ui/states.tsx";
import { toast } from "../ui/toast.tsx";
import { Preview } from "./preview.tsx";
import type { Artifact } from "./types.ts";

const moment = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

export const History = ({ item }: { item: Artifact }) => (
  <Dialog title="Earlier versions" isWide trigger={<Button icon={HistoryIcon} label="Earlier versions" />}>
    {(close) => <Versions item={item} onRestored={close} />}
  </Dialog>
);

function Versions({ item: { id, version, state }, onRestored }: { item: Artifact; onRestored(): void }) {
  const list = useRead("GET /artifacts/:id/versions", { id }, { changedBy: ["artifact"] });
  const [picked, setPicked] = useState<number>();
  const [showsSource, setShowsSource] = useState(false);
  const [current, previous] = list.data?.versions.map((saved) => saved.version) ?? [];
  const number = picked ?? previous ?? current ?? 0;
  const shown = useRead("GET /artifacts/:id/versions/:number", { id, number }, { changedBy: [], enabled: number > 0 });

  async function restore() {
    await write("POST /artifacts/:id/versions/:number/restore", { id, number, version });
    toast(`Restored version ${number}. The text that it replaced is kept too.`);
    onRestored();
  }
  return (
    <Loaded query={list}>
      {({ versions }) => (
        <div className="space-y-3">
          <div className="flex flex-wrap items-center gap-x-4 gap-y-2">
            <div className="flex-1 max-md:basis-full">
              <Select
                label="Version"
                hideLabel
                value={number}
                onChange={({ target }) => setPicked(Number(target.value))}
                options={versions.map((saved) => [
                  String(saved.version),
                  `${saved.version === current ? "Current" : `Version ${saved.version}`} · ${saved.saved_by} · ${moment.format(new Date(saved.saved_at))}`,
                ])}
              />
            </div>
            <Checkbox checked={showsSource} onChange={({ target }) => setShowsSource(target.checked)}>
              Show source
            </Checkbox>
            <Button look="primary" icon={RotateCcw} isDisabled={number === current} action={restore}>
              Restore
            </Button>
          </div>
          <div className="flex h-[52dvh] flex-col overflow-clip rounded-lg border">
            <Loaded query={shown}>
              {(saved) => (
                <>
                  <h3 className="truncate border-b bg-wash px-4 py-2 text-[13px] font-medium">{saved.title}</h3>
                  <Preview
                    writing={showsSource ? { ...saved, type: "code", language: saved.language ?? saved.type } : saved}
                    state={state}
                  />
                </>
              )}
            </Loaded>
          </div>
        </div>
      )}
    </Loaded>
  );
}
