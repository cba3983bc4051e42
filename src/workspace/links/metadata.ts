import { decodeBuffer } from "encoding-sniffer";
import { Parser } from "htmlparser2";

/** The parser's time grows with the square of the depth, and no page says what it is about from deeper down. */
const MAX_DEPTH = 200;

type Attributes = Record<string, string | undefined>;

function readTags(html: string) {
  const meta = new Map<string, string>();
  const links: Attributes[] = [];
  const open: string[] = [];
  const page = { title: "", hasTitle: false, base: undefined as string | undefined };
  const isInTitle = () => open.at(-1) === "title" && !page.hasTitle && !open.includes("svg");

  const parser: Parser = new Parser({
    onopentag(name, attributes: Attributes) {
      if (open.push(name) > MAX_DEPTH) parser.pause();
      if (name === "link") links.push(attributes);
      if (name === "base") page.base ??= attributes.href;
      // Where a page would send a reader without scripts is no place to follow.
      if (name !== "meta" || !attributes.content?.trim() || open.includes("noscript")) return;
      for (const key of [attributes.property, attributes.name, attributes["http-equiv"]])
        if (key && !meta.has(key.toLowerCase())) meta.set(key.toLowerCase(), attributes.content);
    },
    ontext(text) {
      if (isInTitle()) page.title += text;
    },
    onclosetag() {
      page.hasTitle ||= isInTitle();
      open.pop();
    },
  });
  parser.write(html);
  return { ...page, meta, links };
}

/** What a page says about itself. Its images and icons come best first. */
export function readMetadata({ url, contentType, body }: { url: string; contentType: string; body: Buffer }) {
  const transportLayerEncodingLabel = /charset="?([\w:-]+)/i.exec(contentType)?.[1];
  const html = decodeBuffer(body, { transportLayerEncodingLabel, defaultEncoding: "utf-8", maxBytes: 8192 });
  const { title, base = url, meta, links } = readTags(html);

  const stated = (...names: string[]) => names.flatMap((name) => meta.get(name) ?? []);
  const linked = (relation: RegExp) => links.filter(({ rel = "" }) => relation.test(rel)).map(({ href }) => href);
  const absolute = (references: (string | undefined)[]) => [
    ...new Set(references.flatMap((each) => (each && URL.parse(each, URL.parse(base, url)?.href ?? url)?.href) || [])),
  ];
  const fetchable = (references: (string | undefined)[]) =>
    absolute(references).filter((each) => each.startsWith("http") && !/\.svg($|[?#])/i.test(each));

  return {
    title: stated("og:title", "twitter:title")[0] ?? title,
    description: stated("og:description", "twitter:description", "description")[0] ?? "",
    images: fetchable([...stated("og:image", "og:image:url", "twitter:image"), ...linked(/^image_src$/i)]),
    icons: fetchable([
      ...linked(/(^|\s)icon(\s|$)/i),
      ...linked(/^apple-touch-icon/i),
      `${new URL(url).origin}/favicon.ico`,
    ]),
    movedTo: absolute([/^\s*[01]\s*[;,]\s*url\s*=\s*['"]?([^'"]+)/i.exec(meta.get("refresh") ?? "")?.[1]])[0],
  };
}
