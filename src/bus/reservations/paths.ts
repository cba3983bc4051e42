const ANY_DEPTH = "**";

/** One spelling for each path: no `./`, no doubled slash, and a folder's trailing slash written out as `/**`. */
export function canonicalPath(typed: string): string {
  const segments = typed.normalize("NFC").split(/[/\\]/);
  const isFolder = segments.at(-1) === "" || segments.at(-1) === ".";
  const named = segments.filter((segment) => segment !== "" && segment !== ".");
  return (isFolder && named.at(-1) !== ANY_DEPTH ? [...named, ANY_DEPTH] : named).join("/");
}

export const staysInProject = (typed: string) => !/^([/\\]|~\/|[a-z]:[/\\])|(^|[/\\])\.\.([/\\]|$)/i.test(typed);

/** Whether some file answers to both canonical paths. `*` stays within a name; `**` is any number of folders. */
export function overlaps(a: string, b: string): boolean {
  if (a === b || isFolderOf(a, b) || isFolderOf(b, a)) return true;
  if (!a.includes("*") && !b.includes("*")) return false;
  return intersect(a.split("/"), b.split("/"), ANY_DEPTH, namesOverlap);
}

/** Whether `wide` takes in every file of `narrow`. The stars of `narrow` count as characters that only a star matches. */
export const covers = (wide: string, narrow: string) =>
  isFolderOf(wide, narrow) ||
  matches(wide.split("/"), narrow.split("/"), ANY_DEPTH, (x, y) => y !== ANY_DEPTH && matches(x, y, "*", isSame));

const isSame = (a: string, b: string) => a === b;

/** A plain name turns out to be a folder when another path leads through it. */
const isFolderOf = (folder: string, path: string) =>
  path[folder.length] === "/" && path.startsWith(folder) && !folder.includes("*");

const namesOverlap = (a: string, b: string) => a === b || intersect(a, b, "*", isSame);

/** The characters of a name, or the names of a path. */
type Pattern = string | readonly string[];
type Fits = (a: string, b: string) => boolean;

/** Whether one sequence matches both patterns, in which `star` stands for any run of elements. */
function intersect(a: Pattern, b: Pattern, star: string, fits: Fits): boolean {
  if (!a.includes(star)) return matches(b, a, star, fits);
  if (!b.includes(star)) return matches(a, b, star, fits);

  // Each side's stars can swallow the other's middle, so only the two ends can disagree.
  const endsAgree = (start: number, step: number) => {
    for (let at = start; ; at += step) {
      const [x, y] = [a.at(at) ?? star, b.at(at) ?? star];
      if (x === star || y === star) return true;
      if (!fits(x, y)) return false;
    }
  };
  return endsAgree(0, 1) && endsAgree(-1, -1);
}

/** Only the latest star ever takes more, so no pattern makes this exponential. */
function matches(pattern: Pattern, plain: Pattern, star: string, fits: Fits): boolean {
  let [next, lastStar, swallowedTo] = [0, -1, 0];
  for (let at = 0; at < plain.length; ) {
    const element = pattern[next];
    if (element === star) [lastStar, swallowedTo] = [next++, at];
    else if (element !== undefined && fits(element, plain[at] as string)) [next, at] = [next + 1, at + 1];
    else if (lastStar >= 0) [next, at] = [lastStar + 1, ++swallowedTo];
    else return false;
  }
  while (pattern[next] === star) next++;
  return next === pattern.length;
}
