import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from monitor.compare import diff
from monitor.compare.diff import LIMIT, describe, gaps, marked_by_line, spans

FILLER = "The office keeps four centuries of maps, minutes and letters, and opens them to anyone who asks."


@pytest.mark.parametrize(
    ("old", "new", "shown"),
    [
        (["Pay is 52,000 a year."], ["Pay is 57,000 a year."], "Pay is [-52,000-]{+57,000+} a year."),
        (["Open on weekdays"], ["Open on most weekdays"], "Open on {+most+} weekdays"),
        (["Cases", "720"], ["Cases", "735"], "Cases\n[-720-]{+735+}"),
        ([], ["A first line"], "{+A first line+}"),
        (["本次招聘教师五名"], ["本次招聘教师八名"], "本次招聘教师[-五-]{+八+}名"),
        (["截止：2027年3月14日"], ["截止：2027年3月21日"], "截止：[-2027年3月14日-]{+2027年3月21日+}"),
        (["Wrapped one", "way here"], ["Wrapped", "one way here"], ""),
    ],
)
def test_changed_words_are_marked_in_their_context(old, new, shown):
    assert describe(old, new) == shown


def test_distant_text_is_left_out():
    shown = describe([FILLER, f"{FILLER} Apply by Monday. {FILLER}"], [FILLER, f"{FILLER} Apply by Friday. {FILLER}"])
    assert "Apply by [-Monday-]{+Friday+}." in shown
    assert shown.startswith("…") and shown.endswith("…") and len(shown) < 160


def test_a_huge_addition_does_not_crowd_out_a_small_edit():
    shown = describe(["Intro", "Middle", "Fee: 10"], ["Intro", FILLER * 500, "Middle", "Fee: 12"])
    assert len(shown) <= LIMIT
    assert "[-10-]{+12+}" in shown


def test_a_diff_with_too_many_changes_says_that_it_is_cut():
    shown = describe([f"Row {n} costs 1" for n in range(6000)], [f"Row {n} costs 2" for n in range(6000)])
    assert len(shown) <= LIMIT
    assert shown.startswith("Row 0 costs [-1-]{+2+}") and shown.endswith("and more changes")


@pytest.mark.parametrize("period", [7, 10**6])
def test_one_insertion_in_a_long_text_is_one_change(period):
    old = [f"line {n % period}" for n in range(20_000)]
    assert list(gaps(old, [*old[:500], "new", *old[500:]])) == [(500, 500, 500, 501)]


@settings(derandomize=True, deadline=None)
@given(st.text("ab 1.,\n中文"), st.text("ab 1.,\n中文"))
def test_spans_hold_both_texts(old, new):
    pieces = spans(old, new)
    assert "".join(text for kind, text in pieces if kind != "removed") == new.rstrip()
    assert "".join("".join(text.split()) for kind, text in pieces if kind != "added") == "".join(old.split())


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from("abcdefghij")), st.lists(st.sampled_from("abcdefghij")))
def test_gaps_turn_old_into_new_even_when_aligned_in_pieces(old, new):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(diff, "EXACT", 3)
        found = list(gaps(old, new))
    for gap in reversed(found):
        old[gap.start : gap.end] = new[gap.new_start : gap.new_end]
    assert old == new


def test_changes_on_neighbouring_lines_stay_on_their_own_lines():
    shown = describe(["Price: €10", "Sold out"], ["Price: €12", "In stock"])
    assert shown == "Price: €[-10-]{+12+}\n[-Sold out-]{+In stock+}"


def test_a_mark_over_several_lines_can_be_shown_a_line_at_a_time():
    assert marked_by_line("a [-b\nc-]{+d\ne\nf+}\ng") == "a [-b-]\n[-c-]{+d+}\n{+e+}\n{+f+}\ng"
