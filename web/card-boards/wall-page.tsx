import { write } from "../api/operations.ts";
import { CanvasPage } from "../canvas/canvas-page.tsx";
import { BesideChat, ChatToggle } from "../chats/ways-in.tsx";
import { cardBoard } from "./index.ts";
import { Wall } from "./wall.tsx";

export default function WallPage({ id }: { id: string }) {
  const rename = (title: string) => write("PATCH /card-boards/:id", { id, title });
  return (
    <BesideChat item={{ id, kind: cardBoard.name }}>
      <CanvasPage id={id} kind={cardBoard} Editor={Wall} rename={rename} action={<ChatToggle />} />
    </BesideChat>
  );
}
