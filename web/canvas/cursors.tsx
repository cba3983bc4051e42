import { MousePointer2 } from "lucide-react";
import { colourOf } from "../ui/avatar.tsx";
import type { Peer } from "./presence.ts";

type Point = NonNullable<Peer["pointer"]>;

/** Others' pointers, over whatever holds this. `project` turns a place on the canvas into one in that box. */
export const Cursors = ({ peers, project = (point) => point }: { peers: Peer[]; project?(point: Point): Point }) => (
  <div aria-hidden className="pointer-events-none absolute inset-0 z-3 overflow-clip">
    {peers.map(({ name, tab, pointer }) => {
      if (!pointer) return null;
      const { x, y } = project(pointer);
      return (
        <div
          key={`${name} ${tab}`}
          data-cursor={name}
          style={{ ...colourOf(name), translate: `${x - 3}px ${y - 3}px` }}
          className="absolute text-[oklch(0.52_var(--chroma)_var(--hue))] duration-100 ease-linear motion-safe:transition-[translate]"
        >
          <MousePointer2 className="size-5 fill-current stroke-white stroke-[1.5]" />
          <span className="-mt-1 ml-4 block rounded-md bg-current px-1.5 py-0.5 text-xs font-medium whitespace-nowrap">
            <span className="text-white">{name}</span>
          </span>
        </div>
      );
    })}
  </div>
);
