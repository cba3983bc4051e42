import type { z } from "zod";
import type { OperationSpec, Route } from "#kernel";
import type { Change, Session, View } from "../context.ts";

type Effect = OperationSpec["effect"];

export interface Operation<
  Name extends string = string,
  Http extends Route = Route,
  Input extends z.ZodObject = z.ZodObject,
  Output extends z.ZodObject = z.ZodObject,
> extends OperationSpec {
  name: Name;
  http: Http;
  input: Input;
  output: Output;
  actAs?(view: View, input: unknown): Promise<string | undefined>;
  prepare?(session: Session, input: unknown): unknown;
  run(context: Change | Session, input: unknown, prepared: unknown): Promise<unknown>;
  afterConflict?(change: Change, input: unknown): Promise<void>;
}

interface Definition<Input extends z.ZodObject, Output extends z.ZodObject, E extends Effect, Prepared> {
  effect: E;
  input: Input;
  /** Also the presenter: fields that it does not name never leave the server. */
  output: Output;
  /** Whom to act as when the credential allows several members and the call names none. */
  actAs?(view: View, input: z.output<Input>): Promise<string | undefined>;
  /** Slow work, such as parsing or hashing, done before a write's transaction begins. */
  prepare?(session: Session, input: z.output<Input>): Prepared | Promise<Prepared>;
  run(
    context: E extends "write" ? Change : Session,
    input: z.output<Input>,
    prepared: Prepared,
  ): Promise<z.input<Output>>;
  /** Records a write that ended in `conflict`. It gets a transaction of its own, since that of `run` was undone. */
  afterConflict?(change: Change, input: z.output<Input>): Promise<void>;
}

/** Defines a capability once, for MCP, REST, OpenAPI, the CLI and the web app. */
export function operation<
  const Name extends string,
  const Http extends Route,
  Input extends z.ZodObject,
  Output extends z.ZodObject,
  E extends Effect,
  Prepared = undefined,
>(
  definition: Omit<OperationSpec, "effect" | "input" | "output"> & { name: Name; http: Http } & Definition<
      Input,
      Output,
      E,
      Prepared
    >,
): Operation<Name, Http, Input, Output> {
  // The dispatcher upholds what is erased here: it parses the input, and picks the context by the effect.
  return definition as Operation<Name, Http, Input, Output>;
}
