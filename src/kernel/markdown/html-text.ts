const ESCAPED: Record<string, string> = { "&amp;": "&", "&lt;": "<", "&gt;": ">", "&quot;": '"' };

/** Only for HTML that was rendered from Markdown, in which nothing else is escaped. */
export const textOfHtml = (html: string) =>
  html.replace(/<[^>]*>/g, "").replace(/&\w+;/g, (entity) => ESCAPED[entity] ?? entity);
