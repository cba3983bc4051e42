import { write } from "../api/operations.ts";
import { CanvasList } from "../canvas/canvas-list.tsx";
import { useItems } from "../items/parts.ts";
import { plural } from "../ui/words.ts";
import { whiteboard } from "./index.ts";

export default function WhiteboardsPage() {
  return (
    <CanvasList
      items={useItems(whiteboard, "GET /whiteboards", {}, { rows: (page) => page.whiteboards })}
      about="Sketch together, live. Agents can read what you draw, and draw a flowchart when you ask for one."
      create={(input) => write("POST /whiteboards", input)}
      sizeOf={({ element_count }) => plural(element_count, "element")}
    />
  );
}
