import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scratchFolder } from "#test";
import { planEdits, writeChanges } from "./files.ts";
import { setHooks } from "./hooks.ts";
import { jsonAt, removeJson, setJson } from "./json.ts";
import { setSection } from "./markdown.ts";
import { readToml, setTomlTable } from "./toml.ts";

const PATH = ["mcpServers", "agent-bus"];
const ENTRY = { url: "http://127.0.0.1:1/mcp" };

describe("JSON", () => {
  test.each(
    Object.entries({
      "a comment and a trailing comma":
        '{\n  // mine\n  "mcpServers": {\n    "other": { "command": "x" }, // why\n  },\n}\n',
      "a comment after the last member": '{\n  "a": 1 // one, or two\n}',
      "a comment before the comma": '{"a": 1 /* , */ , }',
      "only a comment in the group": '{ "mcpServers": { // none yet\n } }',
      "tabs and CRLF": '{\r\n\t"mcpServers": {\r\n\t\t"other": {}\r\n\t}\r\n}\r\n',
      "one line": '{"a":[1,2],"mcpServers":{"other":{"url":"http://x//y"}}}',
      "a number too long for a double": '{ "id": 12345678901234567890123 }',
      "nothing at all": "",
    }),
  )("with %s, an entry goes in and comes out without a trace", (_layout, text) => {
    const added = setJson(text, PATH, ENTRY);
    expect(jsonAt(added, PATH)).toEqual(ENTRY);
    expect(setJson(added, PATH, ENTRY)).toBe(added);
    expect(removeJson(added, PATH)).toBe(text);
  });

  test("whatever the document and its layout, an entry goes in and comes out without a trace", () => {
    const documents = fc.dictionary(fc.stringMatching(/^[a-z/ ]{1,5}$/), fc.jsonValue({ maxDepth: 2 }), { minKeys: 1 });
    fc.assert(
      fc.property(documents, fc.constantFrom(0, 2, "\t"), fc.boolean(), (document, indent, isGrouped) => {
        const text = JSON.stringify(isGrouped ? { mcpServers: document } : document, null, indent);
        const added = setJson(text, PATH, ENTRY);
        const before = JSON.parse(text);
        expect(JSON.parse(added)).toEqual({ ...before, mcpServers: { ...before.mcpServers, "agent-bus": ENTRY } });
        expect(removeJson(added, PATH)).toBe(text);
      }),
      { seed: 4, numRuns: 200 },
    );
  });

  test("an entry that was moved below a comment is removed without swallowing what follows it", () => {
    const rest = removeJson('{"mcpServers": { // ours\n "agent-bus": {}, "other": 1 }}', PATH);
    expect(jsonAt(rest, [])).toEqual({ mcpServers: { other: 1 } });
  });

  test.each([
    ['{\n"a": 1\n"b": 2}', "line 3 is not valid JSON (comma expected)"],
    ["[]", "does not hold a JSON object"],
    ['{"mcpServers": []}', '"mcpServers" is not an object'],
    ['{"mcpServers": {}, "mcpServers": {}}', '"mcpServers" is there twice'],
  ])("%j is refused with its cause", (text, cause) => {
    expect(() => setJson(text, PATH, ENTRY)).toThrow(cause);
  });
});

describe("hooks", () => {
  const group = (...commands) => ({ hooks: commands.map((command) => ({ type: "command", command })) });
  const settings = (hooks) => JSON.stringify({ hooks }, null, 2);

  test("ours is replaced where it stands, and copies of it go", () => {
    const before = settings({
      Stop: [group("ours old"), group("theirs", "ours older")],
      Gone: [group("ours")],
      enabled: true,
    });
    const after = setHooks(before, /^ours/, { Stop: group("ours new") });
    expect(JSON.parse(after).hooks).toEqual({ Stop: [group("ours new"), group("theirs")], enabled: true });
  });

  test("others' hooks come first, and are all that is left after a removal", () => {
    const before = settings({ Stop: [group("theirs")], Empty: [] });
    const after = setHooks(before, /^ours/, { Stop: group("ours"), Start: group("ours") });
    expect(JSON.parse(after).hooks.Stop).toEqual([group("theirs"), group("ours")]);
    expect(setHooks(after, /^ours/, {})).toBe(before);
  });
});

