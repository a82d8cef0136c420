"""The page, end to end in Chromium, as a user meets it."""

import re
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

from playwright.sync_api import expect

from phonodsl.editors.highlighting import Style
from phonodsl.editors.lexer import PhonLexer

DROP = """([name, text]) => {
  const dataTransfer = new DataTransfer();
  dataTransfer.items.add(new File([text], name));
  document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


def press(page, name, role="button"):
    page.get_by_role(role, name=re.compile(f"^{re.escape(name)}")).first.click()


def go(page, screen):
    page.get_by_role("navigation").get_by_role("button", name=screen).click()


def open_mine(page):
    press(page, "mine.phon")
    expect(page.get_by_label("Problems")).to_contain_text("No problems")


def append(page, text):
    page.locator(".cm-content").press("Control+End")
    page.keyboard.insert_text(text)


def row_of(page, word):
    return page.locator(".tableau tr", has=page.get_by_label(f"Remove {word}", exact=True))


def test_the_tutorial(page, workbench):
    """The steps of docs/tutorial.md. Change the two together."""
    press(page, "English onsets")
    page.get_by_label("Try a word").fill("SH N")
    page.keyboard.press("Enter")
    page.get_by_label("Try a word").fill("TH W")
    page.keyboard.press("Enter")
    expect(row_of(page, "SH N").locator(".verdict")).to_have_text("no")
    expect(row_of(page, "TH W").locator(".verdict")).to_have_text("yes")
    press(page, "ShOnlyBeforeR")
    expect(page.get_by_label("The words that violate it")).to_contain_text("SHN")
    press(page, "SonorityRise")
    expect(page.get_by_label("Exceptions to SonorityRise").locator("dd").first).to_have_text("0")

    append(page, "constraint NoThW: *TH W\n")
    press(page, "Test words", "tab")
    expect(row_of(page, "TH W").locator("mark")).to_have_text(["TH", "W"])
    press(page, "Sounds", "tab")
    for segment in ("P", "T", "K", "CH"):
        page.get_by_role("button", name=segment, exact=True).click()
    expect(page.get_by_role("button", name="Insert [-continuant, -voice]")).to_be_visible()

    go(page, "Learn")
    press(page, "Fit to cmu-onsets")
    expect(page.get_by_label("Result")).to_contain_text("Saved as english-onsets-fitted.phon")
    assert re.search(r"NoThW: \*TH W weight \d", workbench.text_of("english-onsets-fitted.phon"))
    press(page, "Learn constraints", "tab")
    press(page, "Learn from cmu-onsets")
    expect(page.get_by_label("Result")).to_contain_text("english-onsets-learned.phon")
    page.reload()  # A result outlasts the page.
    expect(page.get_by_label("Result")).to_contain_text("would by chance")
    for finding in page.locator(".finding").all()[:5]:
        press(finding, "Take into mine")
        expect(finding).to_contain_text(re.compile("Taken|has this already"))
    taken = page.locator(".finding", has_text="Taken").last.get_attribute("aria-label")
    workbench.wait_until(lambda: f" {taken}:" in workbench.text_of("english-onsets.phon"))

    go(page, "Compare")
    page.get_by_label("english-onsets-learned.phon").check()
    press(page, "Run the comparison")
    expect(page.locator(".scatter")).to_have_count(3)
    expect(page.locator(".table").first).to_contain_text("Pearson r")
    page.locator(".scatter .label", has_text="M R").first.click()
    expect(page.get_by_label("The chosen word").locator(".tableau")).to_contain_text("SonorityRise")
    press(page, "Diff two grammars", "tab")
    page.get_by_label("Against").select_option("english-onsets-learned.phon")
    press(page, "Show the differences")
    expect(page.get_by_label("Result")).to_contain_text("Both have these")

    go(page, "Share")
    with page.expect_download() as download:
        press(page, "LaTeX")
    assert "NoThW" in Path(download.value.path()).read_text(encoding="utf-8")
    expect(page.locator(".command code")).to_have_text(
        "phonodsl export english-onsets.phon --to latex -o english-onsets.tex"
    )


def test_from_a_dropped_list_to_a_first_constraint(page, workbench):
    syllables = [c + v for c in "pbtdkɡmnʃl" for v in "aeiou"]
    forms = [a + b + c for a in syllables[:40] for b in syllables for c in syllables]
    rows = "".join(f"pa,{form}\n" for form in forms)
    page.evaluate(DROP, ["long.csv", f"form,older\n{rows}"])
    expect(page.get_by_text("100,000 words")).to_be_visible()
    page.get_by_label("Words in").select_option("older")
    listing = page.get_by_label("long.csv, as it was read")
    expect(listing).to_contain_text(forms[1])
    listing.press("End")
    expect(listing).to_contain_text(forms[-1])
    assert listing.locator("tr").count() < 40

    press(page, "Draft a grammar")
    consonants = page.get_by_role("table", name="Consonants")
    expect(consonants.get_by_role("row", name="nasal").get_by_role("button")).to_have_text(
        ["m", "n"]
    )
    press(consonants, "m")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Space")
    press(page, "Insert [+nasal]")
    expect(page.locator(".cm-content")).to_be_focused()
    page.keyboard.insert_text(" ")
    press(page, "Symbols")
    press(page, "ʃ")
    page.get_by_label("Try a word").fill("anʃa")
    expect(row_of(page, "a n ʃ a").locator("mark")).to_have_text(["n", "ʃ"])
    workbench.wait_until(lambda: workbench.text_of("long.phon").endswith("\n*[+nasal] ʃ"))


def test_a_dropped_feature_table_starts_a_grammar_and_another_file_is_refused(page):
    page.evaluate(DROP, ["table.csv", ",syll,voice,nas\np,-,-,-\nm,-,+,+\na,+,+,-\n"])
    press(page, "Sounds", "tab")
    expect(page.get_by_role("table", name="Vowels").get_by_role("button")).to_have_text(["a"])
    page.evaluate(DROP, ["paper.docx", "PK"])
    expect(page.get_by_role("alert")).to_contain_text("paper.docx is not a kind of file")


def test_the_editor_checks_completes_and_explains(page):
    open_mine(page)
    append(page, "*[+nasl] #")
    expect(page.get_by_label("Problems")).to_contain_text(re.compile("Line 7.*nasl", re.S))
    expect(page.locator(".cm-lintRange-error")).to_have_count(1)
    expect(page.locator(".stale")).to_be_visible()
    page.keyboard.press("Control+z")
    page.keyboard.type("*[+nas")
    expect(page.get_by_role("option", name="nasal")).to_contain_text("m n")
    page.get_by_role("option", name="nasal").click()
    page.keyboard.type("] i")
    expect(page.get_by_label("Problems")).to_contain_text("No problems. 3 constraints.")
    page.locator(".phon-declared").hover()
    expect(page.locator(".hover")).to_contain_text("6 segments: p t k b m n")
    page.get_by_label("Try a word").fill("pxa")
    expect(row_of(page, "pxa").locator(".fault")).to_contain_text("x")


def test_the_colours_are_those_of_pygments(page, workbench):
    text = (Path(__file__).parents[1] / "editors/every-token.phon").read_text(encoding="utf-8")
    page.set_viewport_size({"width": 2000, "height": 3000})
    page.evaluate(DROP, ["every.phon", text])
    expect(page.locator(".cm-line").nth(text.count("\n") - 1).locator("span").first).to_be_visible()
    spans = page.locator(".cm-line [class*=phon-]").evaluate_all(
        "all => all.map(span => [span.className, span.textContent])"
    )
    styles = {f"Token.{style.value[0]}": f"phon-{style.name.lower()}" for style in Style}
    tokens = [
        (styles.get(str(kind), "phon-space"), each) for kind, each in PhonLexer().get_tokens(text)
    ]

    def by_character(pieces):
        return [
            (style.split()[0], each) for style, piece in pieces for each in piece if each.strip()
        ]

    assert by_character(spans) == by_character(tokens)


def test_typing_survives_a_reload_and_a_crash(page, workbench):
    open_mine(page)
    append(page, "// before a reload\n")
    page.reload()
    expect(page.locator(".cm-content")).to_contain_text("before a reload")
    workbench.wait_until(lambda: "before a reload" in workbench.text_of("mine.phon"))
    workbench.crash()
    append(page, "// after a crash\n")
    expect(page.get_by_role("alert")).to_contain_text("Your typing is kept")
    workbench.start()
    page.goto(workbench.link)
    workbench.wait_until(lambda: "reload\n// after a crash" in workbench.text_of("mine.phon"))


def test_a_change_outside_is_taken_in_and_never_overwritten(page, workbench):
    open_mine(page)
    file = workbench.folder / "mine.phon"
    file.write_text("inventory p a\n// first\n")
    expect(page.locator(".cm-content")).to_contain_text("// first")
    held = []
    page.route("**/api/file?*version=*", lambda saving: held.append(saving), times=1)
    append(page, "// mine\n")
    workbench.wait_until(lambda: page.evaluate("1") and held)
    file.write_text("inventory p a\n// second\n")
    held[0].continue_()
    expect(page.get_by_role("alert")).to_contain_text("changed outside")
    page.reload()
    press(page, "Keep both")
    expect(page.get_by_role("heading", name="mine-2.phon")).to_be_visible()
    assert file.read_text() == "inventory p a\n// second\n"
    assert workbench.text_of("mine-2.phon") == "inventory p a\n// first\n// mine\n"


def test_a_job_shows_its_fault_in_place_and_can_be_stopped(page, workbench):
    page.evaluate(DROP, ["words.txt", "p a\nt a k a\nq a\n"])
    expect(page.get_by_text("3 words")).to_be_visible()
    page.get_by_label("Grammar", exact=True).select_option("mine.phon")
    go(page, "Learn")
    press(page, "Fit to")
    page.get_by_role("alert").get_by_label("Leave out words with unknown segments").check()
    press(page, "Fit to")
    expect(page.get_by_label("Result")).to_contain_text("left out 1 of 3 words")

    page.evaluate(DROP, ["english.phon", 'include "english-words"'])
    expect(page.get_by_role("heading", name="english.phon")).to_be_visible()
    before = sorted(workbench.folder.iterdir())
    page.get_by_label("Words", exact=True).select_option("cmu")
    go(page, "Learn")
    press(page, "Learn constraints", "tab")
    press(page, "Learn from cmu")
    press(page, "Stop")
    expect(page.get_by_label("Result")).to_contain_text("Stopped")
    assert sorted(workbench.folder.iterdir()) == before


def test_users_text_stays_text(page, workbench):
    markup = "<img/src=x/onerror=alert(1)>"
    page.evaluate(DROP, ["words.csv", f"form,{markup}\np a,{markup}\n"])
    expect(page.get_by_role("cell", name=markup)).to_be_visible()
    grammar = f'inventory p a "{markup}"\nclass C = []\nconstraint "{markup}": *p a\nreject "p a"'
    page.evaluate(DROP, ["marked.phon", grammar])
    expect(page.get_by_role("columnheader", name=markup)).to_be_visible()
    page.locator(".phon-declared").hover()
    expect(page.locator(".hover")).to_contain_text(markup)
    expect(page.locator("img[src*=x]")).to_have_count(0)


def test_another_site_can_do_nothing_even_with_the_link(browser, workbench):
    class Blank(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

    attempts = """async (link) => {
      await fetch(`${link}api/file?name=new.csv`, { method: "POST", body: "pa", mode: "no-cors" })
        .catch(() => null);
      const socket = new WebSocket(`${link.replace("http", "ws")}api/editor`);
      return new Promise((end) => (socket.onopen = socket.onerror = (event) => end(event.type)));
    }"""
    with ThreadingHTTPServer(("127.0.0.1", 0), Blank) as site, browser.new_page() as page:
        threading.Thread(target=site.serve_forever, daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}/")
        outcome = page.evaluate(attempts, workbench.link)
        site.shutdown()
    assert outcome == "error"
    assert not (workbench.folder / "new.csv").exists()
