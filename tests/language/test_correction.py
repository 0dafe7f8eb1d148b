import numpy as np
import pytest

from glyphwire_filters.core import Box, Candidate, FilterError, Reading
from glyphwire_filters.language.correction import correct_reading
from glyphwire_filters.language.model import Language, LanguageModel
from glyphwire_filters.language.training import MOST_BYTES, train_language_model
from glyphwire_filters.ocr.decoding import LatticeEdge, decode


def reading(text, min_score=0.5, **doubts):
    """Each doubt, as at2={"1": 0.6, "l": 0.4}, gives the candidates at that position of the text."""
    edges = []
    for at, character in enumerate(text):
        if not character.isspace():
            scores, before = doubts.get(f"at{at}", {character: 0.999}), text[at - 1] if at else ""
            candidates = [Candidate(*each) for each in scores.items()]
            cut = len(edges)
            edge = LatticeEdge(cut, cut + 1, Box(10 * at, 0, 9, 12), candidates, before.isspace())
            edges.append(edge._replace(starts_line=before == "\n"))
    return decode(edges, None, min_score).reading


def torn(text, at, other, **settings):
    return correct_reading(reading(text, **{f"at{at}": {text[at]: 0.6, other: 0.35}}), **settings)


@pytest.mark.parametrize(
    ("text", "at", "other", "corrected"),
    [
        ("c1ear", 1, "l", "clear"),
        ("It is cIear.", 7, "l", "It is clear."),
        ("T0TAL 12.50", 1, "O", "TOTAL 12.50"),
        ("aiso lists", 1, "l", "also lists"),
        ("(rcsult)", 2, "e", "(result)"),
        ("in genera! terms", 9, "l", "in general terms"),
        ("one\nwe don't knoW", 16, "w", "one\nwe don't know"),
        ("考试兮数", 2, "分", "考试分数"),
        ("表 现 出 目 己", 6, "自", "表 现 出 自 己"),
        ("使用Wind0ws系统", 6, "o", "使用Windows系统"),
    ],
)
def test_context_chooses_among_candidates(text, at, other, corrected):
    result = torn(text, at, other)
    assert result.text == result.reading.text == corrected
    assert result.changes == [(at, text[at], other, Box(10 * at, 0, 9, 12))]
    assert "".join(each.character for each in result.reading.characters) == "".join(corrected.split())


@pytest.mark.parametrize(
    ("text", "at", "other"),
    [
        ("1O5", 1, "0"),
        ("B0X", 1, "O"),
        ("L0VE", 1, "O"),
        ("10g", 0, "l"),
        ("5miles", 0, "s"),
        ("Gate5", 4, "s"),
        ("AB12-c1ear", 6, "l"),
        ("c1ear@example.com", 1, "l"),
        ("THF 2041", 2, "E"),
        ("Hi!", 2, "l"),
        ("a clear day", 4, "c"),
        ("tively small", 0, "l"),
        ("the modem-", 8, "l"),
        ("三千二百", 1, "十"),
        ("晋A12345", 0, "普"),
        ("研究目标", 2, "自"),
    ],
)
def test_numbers_codes_and_good_words_stay(text, at, other):
    result = torn(text, at, other)
    assert (result.text, result.changes, result.accepted) == (text, [], True)


def test_a_sure_character_stays():
    sure = reading("c1ear", at1={"1": 0.99, "l": 0.01})
    assert correct_reading(sure).reading is sure
    assert correct_reading(sure, sure_score=1).text == "clear"


@pytest.mark.parametrize(("text", "at", "corrected"), [("c1ear", 1, "clear"), ("出目己的", 1, "出自己的")])
def test_look_alikes_stand_in_for_candidates_that_a_reader_leaves_out(text, at, corrected):
    assert correct_reading(reading(text, **{f"at{at}": {text[at]: 0.5}})).text == corrected


def test_what_it_accepts_is_what_the_reader_accepted():
    random, changed = np.random.default_rng(0), 0
    for text in ["tbe c1ear rcsult", "考试兮数和目己", "LOT 1O5 all clear"] * 40:
        doubts = {}
        for at in random.choice(len(text), 3).tolist():
            score = random.uniform(0.4, 1)
            doubts[f"at{at}"] = {text[at]: score, str(random.choice(list("hle分自"))): (1 - score) / 2}
        before = reading(text, **doubts)
        after = correct_reading(before)
        changed += bool(after.changes)
        assert after.accepted == after.reading.accepted == (before.accepted and after.text == before.text)
        assert after.reading.score <= before.score
        for old, new in zip(before.characters, after.reading.characters, strict=True):
            assert new == old or not new.accepted
    assert changed > 20


def test_a_language_leaves_the_other_script_alone():
    assert torn("c1ear", 1, "l", language=Language.CHINESE).text == "c1ear"
    assert torn("兮数", 0, "分", language=Language.ENGLISH).text == "兮数"


def test_an_empty_reading_passes_and_a_made_up_one_is_an_error():
    assert correct_reading(Reading("", 0, False, ()))[:3] == ("", False, [])
    with pytest.raises(FilterError, match="not made of its characters"):
        correct_reading(Reading("text", 1, True, ()))
    with pytest.raises(FilterError, match="needs a model"):
        correct_reading(reading("text"), Language.NONE)


def test_a_long_doubtful_word_takes_no_search_through_all_spellings():
    doubts = {f"at{at}": {"e": 0.3, "a": 0.25, "s": 0.2, "t": 0.2} for at in range(3000)}
    assert correct_reading(reading("e" * 3000, **doubts)).changes == []


@pytest.mark.parametrize(
    ("own_text", "text", "at", "other"),
    [
        ("Xylotrex tablets", "take Xy1otrex", 7, "l"),
        ("Die Größe prüfen", "die Gröbe", 7, "ß"),
        ("本厂生产氯胶管和氯胶板", "供应氨胶板", 2, "氯"),
    ],
)
def test_own_words_are_learnt_and_survive_saving(own_text, text, at, other):
    model = LanguageModel.from_bytes(train_language_model(text=own_text).to_bytes())
    assert torn(text, at, other).text == text
    for language in (Language.AUTO, Language.NONE):
        assert torn(text, at, other, language=language, model=model).text[at] == other


def test_a_text_file_counts_the_same_however_it_was_saved(tmp_path):
    (tmp_path / "plain.txt").write_bytes("café isn't open\n分数 12kg\n".encode())
    (tmp_path / "windows.txt").write_bytes("Cafe\u0301\u00a0isn’t op\u00aden\r\n分数 12kg".encode("utf-8-sig"))
    plain, windows = (train_language_model(tmp_path / name) for name in ("plain.txt", "windows.txt"))
    assert plain.spellings.split() == ["café", "isn't", "open", "分", "分数", "数"]
    assert plain.to_bytes() == windows.to_bytes()


@pytest.mark.parametrize(
    ("data", "cause"),
    [("分数".encode("gbk"), "UTF-8"), ("word".encode("utf-16-le"), "UTF-8"), (b"12 34", "no words"), (None, "limit")],
)
def test_a_file_that_cannot_be_learnt_from_says_why(tmp_path, data, cause):
    (tmp_path / "text.txt").write_bytes(data or b"a " * MOST_BYTES)
    with pytest.raises(FilterError, match=cause):
        train_language_model(tmp_path / "text.txt")
