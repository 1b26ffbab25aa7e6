"""Sending a file to a WeCom group, which its bots can do and Apprise's plugin does not."""

from typing import Any

import requests

from monitor.notify.outgoing import Outcome
from monitor.notify.webhook import TIMEOUT, cause_of


def send_file(send_url: str, name: str, content: bytes) -> Outcome:
    """Upload a file and post it to the group. `send_url` is the bot's address, with its key."""

    def post(url: str, **body: Any) -> Any:
        reply = requests.post(url, timeout=TIMEOUT, allow_redirects=False, **body)
        reply.raise_for_status()
        return reply.json()

    try:
        answer = post(send_url.replace("/send?", "/upload_media?type=file&"), files={"media": (name, content)})
        if not answer.get("errcode"):
            answer = post(send_url, json={"msgtype": "file", "file": {"media_id": answer.get("media_id")}})
    except requests.RequestException as error:
        cause = f"HTTP {error.response.status_code}" if error.response is not None else cause_of(error)
        return Outcome(error=f"the workbook did not reach WeCom: {cause}")
    if code := answer.get("errcode"):
        return Outcome(error=f"WeCom refused the workbook: error {code}, {answer.get('errmsg')}")
    return Outcome()
