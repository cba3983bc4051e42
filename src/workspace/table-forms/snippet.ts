import { html, raw } from "hono/html";
import type { Settings } from "#kernel";
import { type ColumnType, MAX_CELL_CHARS } from "#workspace/cells";
import type { Field, FormRow } from "./store.ts";

export const addressOf = ({ PUBLIC_URL }: Settings, { token }: FormRow) => `${PUBLIC_URL}/forms/${token}`;

const CONTROLS: Record<ColumnType, string> = {
  text: `input type="text" maxlength="${MAX_CELL_CHARS}"`,
  longtext: `textarea rows="4" maxlength="${MAX_CELL_CHARS}"`,
  number: 'input type="number" step="any"',
  integer: 'input type="number"',
  boolean: 'input type="checkbox"',
  date: 'input type="date"',
  datetime: 'input type="datetime-local"',
  json: 'textarea rows="4" data-json',
};

const STYLE = `<style>
  .table-form { display: grid; gap: 1em; max-width: 28em; font-family: system-ui, sans-serif }
  .table-form label { display: grid; gap: .3em }
  .table-form label:has([type=checkbox]) { display: flex; flex-direction: row-reverse; justify-content: start; align-items: center }
  .table-form :is(input, textarea, button) { font: inherit; padding: .5em .75em; border: 1px solid #8888; border-radius: .5em }
  .table-form button { justify-self: start; background: #2459e0; color: #fff; cursor: pointer }
</style>`;

// An artifact's sandbox lets no form navigate, so a script sends it. As plain text, it needs no preflight.
const SCRIPT = `<script>
  document.currentScript.previousElementSibling.addEventListener("submit", async (event) => {
    event.preventDefault();
    const form = event.target, button = form.querySelector("button"), status = form.querySelector("output");
    const read = (input) =>
      input.type === "checkbox" ? input.checked
      : input.value && input.type === "datetime-local" ? new Date(input.value).toISOString()
      : input.value && "json" in input.dataset ? JSON.parse(input.value)
      : input.value;
    button.disabled = true;
    try {
      const inputs = [...form.querySelectorAll("[data-field]")];
      const values = Object.fromEntries(inputs.map((input) => [input.dataset.field, read(input)]));
      const response = await fetch(form.dataset.url, { method: "POST", body: JSON.stringify({ values }) });
      const answer = await response.json();
      if (response.ok) form.reset();
      status.textContent = response.ok ? "Thank you. It has been sent." : answer.detail;
    } catch (error) {
      status.textContent = "It could not be sent: " + error.message;
    }
    button.disabled = false;
  });
</script>`;

// By `data-field`, because a control with the `name` "reset" would hide the form's own method.
function labelled({ name, required, column }: Field) {
  const control = CONTROLS[column.type];
  const [attributes, end] = [required ? " required" : "", control.startsWith("textarea") ? "</textarea>" : ""];
  return html`  <label>${column.name}${required ? " *" : ""} <${raw(control)} data-field="${name}"${attributes}>${raw(end)}</label>\n`;
}

/** HTML that needs nothing else, for an artifact or any other page. */
export const snippetOf = (settings: Settings, form: FormRow, fields: readonly Field[]) =>
  String(html`${raw(STYLE)}
<form class="table-form" aria-label="${form.title}" data-url="${addressOf(settings, form)}">
${fields.map(labelled)}  <button>Send</button>
  <output></output>
</form>
${raw(SCRIPT)}`);
