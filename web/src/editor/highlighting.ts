// Colours, by the same rules as Pygments and VS Code. The server sends them.

import { StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { Tag, tagHighlighter } from "@lezer/highlight";

type Rule = { regex: string; styles: string[]; opens: string | null };
export type Contexts = Record<string, { rules: Rule[]; end: Rule | null }>;

/** `pending` holds the style and the length of each part of a match that is still to be given. */
type State = { stack: string[]; pending: [string, number][] };

export function highlighting(contexts: Contexts): Extension {
  const rules = Object.values(contexts).flatMap((each) => [...each.rules, each.end ?? []].flat());
  const expressions = new Map(rules.map((rule) => [rule, new RegExp(rule.regex, "y")]));
  const styles = ["table", ...new Set(rules.flatMap((rule) => rule.styles))];
  const tags = Object.fromEntries(styles.map((style) => [`phon-${style}`, Tag.define()]));

  function match(rule: Rule | null | undefined, line: string, at: number) {
    const expression = rule && expressions.get(rule);
    if (!expression) return null;
    expression.lastIndex = at;
    return expression.exec(line);
  }

  function advance(stream: StringStream, state: State): void {
    const context = contexts[state.stack.at(-1) ?? "root"];
    for (const rule of [context?.end, ...(context?.rules ?? [])]) {
      const found = match(rule, stream.string, stream.pos);
      if (!rule || !found) continue;
      if (rule === context?.end) state.stack.pop();
      if (rule.opens) state.stack.push(rule.opens);
      const parts = rule.styles.map((style, n): [string, number] => [
        style,
        found[n + 1]?.length ?? 0,
      ]);
      state.pending = parts.filter(([, length]) => length > 0);
      return;
    }
    state.pending = [["space", 1]];
  }

  const language = StreamLanguage.define<State>({
    name: "phon",
    startState: () => ({ stack: [], pending: [] }),
    tokenTable: tags,
    languageData: { commentTokens: { line: "//" }, wordChars: "ːˑ" },
    token(stream, state) {
      while (!state.pending.length) advance(stream, state);
      const [style, length] = state.pending.shift() ?? ["space", 1];
      stream.pos += length;
      const ends = () =>
        match(contexts[state.stack.at(-1) ?? "root"]?.end, stream.string, stream.pos);
      while (stream.eol() && ends()) state.stack.pop();
      return state.stack.at(-1) === "table" ? `phon-${style} phon-table` : `phon-${style}`;
    },
  });
  const classes = Object.entries(tags).map(([name, tag]) => ({ tag, class: name }));
  return [language, syntaxHighlighting(tagHighlighter(classes))];
}
