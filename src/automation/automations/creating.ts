import { z } from "zod";
import { JsonObject, type Route } from "#kernel";
import { operation, validate } from "#runtime";
import { addAutomation, askIfUnattended, requireTrigger, vetAction } from "./saving.ts";
import { ActionFields, Automation, AutomationName, common, presentAutomation } from "./schema.ts";
import type { Trigger, Triggers } from "./trigger.ts";

const creating = { ...common, effect: "write", creates: true, sensitive: true, output: Automation } as const;

export const createAutomation = (triggers: Triggers) =>
  operation({
    ...creating,
    name: "create_automation",
    summary: "Add an automation with any kind of trigger.",
    http: "POST /automations",
    unlisted: true,
    input: z.object({
      name: AutomationName,
      trigger_type: z.string().max(50),
      trigger_config: JsonObject,
      ...ActionFields,
    }),
    async prepare(session, input) {
      const trigger = requireTrigger(triggers, input.trigger_type);
      const config = validate(trigger.config, input.trigger_config, ["trigger_config"]);
      const action = await vetAction(session, trigger, input.action_type, input.action_config);
      await askIfUnattended(session, "create_automation", input);
      return { trigger, config, action };
    },
    run: async (change, { name }, { trigger, config, action }) =>
      presentAutomation(change, triggers, await addAutomation(change, name, trigger, config, action)),
  });

interface Creation<Name, Http, Shape> {
  name: Name;
  summary: string;
  http: Http;
  /** The fields of the trigger's config. */
  fields: Shape;
}

/** The tool that makes one kind. Its trigger's fields are arguments of their own, which a model can be told of. */
export function creation<const Name extends string, const Http extends Route, Shape extends z.ZodRawShape>(
  trigger: Trigger,
  { fields, ...naming }: Creation<Name, Http, Shape>,
) {
  const Common = z.object({ name: AutomationName, ...ActionFields });
  return operation({
    ...creating,
    ...naming,
    input: Common.extend(fields),
    async prepare(session, input) {
      const { name, action_type, action_config, ...given } = input as z.output<typeof Common>;
      const config = validate(trigger.config, given);
      const action = await vetAction(session, trigger, action_type, action_config);
      await askIfUnattended(session, naming.name, input);
      return { name, config, action };
    },
    run: async (change, _input, { name, config, action }) =>
      presentAutomation(
        change,
        new Map([[trigger.type, trigger]]),
        await addAutomation(change, name, trigger, config, action),
      ),
  });
}
