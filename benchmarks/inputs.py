"""The files that the timed jobs read: copies of reference data, and seeded made-up ones."""

import shutil
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from reference import PEER_JOBS, reference, starting_grammar
from tableaux import write_tableaux

import phonodsl
from phonodsl.language.describing import spell_bundle
from phonodsl.language.editing import from_inventory
from phonodsl.models.loading import load_grammar
from phonodsl.phonology.inventory import Inventory
from phonodsl.phonology.natural_classes import natural_classes

LANGUAGES = {
    "cmu": (
        "english/original/mayer_nelson_features_english.csv",
        "english/original/CMU_dict_IPA.txt",
    ),
    "finnish": (
        "finnish/original/mayer_nelson_features_finnish.csv",
        "finnish/original/finnish_training.txt",
    ),
    "turkish": (
        "turkish/original/dai2025_TurkishFeatures.txt",
        "turkish/original/dai2025_TurkishLearningData.txt",
    ),
    "wargamay": ("wargamay/original/Features.txt", "wargamay/original/LearningData.txt"),
}
COPIES = {
    "uci.csv": "english/original/uci_english.csv",
    "daland.tsv": "english/daland2011.tsv",
    "roots-test.txt": "quechua/original/gouskova_gallagher_roots_TestingData.txt",
}


def prepare(folder: Path) -> None:
    """Each language is NAME.phon, with its features, and NAME.txt, with its words.

    Files that the folder already has are left as they are.
    """

    def copy(path: str, name: str) -> None:
        if not (folder / name).exists():
            shutil.copyfile(reference(path), folder / name)

    def save(name: str, make: Callable[..., phonodsl.Model], *given: Any, **settings: Any) -> None:
        if not (folder / name).exists():
            make(*given, **settings).save(folder / name)

    def write(name: str, lines: Iterable[str]) -> None:
        if not (folder / name).exists():
            (folder / name).write_text("\n".join(lines) + "\n", encoding="utf-8")

    def drawn_from(grammar: str, n: int) -> Iterator[str]:
        yield from phonodsl.load(folder / grammar).draw(n, 0).forms

    for name, path in COPIES.items():
        copy(path, name)
    for name, (features, words) in LANGUAGES.items():
        save(f"{name}.phon", load_grammar, reference(features))
        copy(words, f"{name}.txt")
    for name, (_, words, *_) in PEER_JOBS.items():
        save(f"{name}.phon", starting_grammar, name)
        copy(words, f"{name}.txt")
    if not (folder / "maxent2").exists():
        peer = reference("peers/maxent2/quechua-words")
        shutil.copytree(peer, folder / "maxent2", copy_function=shutil.copyfile)

    for name, language, size in (
        ("cmu100", "cmu", 100),
        ("cmu200", "cmu", 200),
        ("cmu1000", "cmu", 1000),
        ("roots100", "quechua-roots", 100),
    ):
        paths = folder / f"{language}.phon", folder / f"{language}.txt"
        save(f"{name}.phon", phonodsl.learn, *paths, max_constraints=size, complements=False)
    cmu = list(phonodsl.read_corpus(folder / "cmu.txt"))
    for size in 100, 10:
        save(
            f"rival{size}.phon", phonodsl.learn, folder / "cmu.phon", cmu[::5], max_constraints=size
        )
    for kind in "ngram", "positional", "density", "gross":
        save(f"{kind}.model", phonodsl.train, kind, cmu[::10], features=folder / "cmu.phon")

    random = np.random.default_rng(0)
    write("cmu13k.txt", cmu[::10])
    write("cmu60.txt", [cmu[row] for row in np.flatnonzero(random.random(len(cmu)) < 0.6)])
    write("cmu1300k.txt", drawn_from("cmu100.phon", 1_300_000))
    write("long.txt", [" ".join(" ".join(cmu[:500]).split()[:500])])
    segments = " ".join(phonodsl.read_corpus(folder / "uci.csv")).split()
    nonce = [
        " ".join(segments[at] for at in random.integers(len(segments), size=length))
        for length in random.integers(3, 9, size=200_000)
    ]
    for size in 2, 20, 200:
        write(f"nonce{size}k.txt", nonce[: 1000 * size])
    rated = sorted(set(cmu))[::100][:1000]
    write("rated1000.tsv", ["form\trating", *(f"{form}\t{random.random()}" for form in rated)])
    for size in 20, 50, 150, 34, 60, 69:
        language = made_up_language(size, random)
        save(f"made{size}.phon", phonodsl.Grammar, from_inventory(language.inventory))
        save(f"made{size}-true.phon", phonodsl.Grammar, language.spec)
        write(f"made{size}.txt", drawn_from(f"made{size}-true.phon", 10_000))
    for size in 100, 10:
        trials = (
            f"{who}\t{form}\t{random.integers(1, 8)}" for form in rated for who in range(size)
        )
        write(f"trials{size}k.tsv", ["participant\tform\trating", *trials])
    write("tiers60.phon", ['include "made60.phon"', *trigrams_on_tiers(60, random)])
    write("repeats34.phon", ['include "made34.phon"', "class C = []", "*C$1 ... C$1"])
    write("reduplication69.phon", ['include "made69.phon"', "*[]$1 []$2 []$1 []$2"])
    for size in 10, 100:
        if not (path := folder / f"tableaux{size}k.csv").exists():
            write_tableaux(path, 1000 * size)


def trigrams_on_tiers(size: int, random: np.random.Generator) -> list[str]:
    """Three overlapping tiers, each with 15 bans on three random classes in a row."""

    def some(segments: list[str], count: int) -> str:
        return "{" + ", ".join(random.choice(segments, count, replace=False)) + "}"

    lines = []
    for name in "one", "two", "three":
        members = [f"s{number}" for number in random.choice(size, size // 2, replace=False)]
        lines.append(f"tier {name} = {some(members, len(members))}")
        lines += [f"*{' '.join(some(members, 8) for _ in range(3))} on {name}" for _ in range(15)]
    return lines


def made_up_language(size: int, random: np.random.Generator) -> phonodsl.Grammar:
    """Segments with random feature values, and 30 random weighted bans on pairs and triples."""
    count = int(np.log2(size)) + 3
    rows = (f"{number:0{count}b}" for number in random.choice(2**count, size, replace=False))
    values = tuple(row.replace("0", "-").replace("1", "+") for row in rows)
    features = tuple(f"f{chr(ord('a') + number)}" for number in range(count))
    inventory = Inventory(tuple(f"s{number}" for number in range(size)), features, values)
    broad = [
        spell_bundle(each.bundle)
        for each in natural_classes(inventory)
        if len(each.bundle) in (1, 2)
    ]
    bans = [f"*{''.join(random.choice(broad, random.integers(2, 4)))} weight 3" for _ in range(30)]
    lengths = "lengths " + ", ".join(f"{length}: 1000" for length in range(3, 11))
    return phonodsl.parse("\n".join([from_inventory(inventory).text, *bans, lengths]))


if __name__ == "__main__":
    warnings.simplefilter("ignore", phonodsl.PhonodslWarning)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    prepare(Path(sys.argv[1]))
