import { CornerDownLeft } from "lucide-react";
import { Button } from "../../ui/button.tsx";

export const AnswerButtons = ({ answers, onAnswer }: { answers: string[]; onAnswer(text: string): Promise<unknown> }) =>
  answers.length > 0 && (
    <fieldset aria-label="Suggested answers" className="flex min-w-0 flex-wrap gap-2">
      {answers.map((answer) => (
        <Button key={answer} icon={CornerDownLeft} action={() => onAnswer(answer)}>
          {answer}
        </Button>
      ))}
    </fieldset>
  );
