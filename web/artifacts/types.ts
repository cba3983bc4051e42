import { AppWindow, Code, FileText, Text } from "lucide-react";
import type { Output } from "../api/client.ts";

export type Artifact = Output<"GET /artifacts/:id">;
export type ArtifactType = Artifact["type"];
/** What the editor changes, and a version keeps. */
export type Writing = Pick<Artifact, "title" | "content" | "type" | "language">;

const COUNTER = `<!doctype html>
<body style="font-family: system-ui; padding: 2rem">
<button id="count">Loading</button>
<script>
  const button = document.getElementById("count");
  let clicks = 0;
  const draw = () => (button.textContent = "Clicks: " + clicks);

  addEventListener("message", ({ data: message }) => {
    if (message.type !== "artifact:state") return;
    clicks = message.data.clicks ?? 0;
    draw();
  });
  button.onclick = () => {
    clicks += 1;
    draw();
    parent.postMessage({ type: "artifact:save", data: { clicks } }, "*");
  };
  parent.postMessage({ type: "artifact:ready" }, "*");
</script>
`;

/** `start` is a new artifact's content, which cannot be empty. */
export const TYPES = {
  markdown: { label: "Markdown", extension: ".md", icon: FileText, start: (title: string) => `# ${title}\n\n` },
  code: { label: "Code", extension: ".txt", icon: Code, start: (title: string) => `// ${title}\n` },
  text: { label: "Text", extension: ".txt", icon: Text, start: (title: string) => `${title}\n\n` },
  html: { label: "HTML page", extension: ".html", icon: AppWindow, start: () => COUNTER },
};

export const TYPE_OPTIONS = Object.entries(TYPES).map(([type, { label }]) => [type, label] as const);

export const typeNamed = (name: string) => (Object.hasOwn(TYPES, name) ? (name as ArtifactType) : undefined);

export const labelOf = ({ type, language }: Pick<Writing, "type" | "language">) =>
  (type === "code" && language) || TYPES[type].label;
