// Symbols that keyboards lack. They go to the editor or the test word, whichever was used last.

import { signal } from "@preact/signals";
import { view, wordInHand } from "../editor/workspace";
import { moveByArrows, Tabs } from "./Controls";

const TITLES = {
  consonants: "Consonants",
  vowels: "Vowels",
  marks: "Marks",
  greek: "Greek and notation",
};
const SYMBOLS = {
  greek: "α β γ δ σ μ ω φ → ∅ … ₀ ≠ ≤ ≥ √",
  consonants:
    "ɸ β θ ð ʃ ʒ ʂ ʐ ɕ ʑ ç ʝ ɣ χ ʁ ħ ʕ ɦ ɬ ɮ t͡s t͡ʃ d͡ʒ ʈ ɖ ɟ ɡ ɢ ʔ ɱ ɳ ɲ ŋ ɴ ʙ ʀ ⱱ ɾ ɽ ɺ " +
    "ʋ ɹ ɻ ɰ ɥ ʍ ɫ ɭ ʎ ʟ ɓ ɗ ʄ ɠ ʛ ʘ ǀ ǃ ǂ ǁ ʡ ʜ ʢ",
  vowels: "ɪ ʏ ɨ ʉ ɯ ʊ ø ɘ ɵ ɤ ə ɚ ɛ œ ɜ ɞ ʌ ɔ æ ɐ ɶ ɑ ɒ",
  marks: "ˈ ˌ ː ˑ ʰ ʱ ʼ ʷ ʲ ˠ ˤ ⁿ ˞ ◌̃ ◌̥ ◌̬ ◌̩ ◌̯ ◌̪ ◌̤ ◌̰ ◌̘ ◌̙ ◌̟ ◌̠ ◌͡ ◌́ ◌̄ ◌̀ ◌̂ ◌̌ ˥ ˦ ˧ ˨ ˩",
};

const group = signal<keyof typeof TITLES>("consonants");

let lastUsed: EventTarget | null = null;
document.addEventListener("focusin", ({ target }) => {
  if (target instanceof Element && target.matches("#test-word, .cm-content")) lastUsed = target;
});

function type(symbol: string): void {
  const text = symbol.replace("◌", "");
  if (lastUsed instanceof HTMLInputElement && lastUsed.isConnected) {
    const end = lastUsed.value.length;
    lastUsed.setRangeText(
      text,
      lastUsed.selectionStart ?? end,
      lastUsed.selectionEnd ?? end,
      "end",
    );
    wordInHand.value = lastUsed.value;
    lastUsed.focus();
  } else if (view.value) {
    view.value.dispatch(view.value.state.replaceSelection(text), { scrollIntoView: true });
    view.value.focus();
  }
}

export function Palette() {
  return (
    <div class="palette">
      <Tabs label="Symbols" chosen={group} tabs={TITLES} />
      <div role="toolbar" aria-label={TITLES[group.value]} onKeyDown={moveByArrows}>
        {SYMBOLS[group.value].split(" ").map((symbol, n) => (
          <button key={symbol} type="button" tabIndex={n ? -1 : 0} onClick={() => type(symbol)}>
            {symbol}
          </button>
        ))}
      </div>
    </div>
  );
}
