import pytest

from monitor.notify.webhook import refusal_in


@pytest.mark.parametrize(("status", "refused"), [("error", True), ("FAIL", True), ("queued", False), (200, False)])
def test_a_status_that_names_a_failure_is_a_refusal(status, refused):
    assert bool(refusal_in({"status": status}, strict=False)) == refused
