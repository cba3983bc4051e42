import { useCollections } from "../items/parts.ts";
import { Checkbox, TextField } from "../ui/fields.tsx";
import { inWords } from "../ui/words.ts";
import { Choice, Limit, Period, type SpecProps } from "./choice.tsx";

const STATUSES = ["open", "overdue", "triage", "next", "doing", "blocked", "done"] as const;
const TREND_DAYS = 14;

const Status = ({ spec, change }: SpecProps) => (
  <Choice<(typeof STATUSES)[number] | undefined>
    label="Status"
    value={spec.overdue ? "overdue" : spec.status}
    options={[[undefined, "Any"], ...STATUSES.map((status) => [status, inWords(status)] as const)]}
    onChange={(status) =>
      change(status === "overdue" ? { status: undefined, overdue: true } : { status, overdue: undefined })
    }
  />
);

function Collection({ spec, change }: SpecProps) {
  const collections = useCollections().map(({ id, name }) => [id, name] as const);
  return (
    <Choice<string | undefined>
      label="Collection"
      value={spec.collection}
      options={[[undefined, "Any"], ...collections]}
      other="One that you cannot see"
      onChange={(collection) => change({ collection })}
    />
  );
}

/** For items of one kind, and for activity. */
export function ItemFields(props: SpecProps) {
  const { type, source, spec, change } = props;
  const isActivity = source === "activity";
  const { group_by = "day" } = spec;
  const isByDay = type === "chart" && group_by === "day";
  const groupings = isActivity ? ["day", "actor", "area"] : ["day", "owner", ...(source === "todos" ? ["status"] : [])];
  return (
    <>
      {type === "chart" && (
        <Choice
          label="Group by"
          value={group_by}
          options={groupings.map((name) => [name, name === "actor" ? "Member" : inWords(name)])}
          onChange={(chosen) => change({ group_by: chosen })}
        />
      )}
      {source === "todos" && <Status {...props} />}
      <Period {...props} otherwise={isByDay || (isActivity && type !== "list") ? TREND_DAYS : "Any time"} />
      {isActivity ? (
        <Choice<typeof spec.area>
          label="Area"
          value={spec.area}
          options={[
            [undefined, "All"],
            ["bus", "Bus"],
            ["items", "Items"],
            ["tools", "Tool runs"],
          ]}
          onChange={(area) => change({ area })}
        />
      ) : (
        <>
          {source !== "collections" && <Collection {...props} />}
          <TextField
            label="Title contains"
            maxLength={300}
            defaultValue={spec.q}
            onChange={({ target }) => change({ q: target.value.trim() || undefined })}
          />
        </>
      )}
      {type !== "stat" && !isByDay && <Limit {...props} />}
      <div className="col-span-full">
        <Checkbox checked={spec.mine === true} onChange={({ target }) => change({ mine: target.checked || undefined })}>
          Only the viewer's own
        </Checkbox>
      </div>
    </>
  );
}
