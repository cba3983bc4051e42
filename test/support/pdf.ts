import { deflateSync } from "node:zlib";

interface Extras {
  /** PDF syntax, put into the document's information dictionary. */
  info?: string;
  /** Declares a password that nobody has. */
  isEncrypted?: boolean;
}

const literal = (text: string) => `(${text.replace(/[\\()]/g, "\\$&")})`;

/** A page is Latin-1 text, null for a picture with no text as a scanner makes, or bytes that draw it. */
function drawingOf(page: string | Buffer | null): Buffer {
  if (Buffer.isBuffer(page)) return page;
  if (page === null) return Buffer.from("q 500 0 0 700 50 50 cm BI /W 1 /H 1 /CS /G /BPC 8 ID x EI Q");
  const lines = page.split("\n").map((line) => `${literal(line)} '`);
  return Buffer.from(`BT /F1 9 Tf 12 TL 40 780 Td ${lines.join(" ")} ET`, "latin1");
}

/** A small but complete PDF, with compressed pages and a cross-reference table. */
export function makePdf(pages: (string | Buffer | null)[], { info = "", isEncrypted = false }: Extras = {}): Buffer {
  const hex = (bytes: number) => `<${"5a".repeat(bytes)}>`;
  const objects = [
    "<< /Type /Catalog /Pages 2 0 R >>",
    `<< /Type /Pages /Count ${pages.length} /Kids [${pages.map((_, at) => `${6 + 2 * at} 0 R`).join(" ")}] >>`,
    "<< /Type /Font /Subtype /Type1 /BaseFont /Helvetica /Encoding /WinAnsiEncoding >>",
    `<< ${info} >>`,
    `<< /Filter /Standard /V 1 /R 2 /P -4 /O ${hex(32)} /U ${hex(32)} >>`,
    ...pages.flatMap((page, at) => {
      const stream = deflateSync(drawingOf(page)).toString("latin1");
      return [
        `<< /Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] /Resources << /Font << /F1 3 0 R >> >> /Contents ${7 + 2 * at} 0 R >>`,
        `<< /Length ${stream.length} /Filter /FlateDecode >>\nstream\n${stream}\nendstream`,
      ];
    }),
  ];
  let body = "%PDF-1.4\n";
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [at, object] of objects.entries()) {
    table += `${String(body.length).padStart(10, "0")} 00000 n \n`;
    body += `${at + 1} 0 obj\n${object}\nendobj\n`;
  }
  const lock = isEncrypted ? `/Encrypt 5 0 R /ID [${hex(16)} ${hex(16)}]` : "";
  const trailer = `trailer\n<< /Size ${objects.length + 1} /Root 1 0 R /Info 4 0 R ${lock} >>\nstartxref\n${body.length}\n%%EOF\n`;
  return Buffer.from(body + table + trailer, "latin1");
}
