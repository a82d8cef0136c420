"""Every way of laying tableaux out reads alike, and a fault names its cell."""

from pathlib import Path

import pandas as pd
import pytest

import phonodsl

EVERY_ROW = "Input,Output,Frequency,A,B\nx,x1,3,1,0\nx,x2,1,0,2\ny,y1,2,0,1\ny,y2,0,1,0\n"
OTSOFT = "\t\t\tA\tB\n\t\t\ta\tb\nx\tx1\t3\t1\t\n\tx2\t1\t\t2\ny\ty1\t2\t\t1\n\ty2\t\t1\t\n"


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def read(text, **options):
    Path("t.txt").write_text(text, encoding="utf-8")
    return phonodsl.read_tableaux("t.txt", **options)


def contents(tableaux):
    numbers = (tableaux.starts, tableaux.counts, tableaux.violations)
    return tableaux.inputs, tableaux.constraints, *(each.tolist() for each in numbers)


EXPECTED = (["x", "y"], ["A", "B"], [0, 2], [3, 1, 2, 0], [[1, 0], [0, 2], [0, 1], [1, 0]])


@pytest.mark.parametrize(
    "text",
    [
        EVERY_ROW,
        EVERY_ROW.replace(",", ";").replace(";3;", ";3,0;"),
        "My analysis\n\n" + EVERY_ROW,
        "Output,Gloss,,Input,A,Frequency,B\nx1,cat,,x,1,3,0\nx2,,,x,0,1,2\ny1,,,y,0,2,1\ny2,,,y,1,0,0",
        OTSOFT,
        OTSOFT.replace("\t\t\ta\tb\n", ""),
        OTSOFT.replace("\t\n", "\n"),
        EVERY_ROW + "Total,,6,2,3\n",
        OTSOFT + "[end of tableaux]\n\n[minimal weight]\n1\n",
        EVERY_ROW.replace("y,y1", "\nInput,Output,Frequency,A,B\ny,y1"),
        ",,,A,B\nx,,,,\n,x1,3,1,\n,x2,1,,2\ny,,,,\n,y1,2,,1\n,y2,,1,\n",
        ",,,A,B\nx,x1,3,1,\n,x2,1,,2\ny,,,A,B\n,y1,2,,1\n,y2,,1,\n",
        ",,,A,B,H,e^-H,Z,p,ln p,fit\nweights,,,2,0.5,,,,,,-3.2\nx,x1,3,1,,2,.14,.5,.27,-1.3,\n"
        ",x2,1,,2,1,.37,.5,.73,-.3,\ny,y1,2,,1,.5,.61,.74,.82,-.2,\n,y2,,1,,2,.14,.74,.18,-1.7,\n",
        ",,,2,1,\n,,,A,B,Harmony\nx,x1,3,1,,2\n,x2,1,,2,2\ny,y1,2,,1,1\n,y2,,1,,2\n",
        '"","Input","Output","Frequency","A","B"\n"1","x","x1",3,1,NA\n"2","","x2",1,NA,2\n'
        '"3","y","y1",2,NA,1\n"4","","y2",NA,1,NA\n',
    ],
)
def test_layouts(text):
    assert contents(read(text)) == EXPECTED


def test_excel_and_frames():
    Path("t.csv").write_text(EVERY_ROW)
    frame = pd.read_csv("t.csv")
    assert contents(phonodsl.read_tableaux(frame)) == EXPECTED
    frame.to_excel("t.xlsx", index=False, sheet_name="mine")
    assert contents(phonodsl.read_tableaux("t.xlsx", sheet="mine")) == EXPECTED


