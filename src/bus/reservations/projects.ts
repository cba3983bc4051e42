const LOCAL_PATH = /^(file:|[/.~]|[a-z]:\/)/;
const URL_START = /^[a-z+]+:\/\/(?:[^/]*@)?([^/:]*)(?::\d+)?/;
const SCP_START = /^(?:[^/@]*@)?([^/:]+):/;

/**
 * One name for every spelling of a repository's address, without its credentials: `git@github.com:Acme/shop.git`
 * and `https://token@github.com/acme/shop` both give `github.com/acme/shop`. A folder gives its last name.
 */
export function canonicalProject(typed: string): string {
  const address = typed.normalize("NFC").toLowerCase().replaceAll("\\", "/");
  const segments = address
    .replace(URL_START.test(address) ? URL_START : SCP_START, "$1/")
    .replace(/\.git\/*$/, "")
    .split("/")
    .filter((segment) => !/^\.*$/.test(segment));
  return (LOCAL_PATH.test(address) ? segments.slice(-1) : segments).join("/");
}

export const repositoryOf = (project: string) => project.slice(project.lastIndexOf("/") + 1);

/** An agent that says `shop` must still meet one that says `github.com/acme/shop`. */
export const isSameProject = (a: string, b: string) => a === b || a.endsWith(`/${b}`) || b.endsWith(`/${a}`);
