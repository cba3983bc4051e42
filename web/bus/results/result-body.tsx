import { Undo2 } from "lucide-react";
import type { Output } from "../../api/client.ts";
import { useRead, write } from "../../api/operations.ts";
import { Button } from "../../ui/button.tsx";
import { toast } from "../../ui/toast.tsx";
import { Choices } from "../reviews/choices.tsx";
import { Decided } from "../reviews/decided.tsx";
import { Payload } from "./payloads.tsx";
import { Tie } from "./tie.tsx";

export type Result = Output<"GET /results/:id">["result"];

export const useResult = (id: string) => useRead("GET /results/:id", { id }, { changedBy: ["result"] });

export function ResultBody({ result }: { result: Result }) {
  const { id, version, status, decision } = result;
  const undo = () => write("POST /results/:id/undo", { id, version });
  const approve = () => write("POST /results/:id/approve", { id, version }).then(() => toast("Result approved.", undo));
  const requestChanges = (note?: string) =>
    write("POST /results/:id/changes", { id, version, note }).then(() => toast("Changes requested.", undo));
  return (
    <>
      <Tie result={result} />
      <Payload result={result} />
      {status === "pending" ? (
        <Choices
          choices={[
            { label: "Approve", decide: approve },
            { label: "Request changes", takes_note: true, decide: requestChanges },
          ]}
        />
      ) : (
        <div className="flex items-center gap-3">
          <Button icon={Undo2} action={undo}>
            Undo
          </Button>
          <Decided decision={decision} />
        </div>
      )}
    </>
  );
}
