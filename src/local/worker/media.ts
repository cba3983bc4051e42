import type { Format, Order } from "#kernel/worker-jobs";
import { type Toolkit, Unworkable } from "./workbench.ts";

/** ffmpeg goes by a file's content, not its name. These hold their own data, where hls, concat and dash name others'. */
const CONTAINERS = "mov,matroska,avi,mpeg,mpegts,asf,flv,gif,mp3,wav,aac,flac,ogg,aiff";

const words = (line: string) => line.split(" ");
/** A capital V passes over cover art. */
const PICTURE = "-map 0:V:0";
const FILM = `${PICTURE} -map 0:a:0? -pix_fmt yuv420p`;
const SOUND = "-map 0:a:0";

const ENCODINGS: Partial<Record<Format, string>> = {
  mp4: `${FILM} -c:v libx264 -preset veryfast -c:a aac -movflags +faststart`,
  webm: `${FILM} -c:v libvpx-vp9 -crf 32 -b:v 0 -cpu-used 4 -row-mt 1 -c:a libopus -ac 2`,
  gif: `${PICTURE} -r 12`,
  png: `${PICTURE} -frames:v 1 -update 1`,
  jpg: `${PICTURE} -frames:v 1 -update 1 -q:v 3`,
  mp3: `${SOUND} -c:a libmp3lame -q:a 2`,
  m4a: `${SOUND} -c:a aac`,
  wav: SOUND,
  flac: SOUND,
  ogg: `${SOUND} -c:a libvorbis`,
};

/** ffmpeg cannot read the exponent that a tiny number would be written with. */
const timeOption = (flag: string, seconds?: number) => (seconds === undefined ? [] : [flag, seconds.toFixed(3)]);

/** Never up, and to even sizes, which H.264 needs. */
function scaling({ width, format }: Order) {
  if (!ENCODINGS[format]?.startsWith(PICTURE)) return [];
  return ["-vf", `scale='trunc(${width ? `min(iw,${width})` : "iw"}/2)*2':-2`];
}

/** The two commonest slips, which ffmpeg words in its own terms. */
function explain(error: Error): never {
  if (error.message.includes("Empty output"))
    throw new Unworkable("The result is empty. Is the time past the file's end?");
  const missing = /Stream map '0:(a|V):0' matches no streams/.exec(error.message)?.[1];
  throw missing ? new Unworkable(`This file has no ${missing === "a" ? "sound" : "picture"}.`) : error;
}

export const media: Toolkit = {
  program: "ffmpeg",
  versionFlag: "-version",
  timeoutMinutes: 60,
  async perform(bench, { order, input, maxBytes }) {
    const output = `output.${order.format}`;
    const args = [
      ...words("-nostdin -loglevel error -abort_on empty_output"),
      ...["-protocol_whitelist", "file", "-format_whitelist", CONTAINERS],
      ...timeOption("-ss", order.start_seconds ?? order.at_seconds),
      ...timeOption("-to", order.end_seconds),
      ...["-i", input],
      ...words(ENCODINGS[order.format] ?? ""),
      ...scaling(order),
      ...["-fs", String(maxBytes + 1), output],
    ];
    await bench.run("ffmpeg", args).catch(explain);
    const path = await bench.made(output);
    if (!path) throw new Unworkable("ffmpeg made nothing of this file.");
    return path;
  },
};
