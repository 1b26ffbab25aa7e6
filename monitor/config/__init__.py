"""Find, read and validate config.toml. `edit` changes it, and `importers` read other tools' files."""

from monitor.config.environment import literal
from monitor.config.keys import parse_duration
from monitor.config.loading import (
    ignore_text_of,
    load,
    locate,
    make_source,
    shareable_sources,
    written_channels,
    written_sources,
)
from monitor.config.secrets import literal_secrets
from monitor.config.sources import resolve
from monitor.config.values import Channel, Config, Export, Schedule, Topic

__all__ = [
    "Channel",
    "Config",
    "Export",
    "Schedule",
    "Topic",
    "ignore_text_of",
    "literal",
    "literal_secrets",
    "load",
    "locate",
    "make_source",
    "parse_duration",
    "resolve",
    "shareable_sources",
    "written_channels",
    "written_sources",
]
