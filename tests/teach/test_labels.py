import datetime

import openpyxl
import pytest

from glyphwire.teach.labels import Label, LabelsError, read_labels, write_labels


@pytest.fixture
def folder(tmp_path):
    for name in ("a.png", "b.png", "c.png"):
        (tmp_path / name).touch()
    return tmp_path


def table(folder, content):
    (folder / "labels.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    return folder / "labels.csv"


def workbook(folder, *cells):
    book = openpyxl.Workbook()
    book.active.append(["Lot codes"])
    book.active.append(["File", "Text"])
    for name, (value, number_format) in zip("abc", cells, strict=False):
        book.active.append([f"{name}.png", value])
        book.active.cell(book.active.max_row, 2).number_format = number_format
    book.save(folder / "labels.xlsx")
    return folder / "labels.xlsx"


def texts(path):
    return [label.text for label in read_labels(path)]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("file,text\na.png,007\nb.png,NA\n", ["007", "NA"]),
        ('\ufefffile,text\r\na.png,"1,5"\r\nb.png,5" PIPE', ["1,5", '5" PIPE']),
        ("sep=;\nLots\n\nText;Note;File name;\n1,5;x;a.png;\n;;;\n2;;.\\b.png\n", ["1,5", "2"]),
        ('file, text\na.png, "say ""hi"""\nb.png,="007"\n', ['say "hi"', "007"]),
        ('file,text\na.png,"two\r\nlines"\nfile,text\nb.png,e\u0301\n', ["two\nlines", "é"]),
        ('file\ttext\na.png\t"say ""hi"""\nb.png\t"1,5"\n', ['say "hi"', "1,5"]),
        ('file\ttext\na.png\t"quoted"\n', ['"quoted"']),
        ('file\ttext\na.png\t"Hi" she said\n', ['"Hi" she said']),
        ('file\ttext\na.png\t"open\nb.png\tshut"\n', ['"open', 'shut"']),
        ('"file"\t"text"\n"a.png"\t"plain"\n', ["plain"]),
        ("file,text\na.png,1\na.png,1\n", ["1"]),
    ],
)
def test_a_table_gives_its_texts_as_they_were_typed(folder, content, expected):
    assert texts(table(folder, content)) == expected


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,text\na.png,1\n\nx.png,2\nb.png, \n", r"row 4: there is no picture .*x.png\n.*row 5: the text is empty"),
        ("file,text\n,1\n", "row 2: no picture is named"),
        ("file,text\n" + "x" * 999 + ",1\n", "row 2: there is no picture"),
        ("file,text\na.png,12,50\n", "row 2: it has more cells"),
        ('file,text\na.png,"open\nb.png,shut"\n', "row 2: a quote is not closed"),
        ("file,text\na.png,1.23457E+11\n", "row 2: a spreadsheet has rounded"),
        ("file,text\na.png,1\na.png,2\n", "row 3: row 2 gives a.png another text"),
        ("file,text\na.png,1\ufffd\n", r"row 2: the text holds U\+FFFD"),
        ("file,text\na.png,\x1b[32m1\n", r"row 2: the text holds U\+001B"),
        ("file,text\na.png,é\n".encode("cp1252"), "save it as UTF-8"),
        ("file,text\na.png,1\n".encode("utf-16"), "save it as UTF-8"),
        ("file,text\na.png," + "1" * 100_000, "row 2: it has more than 100,000 characters"),
        ("file,text" + "\n" * 2**21, "more than 1,048,576 lines"),
        ("a.png,1\n", "no row names the columns"),
        ("file,text\n", "no labels"),
        ("file,text\n" + "".join(f"{number}.png,1\n" for number in range(50)), "and 30 more$"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_a_fault_is_reported_with_its_row(folder, content, message):
    with pytest.raises(LabelsError, match=message):
        read_labels(table(folder, content))


def test_a_workbook_keeps_leading_zeros(folder):
    assert texts(workbook(folder, ("007", "@"), (42, "00000"), (12.5, "0.00"))) == ["007", "00042", "12.50"]
    assert texts(workbook(folder, (123456789012, "General"))) == ["123456789012"]


@pytest.mark.parametrize(
    "cell", [(datetime.date(2021, 2, 1), "mm/yy"), (12.5, "General"), (10**17, "0"), ("#N/A", "@")]
)
def test_a_workbook_value_whose_spelling_is_lost_is_refused(folder, cell):
    with pytest.raises(LabelsError, match=r"row 3: .*format the column as Text"):
        read_labels(workbook(folder, cell))


def test_a_missing_or_damaged_file_is_named(folder):
    with pytest.raises(LabelsError, match=r"cannot read .*none.csv"):
        read_labels(folder / "none.csv")
    (folder / "bad.xlsx").write_bytes(workbook(folder).read_bytes()[:900])
    with pytest.raises(LabelsError, match=r"bad.xlsx: it is damaged"):
        read_labels(folder / "bad.xlsx")


def test_a_folder_pairs_pictures_with_their_texts(folder):
    for name, text in {"a": "\ufeff007\r\n", "b": '"x"', "d": "orphan"}.items():
        (folder / f"{name}.gt.txt").write_bytes(text.encode())
    with pytest.raises(LabelsError, match=r"c.png: there is no c.gt.txt beside it\n.*d.gt.txt: there is no picture"):
        read_labels(folder)
    (folder / "c.png").rename(folder / "d.bin.png")
    assert texts(folder) == ["007", '"x"', "orphan"]


@pytest.mark.parametrize("text", ["JUN 2021", "1-Mar", "TRUE", "$4.50", "12e3", "007"])
def test_what_a_spreadsheet_would_respell_is_written_as_text(folder, text):
    write_labels(folder / "out.csv", [Label(folder / "a.png", text), Label(folder / "b.png", "LOT 7")])
    assert f'a.png,"=""{text}""",\nb.png,LOT 7,' in (folder / "out.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize("text", ["007", "=1+1", '-F"22', "02/21", '="x"', "1.5E+10", "a,b\nc", "批号"])
def test_written_labels_read_back_and_are_no_formulas(folder, text):
    write_labels(folder / "out.csv", [Label(folder / "a.png", text, "01")])
    assert read_labels(folder / "out.csv") == [Label(folder / "a.png", text, "01", "row 2")]
    assert ",=1+1" not in (folder / "out.csv").read_text(encoding="utf-8")
