import { write } from "../api/operations.ts";
import { CanvasList } from "../canvas/canvas-list.tsx";
import { useItems } from "../items/parts.ts";
import { plural } from "../ui/words.ts";
import { cardBoard } from "./index.ts";

export default function WallsPage() {
  return (
    <CanvasList
      items={useItems(cardBoard, "GET /card-boards", {}, { rows: (page) => page.card_boards })}
      about="Put ideas on cards and drag what matters most to the top. Agents add cards too, and read them in that order."
      create={(input) => write("POST /card-boards", input)}
      sizeOf={({ card_count }) => plural(card_count, "card")}
    />
  );
}
