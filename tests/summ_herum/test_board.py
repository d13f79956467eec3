from dataclasses import replace

import pytest

from simlib import summ_herum as summ
from simlib.summ_herum.boards.board_file import BUILT_IN
from tests.support import ROOT, SAMPLES, board

CLEAN = BUILT_IN["reference"].read_text()
REFERENCE = summ.load_board("reference")


def loaded(tmp_path, content):
    path = tmp_path / "board.toml"
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return summ.load_board(path)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-32", "cp1252"])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
def test_any_encoding_and_line_end(tmp_path, encoding, line_end):
    text = CLEAN.replace('"reference"', '"Blüte"').replace("\n", line_end)
    assert loaded(tmp_path, text.encode(encoding)) == replace(REFERENCE, name="Blüte")


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_needs_its_byte_order_mark(tmp_path, encoding):
    assert loaded(tmp_path, ("\ufeff" + CLEAN).encode(encoding)) == REFERENCE
    with pytest.raises(ValueError, match="save it as UTF-8"):
        loaded(tmp_path, CLEAN.encode(encoding))


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("yellow", "Yellow"),
        ("yellow", "YELLOW"),
        ('"blue"', '" blue "'),
        ("pink", "red"),
        ('"pink"', "“Red”"),
        ("= 24", '= " 24"'),
        ("= 24", "=\N{NO-BREAK SPACE}24.0"),
        ("[1, 7,", '["1", "7",'),
        ("= false", "= False"),
        ("= false", '= "FALSE"'),
        ("[symbols]", "  [ Symbols ]"),
        ("frog_die", "Frog-Die"),
    ],
)
def test_a_board_as_people_type_it(tmp_path, clean, typed):
    assert clean in CLEAN
    assert loaded(tmp_path, CLEAN.replace(clean, typed)) == REFERENCE


@pytest.mark.parametrize(
    ("clean", "typed", "message"),
    [
        ("= 24", "= 61", "squares.*61"),
        ("= 24", "= 1", "squares.*not 1"),
        ("[0, 6, 12, 18]", "[0, 6, 12]", "hives must have 4.*3"),
        ("[0, 6, 12, 18]", "[0, 6, 12, 24]", "hives.*24"),
        ("[2, 4,", "[2.5, 4,", r"hideouts.*2\.5"),
        ("[2, 4,", '["2,4",', "hideouts.*'2,4'"),
        ("[1, 1, 2, 2, 3, 3]", "[]", "pips.*at least one"),
        ("[1, 1, 2, 2, 3, 3]", "[13]", "pips.*13"),
        ('"blue"', '"green"', "frog_die.*'green'.*yellow, pink"),
        ("pockets =", "pokets =", "'pokets'.*pockets"),
        ("= false", "= 1", "pockets.*1"),
        ("[5, 11, 17, 23]", "[]", "symbols.blue is empty"),
        ("blue =", "red = [2]\nblue =", "'pink' and 'red' both mean pink"),
        ("squares = 24", "", "squares is missing"),
        ("squares = 24", "squares 24", "line 4.*squares 24"),
        ("squares = 24", "squares = 24\nformat = 2", "format 2.*upgrade"),
        ("= 24", "= " + "[" * 9999, "nested too deeply"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_board_names_the_file_the_field_and_the_value(tmp_path, clean, typed, message):
    with pytest.raises(ValueError, match=f"board.toml: .*{message}"):
        loaded(tmp_path, CLEAN.replace(clean, typed, 1))


def test_files_that_are_no_boards(tmp_path):
    with pytest.raises(ValueError, match="1 MB"):
        loaded(tmp_path, CLEAN + "#" * 1_000_000)
    with pytest.raises(ValueError, match="not text"):
        loaded(tmp_path, b"PK\x03\x04\x00\x00\x81")
    with pytest.raises(ValueError, match="cannot read"):
        summ.load_board(tmp_path)
    with pytest.raises(ValueError, match=r"'hungy'.*brisk, hungry, reference"):
        summ.load_board("hungy")


def test_no_pink_symbol_needs_a_start_for_the_tongue():
    no_pink = board(frog_die=["black", "blue"], symbols={"blue": [5]})
    assert summ.Rules(board=no_pink, tongue_start=2).tongue_start == 2
    with pytest.raises(ValueError, match="tongue_start"):
        summ.Rules(board=no_pink)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"frog_die": ["black"]}, "all black"),
        ({"frog_die": ["pink"]}, "no black"),
        ({"blossoms": [0, 6, 12, 18]}, "one gate"),
        ({"blossoms": [11, 18, 0, 6]}, "unequal"),
    ],
)
def test_an_odd_board_gets_a_warning(change, message):
    with pytest.warns(summ.BoardWarning, match=message):
        replace(REFERENCE, **change)


def test_a_saved_board_loads_again(tmp_path):
    odd = board(name='True "bees" \\ “x”, <b>🐝 # 12', pockets=True)
    summ.save_board(odd, tmp_path / "odd.toml")
    assert summ.load_board(tmp_path / "odd.toml") == odd


def test_format_1_still_opens():
    assert summ.load_board(SAMPLES / "board-format-1.toml") == summ.load_board("hungry")


def test_the_board_to_start_from_is_the_reference():
    assert replace(summ.load_board(ROOT / "data" / "my-board.toml"), name="reference") == REFERENCE
