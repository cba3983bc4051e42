/** Excalidraw tries this on pasted text that looks like a diagram, and pastes it as text when it fails. */
export const parseMermaidToExcalidraw = () => Promise.reject(new Error("Mermaid diagrams are not supported."));
