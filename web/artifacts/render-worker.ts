import { render, type Source } from "#kernel/markdown/document";

self.onmessage = ({ data }: MessageEvent<Source>) => postMessage(render(data));
