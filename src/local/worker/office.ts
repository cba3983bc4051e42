import { mkdir, writeFile } from "node:fs/promises";
import { join, parse } from "node:path";
import { pathToFileURL } from "node:url";
import { familyOf, type SOURCES } from "#kernel/worker-jobs";
import { flatText } from "./flat-text.ts";
import { type Toolkit, Unworkable, type Workbench } from "./workbench.ts";

const FLAT = { document: "fodt", spreadsheet: "fods", presentation: "fodp" } as const;
type Family = keyof typeof FLAT;
type Source = (typeof SOURCES)[Family][number];

/** Commas, double quotes and UTF-8. */
const CSV = "Text - txt - csv (StarCalc):44,34,76";

/** Left to guess, LibreOffice would open any of its hundred formats under any name, and junk as plain text. */
const IMPORT_FILTERS: Record<Source, string> = {
  docx: "MS Word 2007 XML",
  doc: "MS Word 97",
  odt: "writer8",
  fodt: "OpenDocument Text Flat XML",
  rtf: "Rich Text Format",
  txt: "Text (encoded):UTF8",
  xlsx: "Calc MS Excel 2007 XML",
  xls: "MS Excel 97",
  ods: "calc8",
  fods: "OpenDocument Spreadsheet Flat XML",
  // The last option keeps a cell that starts with = as text.
  csv: `${CSV},1,,0,false,false,false,false,false,0,false`,
  pptx: "Impress MS PowerPoint 2007 XML",
  ppt: "MS PowerPoint 97",
  odp: "impress8",
  fodp: "OpenDocument Presentation Flat XML",
};

/** No macros, no linked images or objects, and links are never updated: Writer and Calc number "never" differently. */
const SETTINGS = [
  ["Common/Security/Scripting", "DisableMacrosExecution", true],
  ["Common/Security/Scripting", "MacroSecurityLevel", 3],
  ["Common/Security/Scripting", "DisableActiveContent", true],
  ["Common/Security/Scripting", "BlockUntrustedRefererLinks", true],
  ["Writer/Content/Update", "Link", 2],
  ["Calc/Content/Update", "Link", 1],
];

/** A new one for each job, so that no document leaves anything for the next. */
async function makeProfile({ folder }: Workbench): Promise<URL> {
  const items = SETTINGS.map(
    ([path, name, value]) =>
      `<item oor:path="/org.openoffice.Office.${path}"><prop oor:name="${name}" oor:op="fuse"><value>${value}</value></prop></item>`,
  );
  const user = join(folder, "profile", "user");
  await mkdir(user, { recursive: true });
  await writeFile(
    join(user, "registrymodifications.xcu"),
    `<?xml version="1.0"?><oor:items xmlns:oor="http://openoffice.org/2001/registry">${items.join("")}</oor:items>`,
  );
  return pathToFileURL(join(folder, "profile"));
}

async function convert(bench: Workbench, input: string, source: Source, format: string): Promise<string> {
  await bench.run("soffice", [
    `-env:UserInstallation=${await makeProfile(bench)}`,
    ...["--headless", "--norestore", "--nolockcheck", `--infilter=${IMPORT_FILTERS[source]}`],
    ...["--convert-to", format === "csv" ? `csv:${CSV}` : format, "--outdir", ".", input],
  ]);
  // It exits with 0 whether or not it could open the file.
  const path = await bench.made(`${parse(input).name}.${format}`);
  if (path) return path;
  throw new Unworkable(
    `LibreOffice could not convert this as ${source}. It may be damaged, misnamed or locked by a password.`,
  );
}

export const office: Toolkit = {
  program: "soffice",
  versionFlag: "--version",
  timeoutMinutes: 5,
  async perform(bench, { order: { operation, source, format }, input, maxBytes }) {
    if (operation !== "office.extract_text") return convert(bench, input, source as Source, format);

    // LibreOffice has no text export for slides, nor one for all sheets, but writes all three as plain XML.
    const flat = await convert(bench, input, source as Source, FLAT[familyOf(source) as Family]);
    const path = join(bench.folder, "text.txt");
    await writeFile(path, await flatText(flat, maxBytes), { flag: "wx" });
    return path;
  },
};
