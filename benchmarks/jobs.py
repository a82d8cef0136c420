"""What is timed: each command with its Python counterpart, mostly at two sizes ten times apart."""

from dataclasses import dataclass

# The longest jobs, by the start of their names.
SLOW = (
    "replicate",
    "learn, Wargamay, 4-grams",
    "learn, Wargamay, tiers auto",
    "learn, Wargamay, oe",
    "learn, Turkish",
    "learn, 150 made-up segments",
    "train rnn-lm, 13,000 words",
)


@dataclass(frozen=True)
class Job:
    """`command` may be several, joined by ` && `. In `python`, `p` is the `phonodsl` module.

    A quick run leaves out the jobs that are `slow`.
    """

    name: str
    command: str
    python: str
    target: float | None = None

    @property
    def slow(self) -> bool:
        return self.name.startswith(SLOW)


def _each(
    name: str, command: str, python: str, sizes: dict[str, str], *targets: float | None
) -> list[Job]:
    """One job for each size, whose file's name takes the place of `@`."""
    return [
        Job(f"{name}, {size}", command.replace("@", file), python.replace("@", file), target)
        for (size, file), target in zip(
            sizes.items(), [*targets, *[None] * len(sizes)], strict=False
        )
    ]


def _learn(name: str, language: str, target: float | None = None, **settings: object) -> Job:
    flags = [
        "--no-complements" if value is False else f"--{key.replace('_', '-')} {value}"
        for key, value in settings.items()
    ]
    command = f"learn {language}.phon {language}.txt -o out.phon {' '.join(flags)}"
    return Job(
        f"learn, {name}",
        command,
        f"p.learn('{language}.phon', '{language}.txt', **{settings})",
        target,
    )


def _train_and_score(kind: str, target: float) -> list[Job]:
    return _each(
        f"train {kind} and score",
        f"train {kind} uci.csv -o out.model && score out.model @",
        f"p.train('{kind}', 'uci.csv').score('@')",
        {f"{size},000 words": f"nonce{size}k.txt" for size in (2, 20, 200)},
        None,
        None,
        target,
    )


def _train(name: str, kind: str, corpus: str, target: float | None = None) -> Job:
    command = f"train {kind} {corpus} -o out.model"
    return Job(f"train {kind}, {name}", command, f"p.train('{kind}', '{corpus}')", target)


GRAMMARS = {"100 constraints": "cmu100.phon", "1,000 constraints": "cmu1000.phon"}
CORPORA = {
    "13,000 words": "cmu13k.txt",
    "133,000 words": "cmu.txt",
    "1.3 million words": "cmu1300k.txt",
}
RATINGS = {"96 items": "daland.tsv", "1,000 items": "rated1000.tsv"}
SIX = [
    "cmu100.phon",
    "rival100.phon",
    *(f"{kind}.model" for kind in ("ngram", "positional", "density", "gross")),
]

