// Edits JSON, with or without comments, by splicing text. The library's own `modify` reformats the lines around an edit.
import { isDeepStrictEqual } from "node:util";
import {
  findNodeAtLocation,
  getNodeValue,
  type Node,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from "#jsonc-parser";
import { lineEndOf } from "./files.ts";

export type Path = (string | number)[];

const endOf = (node: Node) => node.offset + node.length;
const splice = (text: string, from: number, to: number, piece = "") => text.slice(0, from) + piece + text.slice(to);
const skipSpaceBack = (text: string, offset: number) => text.slice(0, offset).trimEnd().length;
const indentAt = (text: string, offset: number) =>
  /^[ \t]*/.exec(text.slice(text.lastIndexOf("\n", offset) + 1, offset))?.[0] ?? "";

function treeOf(text: string): Node | undefined {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) {
    const line = text.slice(0, error.offset).split("\n").length;
    const fault = printParseErrorCode(error.error).replace(/\B[A-Z]/g, " $&");
    throw new Error(`line ${line} is not valid JSON (${fault.toLowerCase()})`);
  }
  if (root && root.type !== "object") throw new Error("it does not hold a JSON object");
  return root;
}

function nodeAt(text: string, path: Path): Node | undefined {
  let node = treeOf(text);
  for (const step of path) {
    // Clients read the last of two equal keys, and the library finds the first.
    if (
      node?.type === "object" &&
      (node.children ?? []).filter(({ children }) => children?.[0]?.value === step).length > 1
    ) {
      throw new Error(`"${step}" is there twice`);
    }
    node = node && findNodeAtLocation(node, [step]);
  }
  return node;
}

export function jsonAt(text: string, path: Path): unknown {
  const node = nodeAt(text, path);
  // The library's objects have no prototype, so they would equal none of ours.
  return node && structuredClone(getNodeValue(node));
}

export function listAt(text: string, path: Path): unknown[] {
  const list = jsonAt(text, path) ?? [];
  if (!Array.isArray(list)) throw new Error(`"${path.join(".")}" is not a list`);
  return list;
}

/** In the manner of the file: its indentation and its line ends. */
function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnitOf(text)).replaceAll("\n", lineEndOf(text) + indent);
}

const indentUnitOf = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";

/** Where the comma after a member stands, past any comments, if there is one. */
function commaAfter(text: string, member: Node): number | undefined {
  const gap = /(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/y;
  gap.lastIndex = endOf(member);
  gap.test(text);
  return text[gap.lastIndex] === "," ? gap.lastIndex : undefined;
}

function addMember(text: string, parent: Node, label: string, value: unknown): string {
  const last = parent.children?.at(-1);
  const outer = indentAt(text, parent.offset);
  const indent = outer + indentUnitOf(text);
  const closer = endOf(parent) - 1;
  const at = skipSpaceBack(text, closer);
  const hasTrailingComma = last !== undefined && commaAfter(text, last) !== undefined;
  const member = lineEndOf(text) + indent + label + render(text, value, indent) + (hasTrailingComma ? "," : "");

  const added = splice(text, at, at, member + (!last && at === closer ? lineEndOf(text) + outer : ""));
  return last && !hasTrailingComma ? splice(added, endOf(last), endOf(last), ",") : added;
}

/** Makes whatever is missing on the way. An index of -1 appends. */
export function setJson(text: string, path: Path, value: unknown): string {
  if (!treeOf(text)) return setJson(`${text && text.trimEnd() + lineEndOf(text)}{}${lineEndOf(text)}`, path, value);
  const node = nodeAt(text, path);
  if (node) {
    if (isDeepStrictEqual(jsonAt(text, path), value)) return text;
    return splice(text, node.offset, endOf(node), render(text, value, indentAt(text, node.offset)));
  }
  const [above, step] = [path.slice(0, -1), path.at(-1)];
  const isKey = typeof step === "string";
  const parent = nodeAt(text, above);
  if (!parent || parent.type === "null") return setJson(text, above, isKey ? { [step]: value } : [value]);
  if (parent.type !== (isKey ? "object" : "array")) {
    throw new Error(`"${above.join(".")}" is not ${isKey ? "an object" : "a list"}`);
  }
  return addMember(text, parent, isKey ? `${JSON.stringify(step)}: ` : "", value);
}

/** Also removes whatever that leaves empty, up to the file itself, unless a comment stands in it. */
export function removeJson(text: string, path: Path): string {
  const node = nodeAt(text, path);
  if (!node) return text;
  if (!node.parent) return splice(text, node.offset, endOf(node)).trim() === "" ? "" : text;
  const member = node.parent.type === "property" ? node.parent : node;
  const previous = member.parent?.children?.findLast(({ offset }) => offset < member.offset);
  const [own, earlier] = [commaAfter(text, member), previous && commaAfter(text, previous)];

  let rest = own === undefined ? text : splice(text, own, own + 1);
  const from = skipSpaceBack(text, member.offset);
  // What follows on the member's line must not end up inside a comment that ends the line before.
  const followsComment = /\/\/.*$/.test(text.slice(previous ? endOf(previous) : member.parent?.offset, from));
  const mayJoin = !followsComment || /^[ \t]*\r?\n/.test(rest.slice(endOf(member)));
  rest = splice(rest, mayJoin ? from : member.offset, endOf(member));
  if (own === undefined && earlier !== undefined) rest = splice(rest, earlier, earlier + 1);

  const above = path.slice(0, -1);
  const parent = nodeAt(rest, above);
  const isEmpty = parent && rest.slice(parent.offset + 1, endOf(parent) - 1).trim() === "";
  return isEmpty ? removeJson(rest, above) : rest;
}
