"""Spreadsheets in, as rules, and out, for review."""

import csv
from io import StringIO

import pytest

import bocage
from tests.support.text import quests, refusal

GRAMMAR = "quest -> giver\ngiver -> nobody {trade: none}"
CLEAN = 'name,id,weight,trade,purse,land\n"Ann, the Elder",007,2,smith,1.5,wood; hill\nBjörn,17,,,1200,\n'
MEANT = [
    {"text": "Ann, the Elder", "tags": {"id": "007", "trade": "smith", "purse": 1.5, "land": ["wood", "hill"]}},
    {"text": "Björn", "tags": {"id": 17, "purse": 1200}},
]


def things(table, grammar=GRAMMAR, **fields):
    return [
        one["picks"]["giver"][0] for one in quests(grammar, rules={"giver": table}, mode="ordered", count=9, **fields)
    ]


@pytest.mark.parametrize(
    "table",
    [
        CLEAN,
        CLEAN + "Total,,2,,1201.5\n",
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        'sep=;\nName;ID;Weight;Trade;purse;land\nAnn, the Elder;007;2;smith;1,5;"wood; hill"\nBjörn;17;;;1.200;\n',
        "name\tid\tweight\ttrade\tpurse\tland\nAnn, the Elder\t'007\t2\tsmith\t1,5\twood;hill\n"
        "Björn\t17\t\t\t1\xa0200\n",
        'Givers,,,\n\nname,id,weight,trade,purse,land,,\n"Ann, the Elder", 007 ,2,smith,1.5,wood; hill,,\n'
        ',,,\nBjörn,17,,,"1,200"',
    ],
)
def test_a_table_is_read_however_it_was_saved(table):
    assert things(table) == MEANT


def test_a_table_gives_what_the_same_things_give_as_json():
    listed = [MEANT[0] | {"weight": 2}, MEANT[1]]
    assert quests(GRAMMAR, rules={"giver": CLEAN}, count=30) == quests(GRAMMAR, rules={"giver": listed}, count=30)


def test_one_column_needs_no_quotes_and_is_never_parsed():
    assert [one["text"] for one in quests(GRAMMAR, rules={"giver": "name\nAnn, or {Bo}"})] == ["Ann, or {Bo}"]


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("name,trade\nAnn,smith\n\nBo,the miller,poor\n", "Row 4, column 3: The row has too many cells"),
        ("name,trade,Trade\nAnn,a,b\n", "Row 1, column 3: Column 2 is named `Trade` too"),
        ("name,weight\nAnn,often\n", "Row 2, column 2: A weight is a number"),
        ("name,trade\nAnn,smith\n,miller\n", "Row 3, column 1: The row has no text"),
        ("name;purse\nAnn;1.250\n", "Row 2, column 2: `1.250` may be 1.25 or 1250"),
        ('name,trade\nAnn,"smith\nBo,miller\n', "Row 2, column 1: A quote in this row is never closed"),
        ("Ann", "A table has a row of column names"),
    ],
)
def test_a_mistake_has_its_row_and_column(table, said):
    error = refusal(bocage.InvalidField, GRAMMAR, rules={"giver": table})
    assert said in error.detail
    assert error.extra["errors"][0]["field"] == "rules.giver"


def test_a_form_takes_the_file_in_its_own_encoding(client):
    files = {"grammar": GRAMMAR.encode(), "rules.giver": CLEAN.encode("utf-16")}
    assert client.post("/v1/quests?mode=ordered&count=5&format=text", files=files).text == "Ann, the Elder\nBjörn\n"
    assert client.post("/v1/quests", files=files | {"rules.giver": b"a,a\n1,2"}).status_code == 422


def test_a_library_includes_a_table_and_no_other_csv(tmp_path):
    def ask(name):
        request = bocage.QuestsRequest(grammar=f'include "{name}"\nquest -> "{{{name}.id}}"', mode="ordered", count=5)
        return bocage.generate_quests(request, library=bocage.Library(tmp_path))

    (tmp_path / "givers.table.csv").write_text(CLEAN, encoding="utf-8")
    (tmp_path / "wages.csv").write_text(CLEAN, encoding="utf-8")
    before = ask("givers")
    assert [quest["text"] for quest in before["quests"]] == ["007", "17"]
    assert not any("givers" in name for name in bocage.Library(tmp_path).names())
    with pytest.raises(bocage.InvalidGrammar, match="no grammar `wages`"):
        ask("wages")
    (tmp_path / "givers.table.csv").write_text(CLEAN + "Cy,3\n", encoding="utf-8")
    assert ask("givers")["grammar_sha256"] != before["grammar_sha256"]
    (tmp_path / "givers.table.csv").write_text("name,id\nAnn,1,2\n", encoding="utf-8")
    with pytest.raises(bocage.InvalidGrammar, match=r"Line 1.*givers\.table\.csv.*Row 2, column 3"):
        ask("givers")


def test_quests_come_as_a_table_in_which_no_cell_is_a_formula():
    names = ["=1+1", "+1", "-1", "@SUM(A1)", " =2", 'Ann, "the" Elder']
    grammar = 'quest -> giver\ngiver -> x\ntitle -> "For {giver}"\nkeep: giver\nfields: title'
    request = bocage.QuestsRequest(grammar=grammar, rules={"giver": names}, mode="ordered", count=9, format="csv")
    rows = list(csv.DictReader(StringIO(bocage.export_quests(request).decode("utf-8-sig"))))
    assert list(rows[0]) == ["id", "text", "fields.title", "picks.giver"]
    assert (
        [row["text"] for row in rows]
        == [row["picks.giver"] for row in rows]
        == [*(f"'{one}" for one in names[:5]), names[5]]
    )