@pytest.mark.parametrize(
    ("rows", "starts"),
    [
        ("x,a,1,1 x,b,0,0 y,a,1,1 y,b,0,0 x,a,0,1 x,b,1,0", [0, 2, 4]),
        ("x,a,1,1 x,b,0,0 x,a,0,1 x,b,1,0", [0, 2]),
        ("x,a,1,1 ,b,0,0 x,b,1,0 ,a,0,1", [0, 2]),
        ("x,a,1,1 x,b,0,0 x,a,1,2", [0]),
    ],
)
def test_an_input_that_comes_again_is_a_new_tableau(rows, starts):
    assert read("Input,Output,Frequency,A\n" + rows.replace(" ", "\n")).starts.tolist() == starts


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("x,x2,1,0", r"line 3: cell E3 \(B\) is missing"),
        ("x,x2,1,0,2,1", "line 3: cell F3 holds '1', but no constraint heads"),
        ("x,x2,-1,0,2", r"cell C3 \(frequency\) holds -1, but a count cannot be negative"),
        ("x,x2,1,−1,2", r"cell D3 \(A\) holds −1, but a count cannot be negative"),
        ("x,x2,1,0,two", r"cell E3 \(B\) holds 'two', which is not a number"),
        ("x,x2,1,0,**!", "Write the number of stars"),
        ("x,x2,1,0,1e300", "cannot pass"),
        ("x,,1,0,2", r"cell B3 \(candidate\) is empty"),
        ("x,#NAME?,1,0,2", "Excel has replaced"),
    ],
)
def test_a_fault_names_its_cell(row, message):
    with pytest.raises(phonodsl.PhonodslError, match=message):
        read(EVERY_ROW.replace("x,x2,1,0,2", row))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("p a\nt a\n", "does not hold tableaux"),
        (EVERY_ROW.partition("\n")[2], "does not hold tableaux"),
        (EVERY_ROW.replace("A,B", "A,A"), "'A' heads 2 columns"),
        ("Output,Frequency,A,B\na,1,1,0\n", "lacks a column"),
        ("Input,Output,Frequency\nx,a,1\n", "has no constraints"),
    ],
)
def test_other_files_are_refused(text, message):
    with pytest.raises(phonodsl.PhonodslError, match=message):
        read(text)


def test_a_grammar_adds_columns_and_checks_the_sheets():
    grammar = phonodsl.parse("inventory p a\nconstraint Coda: *p #\nconstraint Hiatus: *a a")
    sheet = "Input,Output,Frequency,*Coda,Max\npaap,[paap],1,1,\n,[pap],2,,1\n,[paaa],3,,\n"
    with pytest.warns(phonodsl.PhonodslWarning, match=r"D3  paap → \[pap\]: \*Coda is 0 in the"):
        tableaux = read(sheet, grammar=grammar)
    assert tableaux.constraints == ["*Coda", "Max", "Hiatus"]
    assert tableaux.violations.tolist() == [[1, 0, 1], [1, 1, 0], [0, 0, 2]]
    assert [each.cell for each in tableaux.miscounts] == ["D3"]


def test_an_exported_tableau_reads_back():
    grammar = phonodsl.parse("inventory p a\nconstraint +x: *p #\n*a a")
    grammar.export("otsoft", words={"p a p": 2, "a a": 1}, output="t.txt")
    tableaux = phonodsl.read_tableaux("t.txt", grammar=grammar)
    assert contents(tableaux) == (["word"], ["+x", "*a a"], [0], [2, 1], [[1, 0], [0, 1]])


def test_a_cell_keeps_its_name_beside_an_empty_margin():
    with pytest.raises(phonodsl.PhonodslError, match="cell E3"):
        read("\n,Input,Output,Frequency,A\n,x,a,1,one\n")


def test_a_constraint_may_be_named_as_a_result_is():
    assert read(EVERY_ROW.replace("A,B", "*H,P")).constraints == ["*H", "P"]


def test_proportions_are_pointed_out():
    notes = []
    with phonodsl.report_to(note=notes.append):
        read("Input,Output,Frequency,A\nx,x1,25%,1\n,x2,75%,\n")
    assert "each tableau counts as one observation" in notes[0]


def test_a_pointing_hand_is_no_part_of_the_candidate():
    grammar = phonodsl.parse("inventory p a\nconstraint NoCoda: *p #")
    sheet = "Input,Output,Frequency\npap,a. ☞ [pap],1\n,b. [pa],3\n,☞ap,1\n"
    assert read(sheet, grammar=grammar).violations.tolist() == [[1], [0], [1]]


def test_a_mistyped_input_does_not_split_a_tableau_unseen():
    with pytest.warns(match="'X' in cell A2 has only one candidate"):
        read(EVERY_ROW.replace("x,x1", "X,x1"))


def test_priors_are_found_by_their_headings():
    Path("p.csv").write_text("From White\nsource,Sigma,Constraint,Mu\nmine,0.001,A,2\n,0.001,B,3")
    assert read(EVERY_ROW).fit(priors="p.csv").weights == pytest.approx({"A": 2, "B": 3}, abs=1e-3)
