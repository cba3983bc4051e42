/** Code comes first in the pattern, so that an example of the syntax stays an example. */
const OFFER = /(`+)[\s\S]*?\1|\[answers:([^\]\n]+)\](?!\()/gi;

/** Takes `[answers: Yes | No]` out of a text. Without a bar, commas separate the answers. */
export function splitAnswers(whole: string): { text: string; answers: string[] } {
  const found: string[] = [];
  const text = whole.replace(OFFER, (match, _fence, list?: string) => {
    if (list === undefined) return match;
    found.push(...list.split(list.includes("|") ? "|" : ","));
    return "";
  });
  // An agent wrote these words. With an @ in them, one tap would hand out a task in a person's name.
  const answers = [...new Set(found.map((answer) => withoutAt(answer).trim()))].filter(Boolean);
  return answers.length > 0 ? { text: text.trimEnd(), answers } : { text: whole, answers };
}

/** Markdown also reads `&#64;` and `&commat;` as an @. */
const withoutAt = (text: string) => text.replaceAll("@", "").replace(/&+(?=#|commat;)/gi, "");
