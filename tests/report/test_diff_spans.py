from hypothesis import given
from hypothesis import strategies as st

from monitor.compare.diff import describe
from monitor.report.diff_spans import from_diff

words = st.lists(st.sampled_from(["pay", "£52,000", "remote", "设计", "a-b", "c++", "[1]"]), max_size=6)
lines = words.map(lambda chosen: " ".join(["Now", *chosen]))


def test_marks_become_runs_and_stray_brackets_stay_text():
    assert from_diff("pay [-52-]{+57+} a[-1] {+x\ny+}") == [
        ("same", "pay "),
        ("removed", "52"),
        ("added", "57"),
        ("same", " a[-1] "),
        ("added", "x\ny"),
    ]


@given(lines, lines)
def test_leaving_out_either_sort_of_run_gives_the_other_text(old, new):
    runs = from_diff(describe([old], [new]))
    for text, other in ((old, "added"), (new, "removed")) if old != new else ():
        assert "".join(piece for kind, piece in runs if kind != other).replace(" ", "") == text.replace(" ", "")


@given(st.text("[]{}+- a\n"))
def test_any_text_is_read_without_losing_more_than_its_marks(diff):
    marks = {"same": "{}", "removed": "[-{}-]", "added": "{{+{}+}}"}
    rebuilt = "".join(marks[kind].format(piece) for kind, piece in from_diff(diff))
    assert rebuilt == diff or "[--]" in diff or "{++}" in diff
