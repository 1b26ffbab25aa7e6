"""`[[topic]]` tables, and writing them out in the queries that name them."""

from collections.abc import Sequence

from monitor.config import keys
from monitor.config.environment import literal
from monitor.config.keys import Reader, read_table, within
from monitor.config.names import given_name
from monitor.config.values import Table, Topic, written_out
from monitor.model import UsageError

TOPIC_READERS: dict[str, Reader] = {"name": keys.line, "match": keys.line}


def read_topics(tables: Sequence[Table]) -> tuple[Topic, ...]:
    topics: list[Topic] = []
    for place, table in enumerate(tables, 1):
        with within(f"[[topic]] {given_name(table) or f'number {place}'}"):
            values = read_table(table, TOPIC_READERS, {})
            if values.keys() != TOPIC_READERS.keys():
                raise UsageError("needs both name and match")
            if any(given_name(table).casefold() == other.name.casefold() for other in topics):
                raise UsageError("name: an earlier topic has the same")
            topics.append(Topic(given_name(table), values["match"]))
    checked = []
    for topic in topics:
        with within(f"[[topic]] {topic.name}: match"):
            checked.append(Topic(topic.name, keys.query(written_out(topic.match, topics))))
    return tuple(checked)


def with_topics(table: Table, topics: Sequence[Topic], key: str = "match") -> Table:
    """A table as written, but for the topics in its query."""
    if not topics or not isinstance(query := table.get(key), str) or "topic" not in query.lower():
        return table
    with within(key):
        return table | {key: written_out(query, [Topic(topic.name, literal(topic.match)) for topic in topics])}
