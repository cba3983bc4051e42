// The allow-list. The server, the workers and the web app all read it, so it imports nothing.

export const CAPABILITIES = ["office", "media"] as const;
export type Capability = (typeof CAPABILITIES)[number];

/** The extensions that are taken as input. None is of a format whose purpose is to name other files. */
export const SOURCES = {
  document: ["docx", "doc", "odt", "fodt", "rtf", "txt"],
  spreadsheet: ["xlsx", "xls", "ods", "fods", "csv"],
  presentation: ["pptx", "ppt", "odp", "fodp"],
  video: ["mp4", "mov", "m4v", "mkv", "webm", "avi", "mpg", "mpeg", "wmv", "flv", "gif"],
  audio: ["mp3", "wav", "m4a", "aac", "flac", "ogg", "opus", "aiff", "wma"],
} as const;
export type Family = keyof typeof SOURCES;

const OFFICE = "application/vnd.openxmlformats-officedocument";
const OPEN_DOCUMENT = "application/vnd.oasis.opendocument";

/** What can be made, with its media type. */
export const FORMATS = {
  pdf: "application/pdf",
  docx: `${OFFICE}.wordprocessingml.document`,
  xlsx: `${OFFICE}.spreadsheetml.sheet`,
  pptx: `${OFFICE}.presentationml.presentation`,
  odt: `${OPEN_DOCUMENT}.text`,
  ods: `${OPEN_DOCUMENT}.spreadsheet`,
  odp: `${OPEN_DOCUMENT}.presentation`,
  csv: "text/csv",
  txt: "text/plain",
  png: "image/png",
  jpg: "image/jpeg",
  gif: "image/gif",
  mp4: "video/mp4",
  webm: "video/webm",
  mp3: "audio/mpeg",
  m4a: "audio/mp4",
  wav: "audio/wav",
  flac: "audio/flac",
  ogg: "audio/ogg",
} as const;
export type Format = keyof typeof FORMATS;

export const JOB_OPTIONS = ["start_seconds", "end_seconds", "at_seconds", "width"] as const;
export type JobOption = (typeof JOB_OPTIONS)[number];

interface Offer {
  /** By the family of the input. The first is the default. */
  formats: Partial<Record<Family, readonly Format[]>>;
  options: readonly JobOption[];
}

const PICTURES = ["png", "jpg"] as const;
const SOUNDS = ["mp3", "m4a", "wav", "flac", "ogg"] as const;
const RECORDINGS = { video: ["mp4", "webm", "gif", ...SOUNDS], audio: SOUNDS } as const;

const offers = {
  "office.convert": {
    formats: {
      document: ["pdf", "docx", "odt"],
      spreadsheet: ["pdf", "xlsx", "ods", "csv"],
      presentation: ["pdf", "pptx", "odp"],
    },
    options: [],
  },
  "office.extract_text": { formats: { document: ["txt"], spreadsheet: ["txt"], presentation: ["txt"] }, options: [] },
  "office.thumbnail": { formats: { document: PICTURES, spreadsheet: PICTURES, presentation: PICTURES }, options: [] },
  "media.trim": { formats: RECORDINGS, options: ["start_seconds", "end_seconds", "width"] },
  "media.transcode": { formats: RECORDINGS, options: ["width"] },
  "media.thumbnail": { formats: { video: PICTURES }, options: ["at_seconds", "width"] },
} satisfies Record<`${Capability}.${string}`, Offer>;

export type JobOperation = keyof typeof offers;
export const OFFERS: Record<JobOperation, Offer> = offers;
export const JOB_OPERATIONS = Object.keys(offers) as JobOperation[];

export const capabilityOf = (operation: JobOperation) => operation.split(".")[0] as Capability;

export const extensionOf = (name: string) => /\.(\w{1,10})$/.exec(name)?.[1]?.toLowerCase() ?? "";

export const familyOf = (extension: string) =>
  (Object.keys(SOURCES) as Family[]).find((family) => SOURCES[family].some((known) => known === extension));

/** What an operation can make of a file with this extension, the default first. */
export function formatsFor(operation: JobOperation, extension: string): Format[] {
  const family = familyOf(extension);
  const formats = (family && OFFERS[operation].formats[family]) ?? [];
  const isKept = (format: Format) => Number(operation === "media.trim" && format === extension);
  return formats.toSorted((a, b) => isKept(b) - isKept(a));
}
