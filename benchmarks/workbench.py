"""Time the workbench in real Chromium, from a key or a click to what the page then shows.

    python benchmarks/workbench.py

The grammar has 100 constraints and 20 test words, and the word list is the CMU dictionary.
"""

import itertools
import shutil
import statistics
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import Page, sync_playwright

import phonodsl

CLASSES = ("+nasal", "-sonorant", "+continuant", "+labial", "+coronal")
CLASSES += ("+dorsal", "+voice", "-voice", "+strident", "+syllabic")

# From the next event of this kind until the condition holds and a frame is about to show it.
STOPWATCH = """([kind, selector, wanted]) => {
  window.elapsed = new Promise((end) => addEventListener(kind, ({ timeStamp }) => {
    const look = () => selector.every((each, n) => !!document.querySelector(each) === wanted[n])
      ? end(performance.now() - timeStamp)
      : requestAnimationFrame(look);
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""
SCROLLING = """async (list) => {
  const frames = [];
  for (let last = await new Promise(requestAnimationFrame); frames.length < 240; ) {
    list.scrollTop += 120;
    const now = await new Promise(requestAnimationFrame);
    frames.push(now - last);
    last = now;
  }
  return frames;
}"""


def grammar() -> str:
    pairs = itertools.product(CLASSES, CLASSES)
    lines = [f"constraint C{n}: *[{a}][{b}] weight 1" for n, (a, b) in enumerate(pairs)]
    words = phonodsl.read_corpus("cmu").forms[::6000][:20]
    examples = [f'prefer "{a}" > "{b}"' for a, b in itertools.batched(words, 2, strict=True)]
    return "\n".join(['include "english-words"', *examples, *lines])


def timed(page: Page, event: str, shown: dict[str, bool], action) -> float:
    page.evaluate(STOPWATCH, [event, list(shown), list(shown.values())])
    action()
    elapsed = page.evaluate("window.elapsed")
    page.wait_for_timeout(200)
    return elapsed


def measure(page: Page) -> dict[str, tuple[list[float], float | str]]:
    page.get_by_role("button", name="hundred.phon").click()
    page.wait_for_selector(".tableau")
    page.locator(".cm-content").press("Control+End")
    # A stray bracket is an error. Taking it away clears that, and brings the tableau back.
    wrong, mended = [], []
    for _ in range(10):
        shown = {".stale": True, ".cm-activeLine .cm-lintRange-error": True}
        wrong.append(timed(page, "keydown", shown, lambda: page.keyboard.press(")")))
        shown = {".stale": False, ".problems button + button": True}
        mended.append(timed(page, "keydown", shown, lambda: page.keyboard.press("Backspace")))

    page.get_by_label("Words", exact=True).select_option("cmu")
    page.get_by_role("tab", name="Constraints").click()
    page.wait_for_selector(".exceptions[aria-busy=false]")
    chosen = []
    for number in range(0, 100, 10):
        shown = {f".exceptions[aria-busy=false][aria-label='Exceptions to C{number}']": True}
        chosen.append(
            timed(page, "click", shown, page.locator(".constraints button").nth(number).click)
        )

    page.get_by_role("navigation").get_by_role("button", name="Data").click()
    frames = page.get_by_label("cmu, as it was read").evaluate(SCROLLING)
    return {
        "a keystroke, to its error": (wrong, 150),
        "a keystroke, to the tableau and examples": (mended, 150),
        "a click, to a constraint's exceptions": (chosen, 500),
        "a frame, scrolling the dictionary": (frames, ""),
    }


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, sync_playwright() as playwright:
        Path(folder, "hundred.phon").write_text(grammar(), encoding="utf-8")
        command = [sys.executable, "-m", "phonodsl", "workbench", folder, "--no-browser"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
            try:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(viewport={"width": 1280, "height": 800})
                page.goto(server.stdout.readline().strip())
                results = measure(page)
            finally:
                server.terminate()
    print("| Workbench | Median, ms | Slowest, ms | Target, ms |\n| --- | --: | --: | --: |")
    for name, (times, target) in results.items():
        print(f"| {name} | {statistics.median(times):.0f} | {max(times):.0f} | {target} |")


if __name__ == "__main__":
    main()
