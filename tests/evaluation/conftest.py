import pytest

FILES = {
    "bare.phon": """inventory p t s l a
constraint NoTL: *t l
constraint NoPP: *p p
constraint NoFinalL: *l #
""",
    "weighted.phon": """inventory p t s l a
constraint NoTL: *t l weight 4
constraint NoPP: *p p weight 2.5
constraint NoFinalL: *l # weight 0.5
""",
    "train.tsv": "p a\t9\nt a\t7\np l a\t5\ns l a\t4\ns t a\t4\ns a\t3\nl a p\t3\nt a l\t1\n",
    "heldout.tsv": "s p a\t3\nl a t\t1\np a l\t2\n",
    "ratings.tsv": """form\trating\tgroup\tblock
p l a\t6.5\tlegal\t1
s l a p\t6\tlegal\t2
t a l\t5\tlegal\t1
p a l\t5.5\tlegal\t2
s a\t2\tlegal\t1
t l a\t2.5\tillegal\t1
p p a\t3\tillegal\t2
t l a l\t1.5\tillegal\t2
t l a t l\t1\tillegal\t1
s s a\t4\tmarginal\t2
""",
}


@pytest.fixture
def files(tmp_path, monkeypatch):
    """A small study in the current folder. Call it to add a file."""

    def write(name, text):
        (tmp_path / name).write_text(text, encoding="utf-8")
        return name

    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        write(name, text)
    return write
