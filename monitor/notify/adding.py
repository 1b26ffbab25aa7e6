"""Adding a channel to the config, from the command line or the web page."""

from monitor.config import Channel, Config, edit, load
from monitor.config.keys import SCHEME
from monitor.config.outputs import read_channels
from monitor.config.values import Table
from monitor.model import MonitorError, UsageError
from monitor.notify.senders import send_test
from monitor.notify.services import address_key


class Unreached(MonitorError):
    """The test did not arrive, so nothing was added."""


def add_channel(config: Config, url: str, options: Table, *, test: bool = True) -> Channel:
    """Values are written as given: see `literal`."""
    url, options = url.strip(), {key: value for key, value in options.items() if value}
    if not (SCHEME.match(url) or url.startswith("${")):
        example = "mailtos://user:password@example.org" if "@" in url else "ntfys://ntfy.sh/your-secret-topic"
        raise UsageError(f"a channel is an Apprise URL, such as {example}, or a webhook's https:// address")
    table = {address_key(_read({"url": url}).url or ""): url, **options}
    channel = _read(table)
    for other in config.channels:
        if channel.name and other.name == channel.name:
            raise UsageError(f"there is already a channel named {channel.name!r}")
        # With another filter or other hours, one address may be wanted twice.
        if (other.url, other.webhook) == (channel.url, channel.webhook) and options.keys() <= {"name"}:
            raise UsageError(f"that address is already a channel, named {other.label!r}")
    if test and (error := send_test(channel)):
        raise Unreached(f"the test did not reach {channel.label}: {error}")
    edit.add_channel(config.path, table)
    return load(config.path, sources=False).channels[-1]


def _read(table: Table) -> Channel:
    try:
        return read_channels([dict(table)], None)[0]
    except UsageError as error:  # it names a place in a file, and this was not typed in one
        raise UsageError(str(error).partition(": ")[2]) from None