JOBS = [
    Job("--help", "--help", "", 0.2),
    Job(
        "the README's comparison",
        "compare english-onsets learn --train cmu-onsets --ratings scholes1966",
        "p.compare(['english-onsets', 'learn'], train='cmu-onsets', ratings='scholes1966')",
        3,
    ),
    *_each("init", "init @ -o out.phon", "p.init('@')", CORPORA),
    *_each("check", "check @", "p.load('@').check()", GRAMMARS, 0.5),
    *_each("explain", "explain @ bnɪk", "p.load('@').explain('b n ɪ k')", GRAMMARS, 0.5),
    *_each(
        "classes",
        "classes @",
        "p.load('@').classes()",
        {"20 segments": "made20.phon", "37 segments": "cmu.phon", "150 segments": "made150.phon"},
        0.5,
        0.5,
    ),
    Job(
        "score, 23,506 Quechua words",
        "score roots100.phon roots-test.txt",
        "p.load('roots100.phon').score('roots-test.txt')",
        0.6,
    ),
    *_each(
        "score", "score cmu100.phon @", "p.load('cmu100.phon').score('@')", CORPORA, None, None, 10
    ),
    Job(
        "score, 13,000 words, 6 models",
        f"score {' '.join(SIX)} cmu13k.txt",
        f"p.score({SIX}, 'cmu13k.txt')",
    ),
    Job(
        "score, 133,000 words, 1,000 constraints",
        "score cmu1000.phon cmu.txt",
        "p.load('cmu1000.phon').score('cmu.txt')",
    ),
    Job(
        "score, a 500-segment word",
        "score cmu100.phon long.txt",
        "p.load('cmu100.phon').score('long.txt')",
    ),
    Job(
        "score, 150 segments",
        "score made150-true.phon made150.txt",
        "p.load('made150-true.phon').score('made150.txt')",
    ),
    Job(
        "fit, Quechua roots",
        "fit roots100.phon quechua-roots.txt -o out.phon",
        "p.load('roots100.phon').fit('quechua-roots.txt')",
    ),
    *_each(
        "fit", "fit cmu100.phon @ -o out.phon", "p.load('cmu100.phon').fit('@')", CORPORA, None, 3
    ),
    Job(
        "fit, 133,000 words, 1,000 constraints",
        "fit cmu1000.phon cmu.txt -o out.phon",
        "p.load('cmu1000.phon').fit('cmu.txt')",
    ),
    *_each(
        "fit, 26,000 words",
        "fit @ uci.csv -o out.phon",
        "p.load('@').fit('uci.csv')",
        {"English by segments": "english-words", "English by syllables": "english-syllables"},
    ),
    Job(
        "fit, 150 segments",
        "fit made150-true.phon made150.txt -o out.phon",
        "p.load('made150-true.phon').fit('made150.txt')",
    ),
    *(
        Job(
            f"fit, 10,000 words, {name}",
            f"fit {file}.phon made{size}.txt -o out.phon",
            f"p.load('{file}.phon').fit('made{size}.txt')",
            60,
        )
        for name, file, size in (
            ("trigrams on three tiers of 60 segments", "tiers60", 60),
            ("no segment twice, of 34", "repeats34", 34),
            ("no reduplication, 69 segments", "reduplication69", 69),
        )
    ),
    Job(
        "fit --show weights, 32 constraints",
        "fit english-words cmu --show weights",
        "p.load('english-words').weight_statistics('cmu')",
    ),
    Job(
        "fit --show weights, 100 constraints",
        "fit cmu100.phon cmu13k.txt --show weights",
        "p.load('cmu100.phon').weight_statistics('cmu13k.txt')",
    ),
    *_each(
        "cooccur",
        "cooccur cmu.phon @ --class [-syllabic] --between [+syllabic]",
        "p.cooccur('cmu.phon', '@', '[-syllabic]', between='[+syllabic]')",
        {"13,000 words": "cmu13k.txt", "133,000 words": "cmu.txt"},
    ),
    *_each(
        "tableaux",
        "tableaux @",
        "p.read_tableaux('@').fit().weight_table()",
        {"10,000 candidates": "tableaux10k.csv", "100,000 candidates": "tableaux100k.csv"},
    ),
    *_each("audit", "audit @ cmu.txt", "p.load('@').audit('cmu.txt')", GRAMMARS),
    _learn(
        "Quechua words, 89 constraints", "quechua-words", 4, max_constraints=89, complements=False
    ),
    _learn(
        "Quechua roots, 40 constraints", "quechua-roots", 1.5, max_constraints=40, complements=False
    ),
    _learn("Shona verbs, 45 constraints", "shona-verbs", 4, max_constraints=45, complements=False),
    _learn("English onsets, 79 constraints", "english-onsets", 2.5, max_constraints=79),
    _learn(
        "English onsets, 85 constraints, no complements",
        "english-onsets",
        max_constraints=85,
        complements=False,
    ),
    _learn("English onsets, categorical", "english-onsets", method="categorical"),
    _learn("CMU, 100 constraints", "cmu", 20, max_constraints=100, complements=False),
    _learn("CMU", "cmu", 120),
    _learn("Finnish, tiers auto", "finnish", 60, tiers="auto"),
    _learn("Wargamay", "wargamay"),
    _learn("Wargamay, tiers auto", "wargamay", tiers="auto"),
    _learn("Wargamay, oe, 100 constraints", "wargamay", method="oe", max_constraints=100),
    _learn("Wargamay, categorical", "wargamay", method="categorical"),
    _learn("Wargamay, 4-grams", "wargamay", max_gram=4),
    _learn("Turkish", "turkish"),
    _learn("Turkish, tiers auto", "turkish", tiers="auto"),
    *(_learn(f"{size} made-up segments", f"made{size}") for size in (20, 50, 150)),
    *_train_and_score("ngram", 3),
    *_train_and_score("positional", 3),
    *_train_and_score("density", 10),
    _train("133,000 words", "gross", "cmu.txt"),
    _train("13,000 words", "blend", "cmu13k.txt"),
    _train("133,000 words", "blend", "cmu.txt"),
    _train("onsets", "svm", "cmu-onsets", 5),
    _train("onsets", "rnn-classifier", "cmu-onsets", 10),
    _train("13,000 words", "rnn-lm", "cmu13k.txt"),
    _train("60% of CMU", "rnn-lm", "cmu60.txt", 17),
    *_each(
        "evaluate",
        "evaluate cmu100.phon --ratings @",
        "p.evaluate('cmu100.phon', ratings='@')",
        RATINGS,
    ),
    *_each(
        "compare 6 models",
        f"compare {' '.join(SIX)} --ratings @",
        f"p.compare({SIX}, ratings='@')",
        RATINGS,
        3,
    ),
    Job(
        "compare 6 models, 1,000 items and 100 participants",
        f"compare {' '.join(SIX)} --ratings trials100k.tsv",
        f"p.compare({SIX}, ratings='trials100k.tsv')",
    ),
    *_each(
        "fit --ratings",
        "fit cmu100.phon --ratings @ -o out.phon",
        "p.fit_ratings('cmu100.phon', '@')",
        {"10,000 ratings": "trials10k.tsv", "100,000 ratings": "trials100k.tsv"},
    ),
    *_each(
        "compare 6 models with a report",
        f"compare {' '.join(SIX)} --ratings @ --report out.html",
        f"p.compare({SIX}, ratings='@', report='out.html')",
        RATINGS,
        8,
    ),
    *_each(
        "diff",
        "diff cmu100.phon @",
        "p.diff('cmu100.phon', '@')",
        {"100 and 10 constraints": "rival10.phon", "100 and 100 constraints": "rival100.phon"},
        None,
        3,
    ),
    *_each(
        "sample",
        "sample cmu100.phon -n @",
        "p.sample('cmu100.phon', @)",
        {"10,000 words": "10000", "100,000 words": "100000"},
        None,
        2,
    ),
    *_each(
        "sample --pairs",
        "sample english-words --pairs NoTL -n @",
        "p.sample('english-words', @, pairs='NoTL')",
        {"20 pairs": "20", "200 pairs": "200"},
    ),
    Job(
        "import, 90 constraints",
        "import maxent2/grammar.txt -o out.phon",
        "p.import_grammar('maxent2/grammar.txt')",
    ),
    *_each("export to LaTeX", "export @ --to latex", "p.load('@').export('latex')", GRAMMARS),
    *_each("fmt", "fmt @", "", GRAMMARS),
    *_each("data extract", "data extract @ --part onset", "p.extract('@', 'onset')", CORPORA),
    *(
        Job(f"replicate {paper}", f"replicate {paper} -o {paper} --fresh", "", 600)
        for paper in ("hayes-wilson2008", "sarver2020", "mayer-nelson2020")
    ),
]
