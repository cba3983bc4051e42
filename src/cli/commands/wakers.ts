import { text } from "node:stream/consumers";
import type { Command } from "commander";
import type { OutputOf } from "#app";
import { print, table } from "../output.ts";
import { withCaller } from "../with-app.ts";

const FROM_INPUT = "-";

type Options = Record<string, string>;

function addOption(pair: string, options: Options = {}): Options {
  const [, field, value] = /^([\w-]+)=(.*)$/s.exec(pair) ?? [];
  // Commander would repeat a refused argument, and this one may be a secret.
  if (field === undefined || value === undefined) throw new Error("Write each --option as FIELD=VALUE.");
  return { ...options, [field.replaceAll("-", "_")]: value };
}

/** Keeps a secret out of the shell's history and the list of processes. */
async function readPiped(options: Options): Promise<Options> {
  const [field, second] = Object.keys(options).filter((name) => options[name] === FROM_INPUT);
  if (field === undefined) return options;
  if (second !== undefined) throw new Error("Only one value can come from standard input.");
  const value = (await text(process.stdin)).trim();
  if (value === "") throw new Error(`Standard input was empty, so there is no ${field}.`);
  return { ...options, [field]: value };
}

async function setWaker(command: Command, name: string, kind: string, given: Options) {
  const options = await readPiped(given);
  const { waker, note } = await withCaller(command, async (call) => {
    const { waker } = await call("set_waker", { name, kind, options });
    return { waker, note: (await call("list_wakers", {})).kinds.find((each) => each.kind === waker.kind)?.note };
  });
  const next = `To try it: agent-bus test-waker --name ${waker.member}`;
  print(command, waker, () => `${waker.member} now has a ${waker.kind} waker. ${note}\n${next}`);
}

async function clearWaker(command: Command, input: { name: string; kind?: string }) {
  const { name, cleared } = await withCaller(command, (call) => call("clear_waker", input));
  const what = input.kind ? `${input.kind} waker` : "waker";
  print(command, { name, cleared }, () =>
    cleared ? `Removed ${name}'s ${what}.` : `${name} has no ${what} to remove.`,
  );
}

async function testWakers({ name }: { name: string }, command: Command) {
  const wakes = await withCaller(command, async (call) => {
    const { wakers } = await call("list_wakers", { name });
    if (wakers.length === 0) throw new Error(`${name} has no waker. Give it one with set-webhook or set-waker.`);
    return Promise.all(wakers.map(async ({ id }) => (await call("test_waker", { id })).wake));
  });
  const failures = wakes.flatMap(({ waker, error }) => (error ? [`The ${waker} waker failed: ${error}.`] : []));
  if (failures.length > 0) throw new Error(failures.join(" "));
  print(command, { wakes }, () => wakes.map(({ waker }) => `The ${waker} waker's call was accepted.`).join("\n"));
}

function describe({ wakers, wakes }: Pick<OutputOf<"list_wakers">, "wakers"> & Pick<OutputOf<"list_wakes">, "wakes">) {
  const set = wakers.map(({ member, kind, options, secrets }) => [
    member,
    kind,
    [...Object.entries(options).map((pair) => pair.join("=")), ...secrets.map((name) => `${name}=(hidden)`)].join(" "),
  ]);
  const recent = wakes.map((wake) => [
    wake.created_at,
    wake.member,
    wake.waker,
    wake.topic,
    wake.state,
    String(wake.attempts),
    wake.error ?? "",
  ]);
  return [
    set.length > 0 ? table(["MEMBER", "WAKER", "OPTIONS"], set) : "There are no wakers.",
    ...(recent.length > 0 ? [table(["WHEN", "MEMBER", "WAKER", "ABOUT", "STATE", "TRIES", "ERROR"], recent)] : []),
  ].join("\n\n");
}

export function addWakerCommands(program: Command): void {
  program
    .command("set-webhook")
    .description("wake an agent with a signed POST")
    .requiredOption("--name <agent>")
    .requiredOption("--url <url>", "https, or http on loopback")
    .requiredOption("--secret <secret>", "16 to 200 characters; - reads it from standard input")
    .action(({ name, url, secret }, command) => setWaker(command, name, "webhook", { url, secret }));

  program
    .command("clear-webhook")
    .description("remove an agent's webhook")
    .requiredOption("--name <agent>")
    .action(({ name }, command) => clearWaker(command, { name, kind: "webhook" }));

  program
    .command("set-waker")
    .description("choose how an agent is woken")
    .requiredOption("--name <agent>")
    .requiredOption("--kind <kind>", "webhook, routine, muse or fake")
    .option("--option <field=value>", "once for each option; a value of - is read from standard input", addOption)
    .action(({ name, kind, option = {} }, command) => setWaker(command, name, kind, option));

  program
    .command("clear-waker")
    .description("remove an agent's waker")
    .requiredOption("--name <agent>")
    .option("--kind <kind>", "only this kind; events ends its subscriptions")
    .action((input, command) => clearWaker(command, input));

  program
    .command("test-waker")
    .description("call a member's wakers once, now")
    .requiredOption("--name <member>")
    .action(testWakers);

  program
    .command("wakers")
    .description("list the wakers and their recent deliveries")
    .option("--name <member>", "only this member's")
    .action(async (input, command) => {
      const [{ wakers }, { wakes }] = await withCaller(command, (call) =>
        Promise.all([call("list_wakers", input), call("list_wakes", input)]),
      );
      print(command, { wakers, wakes }, describe);
    });
}
