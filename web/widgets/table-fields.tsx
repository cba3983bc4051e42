import { useRead } from "../api/operations.ts";
import { Checkbox } from "../ui/fields.tsx";
import { Choice, Limit, Period, type SpecProps } from "./choice.tsx";
import { Conditions } from "./conditions.tsx";
import type { Figures, Spec } from "./definition.ts";

type Props = SpecProps & { columns: NonNullable<Figures["columns"]> };

const MAX_COLUMNS = 5;
const TREND_DAYS = 14;
const MEASURES = { sum: "Sum", avg: "Average", min: "Least", max: "Most" } as const;

const named = (columns: Props["columns"]) => columns.map(({ name }) => [name, name] as const);

function Measure({ spec, change, columns }: Props) {
  const numeric = columns.filter(({ type }) => type === "number" || type === "integer");
  const measures = numeric.length > 0 ? (Object.entries(MEASURES) as [Spec["measure"], string][]) : [];
  return (
    <>
      <Choice<Spec["measure"]>
        label="Measure"
        value={spec.measure ?? "count"}
        options={[["count", "Number of rows"], ...measures]}
        onChange={(measure) => change({ measure, of: measure === "count" ? undefined : (spec.of ?? numeric[0]?.name) })}
      />
      {spec.of && <Choice label="Of" value={spec.of} options={named(numeric)} onChange={(of) => change({ of })} />}
    </>
  );
}

function Grouping(props: Props) {
  const { spec, change, columns } = props;
  const type = columns.find(({ name }) => name === spec.group_by)?.type;
  return (
    <>
      <Choice<string | undefined>
        label="Group by"
        value={spec.group_by}
        options={named(columns)}
        other={spec.group_by ?? "Choose a column"}
        onChange={(group_by) => change({ group_by, days: undefined })}
      />
      {type?.startsWith("date") && <Period {...props} otherwise={type === "date" ? "The latest dates" : TREND_DAYS} />}
      {type !== "datetime" && !spec.days && <Limit {...props} />}
    </>
  );
}

function Listing(props: Props) {
  const { spec, change, columns } = props;
  const [sort] = spec.sort ?? [];
  const shown = spec.columns ?? columns.slice(0, MAX_COLUMNS).map(({ name }) => name);
  return (
    <>
      <Limit {...props} />
      <Choice<string | undefined>
        label="Sort by"
        value={sort?.column}
        options={[[undefined, "Latest row"], ...named(columns)]}
        onChange={(column) => change({ sort: column ? [{ column, direction: sort?.direction ?? "asc" }] : undefined })}
      />
      {sort && (
        <Choice<typeof sort.direction>
          label="Order"
          value={sort.direction}
          options={[
            ["asc", "Rising"],
            ["desc", "Falling"],
          ]}
          onChange={(direction) => change({ sort: [{ ...sort, direction }] })}
        />
      )}
      <fieldset className="col-span-full">
        <legend className="mb-1 text-[13px] font-medium">Columns, up to {MAX_COLUMNS}</legend>
        <div className="flex flex-wrap gap-x-5">
          {[...new Set([...columns.map(({ name }) => name), ...shown])].map((name) => (
            <Checkbox
              key={name}
              checked={shown.includes(name)}
              disabled={shown.length === (shown.includes(name) ? 1 : MAX_COLUMNS)}
              onChange={({ target }) =>
                change({ columns: target.checked ? [...shown, name] : shown.filter((each) => each !== name) })
              }
            >
              {name}
            </Checkbox>
          ))}
        </div>
      </fieldset>
    </>
  );
}

export function TableFields({ onTable, ...props }: SpecProps & { onTable(id: string | undefined): void }) {
  const { type, spec } = props;
  const tables = useRead("GET /tables", { limit: 200 }, { changedBy: ["table"] }).data?.tables;
  const columns = tables?.find(({ id }) => id === spec.table)?.columns;
  const none = tables?.length === 0 ? "There is no table yet" : "Choose a table";
  return (
    <>
      <Choice<string | undefined>
        label="Table"
        value={spec.table}
        options={tables?.map(({ id, name }) => [id, name]) ?? []}
        other={spec.table && tables ? "One that is not listed for you" : none}
        onChange={onTable}
      />
      {columns && (
        <>
          {type === "chart" && <Grouping {...props} columns={columns} />}
          {type === "list" ? <Listing {...props} columns={columns} /> : <Measure {...props} columns={columns} />}
          <Conditions {...props} names={columns.map(({ name }) => name)} />
        </>
      )}
    </>
  );
}
