import { Markdown } from "../../ui/markdown.tsx";
import { Page } from "../../ui/page.tsx";
import { useResult } from "./result-body.tsx";
import ResultCard from "./result-card.tsx";

export default function ResultPage({ id }: { id: string }) {
  const result = useResult(id).data?.result;
  return (
    <Page title="Result" parent={result && { label: `#${result.room}`, to: `/rooms/${result.room}` }}>
      <div className="space-y-4">
        {result?.note && <Markdown>{result.note}</Markdown>}
        <ResultCard id={id} />
      </div>
    </Page>
  );
}
