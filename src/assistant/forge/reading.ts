import { RunFailure } from "#assistant/runs";
import { JsonObject, messageOf, preview } from "#kernel";
import { validate } from "#runtime";
import { Definition } from "./schema.ts";

const Written = Definition.extend({ sample_input: JsonObject.default({}) });

/** The sandbox does not rest on this. These are either not there, or hide from a reader what the code does. */
const UNWANTED = /\b(require|import|eval|Function)\s*\(|\b(process|Deno|Bun)\.(env|argv|run|spawn|read|write|exit)/;

export const unusable = (why: string) =>
  new RunFailure("model", `The model's answer could not be used, so nothing has changed. ${why}`);

/** A fence ends only at a line of its own, since code may hold backticks. */
const blockIn = (answer: string, language: string) =>
  new RegExp(`^(\`{3,})(?:${language})[ \\t]*\\r?\\n(.*?)\\r?\\n\\1[ \\t]*$`, "ims").exec(answer)?.[2];

/** The source comes in a block of its own, because models escape code badly inside JSON. */
export function definitionIn(answer: string) {
  const [about, source] = [blockIn(answer, "json"), blockIn(answer, "js|javascript")];
  if (about === undefined || source === undefined) throw unusable("It does not hold a description and a source.");
  const unwanted = UNWANTED.exec(source)?.[0];
  if (unwanted) throw unusable(`Its code uses ${unwanted.replace(/\s*\($/, "")}, which a draft may not.`);
  try {
    const { input_schema = {}, ...rest } = validate(Written, { ...JSON.parse(about), source });
    return { ...rest, input_schema };
  } catch (error) {
    throw unusable(preview(messageOf(error), 300));
  }
}