describe("TOML", () => {
  const TABLE = ["mcp_servers", "agent-bus"];

  test.each([
    "",
    '# notes\nmodel = "x"\n',
    'a = 1\r\n\r\n[mcp_servers.other]\r\ncommand = "o" # why\r\n',
    "no_line_end = true",
    "at = 1979-05-27\nid = 9007199254740993\n",
  ])("a table goes into %j and comes out without a trace", (text) => {
    const added = setTomlTable(text, TABLE, ENTRY);
    expect(added.startsWith(text)).toBe(true);
    expect(readToml(added).mcp_servers["agent-bus"]).toEqual(ENTRY);
    expect(setTomlTable(added, TABLE, undefined)).toBe(text);
  });

  test("a table written by hand goes with those inside it, and the next one keeps its comment", () => {
    const others = '# about the next\n[mcp_servers.agent-bus-2]\nurl = "u"\n';
    const ours = '[ mcp_servers."agent-bus" ] # old\n\nargs = [\n  "a",\n]\n\n[mcp_servers.agent-bus.env]\nK = "v"\n';
    expect(setTomlTable(`${ours}\n${others}`, TABLE, undefined).trimStart()).toBe(others);
  });

  test.each([
    ['mcp_servers = { other = { command = "x" } }\n', "written inline"],
    ['[mcp_servers]\nagent-bus.url = "old"\n', "dotted keys"],
    ['a = 1\nsecret = "hunter2\n', /^line 2 is not valid TOML \((?!.*hunter2)/],
  ])("%j is refused with its cause", (text, cause) => {
    expect(() => setTomlTable(text, TABLE, ENTRY)).toThrow(cause);
  });
});

describe("instructions", () => {
  test.each(["", "# Mine\n", "No line end", "a\r\nb\r\n"])(
    "a section goes into %j and comes out without a trace",
    (text) => {
      const added = setSection(setSection(text, "old"), "new");
      expect(added).toBe(setSection(text, "new"));
      expect(setSection(added, undefined)).toBe(text);
    },
  );

  test("what the user wrote below the section stays on lines of its own", () => {
    expect(setSection(`${setSection("above", "ours")}below\n`, undefined)).toBe("above\nbelow\n");
  });

  test("a section that has lost its end is refused, not guessed at", () => {
    expect(() => setSection("<!-- agent-bus: begin -->\nmine\n", "new")).toThrow("agent-bus: end");
  });
});

describe("files", () => {
  const addEntry = (file) => planEdits([{ file, what: "entry", apply: (text) => setJson(text, PATH, ENTRY) }]);

  test("a linked file keeps its link, its permissions and its byte order mark", () => {
    const [real, link] = ["real.json", "link.json"].map((name) => join(scratchFolder(), name));
    writeFileSync(real, "\uFEFF{}");
    chmodSync(real, 0o664);
    symlinkSync(real, link);

    writeChanges(addEntry(link));

    expect(lstatSync(link).isSymbolicLink()).toBe(true);
    expect(statSync(real).mode & 0o777).toBe(0o664);
    expect(readFileSync(real, "utf8")).toMatch(/^\uFEFF\{.*agent-bus/s);
  });

  test.each(["utf16le", "latin1"])("a file saved as %s is refused by name", (encoding) => {
    const file = join(scratchFolder(), "settings.json");
    writeFileSync(file, '{"name": "Zoë"}', encoding);
    expect(() => addEntry(file)).toThrow(`${file}: it is not saved as UTF-8`);
  });
});
