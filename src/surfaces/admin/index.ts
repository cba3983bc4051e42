import type { Runtime } from "#runtime";
import type { Http } from "#surfaces/http";

export function mountAdmin(_http: Http, _runtime: Runtime): void {}
