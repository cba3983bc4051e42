import type { Http } from "#surfaces/http";

export function mountPages(http: Http): void {
  http.get("/", (c) => c.redirect("/chat"));
}
