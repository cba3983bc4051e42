import { plural, preview } from "#kernel";
import { isConnector, type Placed } from "./element.ts";
import type { Point } from "./geometry.ts";

const NAME_CHARS = 60;

const at = ({ x, y }: Point) => `${Math.round(x)},${Math.round(y)}`;
const section = (heading: string, lines: string[]) => (lines.length > 0 ? [heading, ...lines] : []);

/** A whiteboard in words: its shapes from the top down, then what connects them. Ids are in brackets. */
export function describeBoard(elements: Placed[]): string {
  const byId = new Map(elements.map((element) => [element.id, element]));
  const isLabel = ({ container = "" }: Placed) => byId.has(container);
  const labels = new Map(elements.filter(isLabel).map(({ container, text }) => [container, text]));
  const wordsOf = ({ id, text }: Placed) => (labels.get(id) ?? text ?? "").replace(/\s+/g, " ").trim();
  const quoted = (element: Placed) => wordsOf(element) && ` "${wordsOf(element)}"`;

  function nameOf(id = "") {
    const element = byId.get(id);
    if (!element) return undefined;
    return wordsOf(element) ? `"${preview(wordsOf(element), NAME_CHARS)}"` : `${element.type} [${id}]`;
  }

  function shapeLine(element: Placed) {
    const { id, type, box } = element;
    const frame = nameOf(element.frame);
    const place = `at ${at(box)}, ${Math.round(box.width)}x${Math.round(box.height)}`;
    return `- [${id}] ${type}${quoted(element)} ${place}${frame ? `, in ${frame}` : ""}`;
  }

  function connectorLine(element: Placed) {
    const { id, type, from, to, box, ends = [box, box] } = element;
    const label = quoted(element);
    return `- [${id}] ${nameOf(from) ?? at(ends[0])} ${type === "arrow" ? "->" : "--"} ${nameOf(to) ?? at(ends[1])}${label && `:${label}`}`;
  }

  const shown = elements.filter((element) => !isLabel(element)).sort((a, b) => a.box.y - b.box.y || a.box.x - b.box.x);
  const strokes = shown.filter(({ type }) => type === "freedraw").length;
  return [
    ...section("Shapes:", shown.filter((each) => !isConnector(each) && each.type !== "freedraw").map(shapeLine)),
    ...section("Arrows:", shown.filter(isConnector).map(connectorLine)),
    ...(strokes > 0 ? [`And ${plural(strokes, "freehand stroke")}.`] : []),
  ].join("\n");
}
