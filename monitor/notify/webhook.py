"""JSON webhooks, signed to the Standard Webhooks spec, and the heartbeat."""

import hmac
import json
import time
from base64 import b64decode, b64encode
from collections.abc import Sequence

import requests

from monitor.fetch.retry_after import retry_after
from monitor.model import Event
from monitor.notify.outcome import Outcome
from monitor.serialise import alert_json

TIMEOUT = 15  # seconds of silence; the least that the spec suggests


def signature(secret: str, message_id: str, timestamp: str, body: bytes) -> str:
    signed = f"{message_id}.{timestamp}.".encode() + body
    return "v1," + b64encode(hmac.digest(b64decode(secret.removeprefix("whsec_")), signed, "sha256")).decode()


def _cause(error: BaseException) -> str:
    """The innermost error. The outer ones quote the URL, which is a secret."""
    while inner := error.__cause__ or error.__context__:
        error = inner
    return getattr(error, "strerror", None) or str(error) or type(error).__name__


def call(method: str, url: str, body: bytes | None = None, headers: dict[str, str] | None = None) -> Outcome:
    login = requests.utils.get_auth_from_url(url)
    try:
        reply = requests.request(
            method,
            url,
            data=body,
            headers={"User-Agent": "monitor", **(headers or {})},
            auth=login if any(login) else lambda request: request,  # with none at all, requests would read .netrc
            timeout=TIMEOUT,
            allow_redirects=False,
            stream=True,  # the status is the whole answer, and a body may never end
        )
    except requests.RequestException as error:
        return Outcome(error=_cause(error))
    reply.close()
    status = reply.status_code
    if 200 <= status < 300:
        return Outcome(taken=1)
    remedy = "; redirects are not followed, so give the final address" if 300 <= status < 400 else ""
    return Outcome(
        error=f"HTTP {status} {reply.reason or ''}".strip() + remedy,
        refused=400 <= status < 500 and status not in (408, 429),
        retry_after=retry_after(dict(reply.headers.lower_items())) if status in (429, 503) else 0.0,
    )


def post(url: str, secret: str | None, events: Sequence[Event]) -> Outcome:
    """Send the first of the events."""
    body = json.dumps(alert_json(events[0]), ensure_ascii=False).encode(errors="replace")
    timestamp = str(int(time.time()))
    message_id = str(events[0].id or f"test-{timestamp}")
    headers = {"Content-Type": "application/json", "webhook-id": message_id, "webhook-timestamp": timestamp}
    if secret:
        headers["webhook-signature"] = signature(secret, message_id, timestamp, body)
    return call("POST", url, body, headers)
