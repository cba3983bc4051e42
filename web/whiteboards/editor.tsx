import "@excalidraw/excalidraw/index.css";
import "./editor.css";
import { Excalidraw, MainMenu } from "@excalidraw/excalidraw";
import type { Collaborator, ExcalidrawImperativeAPI, ExcalidrawProps, SocketId } from "@excalidraw/excalidraw/types";
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from "react";
import type { EditorProps } from "../canvas/canvas-page.tsx";
import { Cursors } from "../canvas/cursors.tsx";
import type { Peer } from "../canvas/presence.ts";
import { useTheme } from "../ui/theme.ts";
import { elementFrom, stacked } from "./elements.ts";
import { imageKeeper, storeImage } from "./images.ts";
import { SceneLink } from "./scene-link.ts";

const { SaveAsImage, SearchMenu, ClearCanvas, Help } = MainMenu.DefaultItems;
const MENU = (
  <MainMenu>
    <SaveAsImage />
    <SearchMenu />
    <ClearCanvas />
    <Help />
  </MainMenu>
);
const OPTIONS: ExcalidrawProps["UIOptions"] = {
  canvasActions: { loadScene: false, saveToActiveFile: false, export: false, changeViewBackgroundColor: false },
};
/** Clear of the toolbar and its hint. */
const WHOLE_BOARD = { fitToContent: true, canvasOffsets: { top: 100, right: 16, bottom: 24, left: 16 } };

/** Excalidraw outlines what they have selected. Their pointers are ours to draw, in their colours. */
const collaboratorsFrom = (peers: Peer[]) =>
  new Map(
    peers.map(({ name, tab, selected }): [SocketId, Collaborator] => [
      tab as SocketId,
      { username: name, selectedElementIds: Object.fromEntries(selected.map((id) => [id, true])) },
    ]),
  );

export default function Editor({ item: { id, title }, canvas, peers, point }: EditorProps) {
  const { isDark } = useTheme();
  const [excalidraw, setExcalidraw] = useState<ExcalidrawImperativeAPI>();
  const [view, setView] = useState({ x: 0, y: 0, zoom: 1 });
  const link = useRef<SceneLink>(undefined);

  // A layout effect, so that the link is cut before Excalidraw empties its scene on the way out.
  useLayoutEffect(() => {
    if (!excalidraw) return;
    const keepImages = imageKeeper(excalidraw, id);
    const stops = [
      canvas.subscribe(() => link.current?.onCanvasChange()),
      // The first report says that the scene has loaded.
      excalidraw.onChange((elements, { selectedElementIds }) => {
        if (!link.current) {
          link.current = new SceneLink(excalidraw, canvas);
          if (elements.length > 0) excalidraw.scrollToContent(elements, WHOLE_BOARD);
        }
        link.current.onSceneChange();
        keepImages();
        point({ selected: Object.keys(selectedElementIds) });
      }),
      excalidraw.onScrollChange((x, y, { value }) => setView({ x, y, zoom: value })),
    ];
    return () => {
      for (const stop of stops) stop();
      link.current = undefined;
    };
  }, [excalidraw, canvas, id, point]);

  useEffect(() => excalidraw?.updateScene({ collaborators: collaboratorsFrom(peers) }), [excalidraw, peers]);

  const board = useMemo(
    () => (
      <Excalidraw
        excalidrawAPI={setExcalidraw}
        initialData={() => ({
          elements: stacked([...canvas.replica.elements].flatMap(([key, state]) => elementFrom(key, state) ?? [])),
        })}
        name={title}
        theme={isDark ? "dark" : "light"}
        aiEnabled={false}
        validateEmbeddable={false}
        UIOptions={OPTIONS}
        autoFocus
        generateIdForFile={excalidraw && ((file) => storeImage(excalidraw, id, file))}
        onPointerUpdate={({ pointer: { x, y } }) => point({ pointer: { x: Math.round(x), y: Math.round(y) } })}
      >
        {MENU}
      </Excalidraw>
    ),
    [excalidraw, canvas, id, title, isDark, point],
  );

  return (
    <div data-has-own-keys className="size-full" onPointerLeave={() => point({ pointer: undefined })}>
      {board}
      <Cursors peers={peers} project={({ x, y }) => ({ x: (x + view.x) * view.zoom, y: (y + view.y) * view.zoom })} />
    </div>
  );
}
