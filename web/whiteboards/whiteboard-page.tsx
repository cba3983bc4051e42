import { lazy } from "react";
import { write } from "../api/operations.ts";
import { CanvasPage } from "../canvas/canvas-page.tsx";
import { whiteboard } from "./index.ts";

const Editor = lazy(() => import("./editor.tsx"));

export default function WhiteboardPage({ id }: { id: string }) {
  const rename = (title: string) => write("PATCH /whiteboards/:id", { id, title });
  return <CanvasPage id={id} kind={whiteboard} Editor={Editor} rename={rename} />;
}
