"""The recent stories, and the terms by which a new posting finds them. compare/stories.py explains both."""

from collections.abc import Collection, Mapping

from msgspec import msgpack
from peewee import Database

from monitor.compare.stories import Story, StoryTerm, Vector
from monitor.store.statements import among, put, rows, run
from monitor.store.tables import StoryRow

_decode_ids = msgpack.Decoder(tuple[int, ...]).decode
_decode_vector = msgpack.Decoder(Vector).decode


def terms(db: Database, wanted: Collection[int]) -> dict[int, StoryTerm]:
    found = rows(db, f"SELECT id, uses, time, stories FROM story_term WHERE {among('id', wanted)}")
    return {term: StoryTerm(uses, time, _decode_ids(stories)) for term, uses, time, stories in found}


def by_id(db: Database, ids: Collection[int]) -> list[Story]:
    found = rows(db, f"SELECT id, time, size, vector FROM story WHERE {among('id', ids)} ORDER BY id")
    return [Story(number, began, size, _decode_vector(vector)) for number, began, size, vector in found]


def save(db: Database, story: Story, used: Mapping[int, StoryTerm]) -> None:
    put(db, StoryRow, {"id": story.id, "time": story.began, "size": story.size, "vector": msgpack.encode(story.vector)})
    values = [value for id, term in used.items() for value in (id, term.uses, term.time, msgpack.encode(term.stories))]
    sql = f"""INSERT INTO story_term (id, uses, time, stories) VALUES {", ".join(["(?, ?, ?, ?)"] * len(used))}
        ON CONFLICT (id) DO UPDATE SET uses = excluded.uses, time = excluded.time, stories = excluded.stories"""
    run(db, sql, *values)
