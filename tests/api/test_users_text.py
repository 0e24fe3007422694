"""Users' text stays text in every SVG, XML file and header that the service writes."""

import json
from xml.etree import ElementTree

import pytest

MARKUP = """</svg><script a="b">'&amp;]]>"""
LETTERS = "<>&\"'"
STREET = "axiom: Straße(100) +(90) Straße(100)\nclass Straße {width: 9}"


def document(client, route, **request):
    answer = client.post(route, json=request)
    assert answer.status_code == 200, answer.text
    root = ElementTree.fromstring(answer.content)
    assert not [element for element in root.iter() if element.tag.endswith("script")]
    return root


def test_a_levels_own_letters_are_text_in_its_picture(client):
    options = {"alphabet": LETTERS, "width": 5, "height": 1}
    root = document(client, "/v1/levels/render", problem="custom", options=options, dna=LETTERS, format="svg")
    assert sorted(label.text for label in root.findall(".//{*}text")) == sorted(LETTERS)


def test_a_legends_letters_are_text_in_a_tiled_map(client):
    legend = dict.fromkeys(LETTERS, "wall")
    root = document(client, "/v1/levels/render", problem="maze", legend=legend, dna=f"{LETTERS}\n.....", format="tmx")
    assert {letter.get("value") for letter in root.iter("property")} >= set(LETTERS)


@pytest.mark.parametrize("letter", ["\x00", "\x1b", "\ufffe"])
def test_a_letter_that_xml_cannot_hold_is_refused(client, letter):
    requests = [
        {"problem": "maze", "legend": {letter: "wall"}, "dna": f"{letter}.\n.."},
        {"problem": "custom", "options": {"alphabet": f"a{letter}", "width": 2, "height": 1}, "dna": f"a{letter}"},
    ]
    for request in requests:
        assert client.post("/v1/levels/render", json=request | {"format": "tmx"}).status_code == 422


def test_a_road_class_keeps_its_name_in_graphml(client):
    root = document(client, "/v1/roads", grammar=STREET, format="graphml")
    assert "Straße" in [element.text for element in root.iter()]


@pytest.mark.parametrize(
    ("route", "grammar", "format"),
    [("trees", "axiom: F", "svg"), ("roads", STREET, "svg"), ("roads", STREET, "graphml"), ("roads", STREET, "osm")],
)
def test_a_comment_or_a_key_cannot_spoil_a_file(client, route, grammar, format):
    assert len(document(client, f"/v1/{route}", grammar=f"# {MARKUP}\n{grammar}", key=MARKUP, format=format)) > 0


def test_no_header_repeats_what_a_user_wrote_but_the_warnings_which_are_json(client):
    text = "mine\r\nX-Mine: é"
    quests = {"grammar": 'a -> b\nb -> "mine"\nmine -> mine', "key": text, "rules": {"b": [text]}}
    answers = [
        *(client.post("/v1/quests", json=quests | {"format": format}) for format in ("json", "jsonl", "text", text)),
        client.get("/v1/quests/village", params={"seed": 1, "key": text}),
        client.get("/v1/quests/mine%0D%0AX-Mine:%20é"),
        client.get("/healthz", headers={"X-Request-ID": "<mine>"}),
    ]
    assert [answer.status_code for answer in answers] == [200, 200, 200, 422, 200, 404, 200]
    repeating = {
        name for answer in answers for name, value in answer.headers.items() if "mine" in (name + value).lower()
    }
    assert repeating == {"x-warning-list"}
    hostile = json.dumps({"origin": f"#{text}\x7f#"})
    listed = client.post("/v1/quests?format=text", content=hostile).headers["x-warning-list"]
    assert listed.isascii() and listed.isprintable() and text in json.loads(listed)[0]["message"]


def test_a_browser_is_told_not_to_guess_that_a_result_is_a_page(client):
    answer = client.post("/v1/quests", json={"grammar": 'a -> "<script>"', "format": "text"})
    assert (answer.text, answer.headers["content-type"]) == ("<script>\n", "text/plain; charset=utf-8")
    assert answer.headers["x-content-type-options"] == "nosniff"
