import type { Runtime } from "#runtime";
import type { Http } from "#surfaces/http";

export function mountUpkeep(_http: Http, _runtime: Runtime): void {}
