from scripts.generate import generated_files


def test_the_openapi_document_and_the_reference_tables_are_current():
    stale = [path.name for path, text in generated_files() if path.read_text(encoding="utf-8") != text]
    assert not stale, "run `make generated`"
