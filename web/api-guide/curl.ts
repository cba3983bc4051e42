export interface Request {
  method?: "POST" | "PATCH" | "DELETE";
  path: string;
  body?: object;
  headers?: Record<string, string>;
  /** A text file to upload, which the command makes on the way. */
  file?: { name: string; text: string };
}

export const KEY_VARIABLE = "AGENT_BUS_KEY";

const quoted = (text: string) => `'${text.replaceAll("'", "'\\''")}'`;

/** For any POSIX shell. Without a key, the command takes one from the environment. */
export function curl({ method, path, body, headers, file }: Request, base: string, key?: string): string {
  const header = ([name, value]: [string, string]) => `-H ${quoted(`${name}: ${value}`)}`;
  const parts = [
    `curl ${method ? `-X ${method} ` : ""}${quoted(base + path)}`,
    key ? header(["Authorization", `Bearer ${key}`]) : `-H "Authorization: Bearer $${KEY_VARIABLE}"`,
    ...Object.entries({ ...(body && { "Content-Type": "application/json" }), ...headers }).map(header),
    ...(body ? [`-d ${quoted(JSON.stringify(body, null, 2).replaceAll("\n", "\n  "))}`] : []),
    ...(file ? [`-F ${quoted(`file=@-;filename=${file.name}`)}`] : []),
  ];
  return (file ? `echo ${quoted(file.text)} | ` : "") + parts.join(" \\\n  ");
}
