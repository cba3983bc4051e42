import { existsSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { scratchFolder, standIn } from "#test";
import { withWorkbench } from "../../src/local/worker/workbench.ts";
import { execute, mediaSuite, sampleVideo, startWorking } from "./support.ts";

async function probe({ bytes, error }) {
  expect(error).toBeUndefined();
  const path = join(scratchFolder(), "result");
  writeFileSync(path, bytes);
  const { stdout } = await execute("ffprobe", ["-of", "json", "-show_format", "-show_streams", path]);
  const { format, streams } = JSON.parse(stdout);
  return { seconds: Number(format.duration), codecs: streams.map((each) => each.codec_name), width: streams[0].width };
}

mediaSuite("the media worker", () => {
  test("a video is trimmed, whatever its name", async () => {
    const { does } = await startWorking("media");
    const name = "-i $(touch x); `id` 'a' %d|concat:é.mp4";
    const done = await does(name, (await sampleVideo()).bytes, {
      operation: "media.trim",
      start_seconds: 1,
      end_seconds: 2.5,
    });
    expect(await probe(done)).toMatchObject({ seconds: expect.closeTo(1.5, 0.5), codecs: ["h264", "aac"] });
    expect(done.output.filename).toBe(name.replace(".mp4", " (trimmed).mp4"));
  });

  test("every format is made, and a picture is only scaled down", async () => {
    const { does } = await startWorking("media");
    const { bytes } = await sampleVideo("clip.mkv", 1);
    const transcode = { operation: "media.transcode" };
    for (const [order, made] of [
      [
        { ...transcode, format: "webm", width: 33 },
        { codecs: ["vp9", "opus"], width: 32 },
      ],
      [
        { ...transcode, format: "gif", width: 640 },
        { codecs: ["gif"], width: 64 },
      ],
      [{ ...transcode, format: "mp3" }, { codecs: ["mp3"] }],
      [{ ...transcode, format: "m4a" }, { codecs: ["aac"] }],
      [{ ...transcode, format: "wav" }, { codecs: ["pcm_s16le"] }],
      [{ ...transcode, format: "flac" }, { codecs: ["flac"] }],
      [{ ...transcode, format: "ogg" }, { codecs: ["vorbis"] }],
      [
        { operation: "media.thumbnail", at_seconds: 0.5, width: 16 },
        { codecs: ["png"], width: 16 },
      ],
      [
        { operation: "media.thumbnail", format: "jpg" },
        { codecs: ["mjpeg"], width: 64 },
      ],
    ]) {
      expect(await probe(await does("clip.mkv", bytes, order))).toMatchObject(made);
    }
  });

  test("junk, a time past the end, a missing sound and too large a result each fail at the first attempt", async () => {
    const { does } = await startWorking("media", { settings: { MAX_UPLOAD_MB: 0.05 } });
    const { bytes } = await sampleVideo();
    const silent = await does("clip.mp4", bytes, { operation: "media.trim", end_seconds: 0.5, format: "gif" });
    for (const [content, order, reason] of [
      ["junk", { operation: "media.transcode" }, /moov atom not found/],
      [bytes, { operation: "media.trim", start_seconds: 60 }, /past the file's end/],
      [silent.bytes, { operation: "media.transcode", format: "mp3" }, /has no sound/],
      [bytes, { operation: "media.transcode", format: "wav" }, /MAX_UPLOAD_MB/],
    ]) {
      expect(await does("clip.mp4", content, order)).toMatchObject({
        status: "failed",
        attempts: 1,
        error: { reason: expect.stringMatching(reason) },
      });
    }
  });

  test("a playlist under a video's name is not followed, even without the sandbox", async () => {
    const { does } = await startWorking("media", { sandbox: false });
    const [server, other] = [await standIn(), await sampleVideo("other.ts")];
    const playlist = (entry) =>
      `#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXT-X-MEDIA-SEQUENCE:0\n#EXTINF:3,\n${entry}\n#EXT-X-ENDLIST\n`;
    const manifest = `<MPD profiles="urn:mpeg:dash:profile:isoff-on-demand:2011"><BaseURL>${server.url}/a.mp4</BaseURL></MPD>`;
    for (const content of [
      playlist(other.path),
      playlist(`${server.url}/a.ts`),
      `ffconcat version 1.0\nfile ${other.path}\n`,
      manifest,
    ]) {
      const { status, error } = await does("clip.avi", content, { operation: "media.transcode" });
      expect([status, error.reason]).toEqual(["failed", expect.stringMatching(/not on whitelist|Invalid data/)]);
    }
    expect(server.requests).toEqual([]);
  });

  test("the sandbox keeps a program from other files and the network, and nothing runs through a shell", async () => {
    const other = await sampleVideo();
    const server = await standIn((_, response) => response.end(other.bytes));
    const { signal } = new AbortController();
    const reads = (sandbox, input) =>
      withWorkbench({ sandbox, signal }, (bench) => bench.run("ffprobe", ["-v", "error", input])).then(
        () => true,
        () => false,
      );
    for (const input of [other.path, server.url])
      expect([await reads(true, input), await reads(false, input)]).toEqual([false, true]);

    const folder = await withWorkbench({ sandbox: true, signal }, async (bench) => {
      expect(await bench.run("echo", ["$(id);", "*"])).toBe("$(id); *");
      expect((await bench.run("env", ["-u", "PATH"])).match(/^\w+/gm).sort()).toEqual([
        "HOME",
        "LANG",
        "PWD",
        "TMPDIR",
      ]);
      await bench.run("ln", ["-s", other.path, "output.mp4"]);
      expect(await bench.made("output.mp4")).toBeUndefined();
      return bench.folder;
    });
    expect(existsSync(folder)).toBe(false);
  });
});
