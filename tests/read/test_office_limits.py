import pytest

from monitor.model import SourceError
from monitor.read.office import office_lines
from tests.files import xlsx


def test_a_workbook_that_repeats_a_long_cell_is_refused_before_it_is_expanded(monkeypatch):
    assert office_lines(xlsx(*[["duties " * 100]] * 50))[1:] == [("duties " * 100).strip()] * 50
    monkeypatch.delattr("office_oxide.Document")
    with pytest.raises(SourceError, match="limit"):
        office_lines(xlsx(*[["x" * 32_000] * 20] * 100))
