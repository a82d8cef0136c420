import { useMemo } from "preact/hooks";
import { stale, tableau, testWords, wordInHand } from "../editor/workspace";
import { grammarName } from "../project";
import { Command } from "./Command";
import { Empty } from "./Messages";
import { Tableau } from "./Tableau";

/** The user's words in a tableau. The word being typed is its first row, and Enter keeps it. */
export function TestWords({ onChoose }: { onChoose: (constraint: string) => void }) {
  const shown = tableau.value;
  const inHand = wordInHand.value.trim() ? 1 : 0;
  const listed = testWords.value[grammarName.value] ?? shown?.examples ?? [];
  const list = (words: string[]) => {
    testWords.value = { ...testWords.value, [grammarName.value]: [...new Set(words)] };
  };
  const add = (text: string) => {
    list([...text.split(/[\n\r\t,]/).flatMap((word) => word.trim() || []), ...listed]);
    wordInHand.value = "";
  };
  const remove = (row: number) => {
    if (row < inHand) wordInHand.value = "";
    else list(listed.toSpliced(row - inHand, 1));
  };
  // With thousands of cells, it is drawn again only when it changes, not at every keystroke.
  const table = useMemo(
    () =>
      shown &&
      shown.words.length > 0 && <Tableau tableau={shown} onChoose={onChoose} onRemove={remove} />,
    [shown, onChoose, inHand, listed],
  );
  const paste = (event: ClipboardEvent) => {
    const text = event.clipboardData?.getData("text") ?? "";
    if (!/\n./.test(text)) return;
    event.preventDefault();
    add(text);
  };

  return (
    <>
      <input
        id="test-word"
        type="text"
        class="form"
        aria-label="Try a word"
        placeholder="Try a word. Enter keeps it."
        autocomplete="off"
        autocapitalize="off"
        spellcheck={false}
        value={wordInHand.value}
        onInput={(event) => (wordInHand.value = event.currentTarget.value)}
        onKeyDown={(event) => event.key === "Enter" && !event.isComposing && add(wordInHand.value)}
        onPaste={paste}
      />
      <div class={`scrolling ${stale.value ? "stale" : ""}`}>
        {shown?.unweighted && (
          <div class="message note">
            Some constraints have no weight yet, so here any violation rejects a word.
          </div>
        )}
        {shown?.words.length === 0 && (
          <Empty title="No test words yet">
            <p>
              Type one above, or paste a column of them. Each is checked against every constraint as
              you write.
            </p>
          </Empty>
        )}
        {table}
        {shown && shown.omitted > 0 && (
          <p class="hint">{shown.omitted} more are not shown. Share can score a whole list.</p>
        )}
      </div>
      {shown && shown.words.length > 0 && <Command words={shown.command} />}
    </>
  );
}
