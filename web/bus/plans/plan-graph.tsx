import { useId } from "react";
import { MemberName } from "../../ui/avatar.tsx";
import { CoverLink } from "../../ui/list.tsx";
import { Scroller } from "../../ui/page.tsx";
import { StatusIcon } from "../tasks/status.tsx";
import { BOX, layOut, type Point } from "./layout.ts";
import type { Step } from "./plan.tsx";

const curveThrough = (points: Point[]) =>
  points
    .map(({ x, y }, index) => {
      const last = points[index - 1];
      return last ? `C${(last.x + x) / 2},${last.y} ${(last.x + x) / 2},${y} ${x},${y}` : `M${x},${y}`;
    })
    .join("");

export function PlanGraph({ steps }: { steps: Step[] }) {
  const { corners, arrows, size } = layOut(steps.map((step) => step.depends_on));
  const head = useId();
  return (
    <Scroller
      label="Dependency graph"
      className="overflow-x-auto rounded-xl border bg-[radial-gradient(var(--color-line)_1px,transparent_0)] bg-size-[16px_16px]"
    >
      <div className="mx-auto w-fit p-5">
        <div className="relative" style={size}>
          <svg aria-hidden="true" {...size} className="absolute overflow-visible fill-none stroke-[1.5]">
            <marker id={head} markerWidth="6" markerHeight="6" refX="5" refY="3" orient="auto">
              <path d="M2 .5 5 3 2 5.5" className="stroke-muted stroke-1" />
            </marker>
            {arrows.map(({ from, to, points }) => (
              <path
                key={`${from} ${to}`}
                d={curveThrough(points)}
                markerEnd={`url(#${head})`}
                className={steps[from]?.status === "done" ? "stroke-green" : "stroke-muted/60"}
              />
            ))}
          </svg>
          <ol>
            {steps.map(({ id, code, title, status, assignee, depends_on }, index) => (
              <li
                key={code}
                style={{ ...BOX, left: corners[index]?.x, top: corners[index]?.y }}
                className={`card absolute flex flex-col justify-between p-3 ${status === "working" ? "border-amber" : ""}`}
              >
                <div title={title} className="line-clamp-2 text-[13px] leading-snug font-medium">
                  {id ? <CoverLink to={`/tasks/${code}`}>{title}</CoverLink> : title}
                </div>
                <div className="flex items-center gap-1.5 text-xs text-muted">
                  {status && <StatusIcon status={status} />}
                  <span className="flex-1 whitespace-nowrap">{code}</span>
                  <span className="truncate">{assignee && <MemberName name={assignee} />}</span>
                </div>
                {depends_on.length > 0 && (
                  <span className="sr-only">After {depends_on.map((at) => steps[at - 1]?.code).join(", ")}</span>
                )}
              </li>
            ))}
          </ol>
        </div>
      </div>
    </Scroller>
  );
}
