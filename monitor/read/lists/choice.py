"""Which of a page's groups of links are its lists."""

from typing import NamedTuple

from monitor.read.lists.addresses import Family
from monitor.read.lists.groups import Group, groups_of
from monitor.read.lists.kin import Gathering
from monitor.read.lists.links import Page
from monitor.read.lists.memory import Learned, fixture_of
from monitor.read.lists.places import Zone
from monitor.read.lists.signs import CONVINCING, LEAST_QUALITY, STRAY, Entry, signs
from monitor.read.lists.sorting import template_of

CONTENDERS = 12  # groups read closely; the rest can still join as kin
LONG_SHOTS = 40  # and those read if none of them will do: a lone "Apply" promises little
FAINT = 0.12  # a group with this share of the best promise cannot win
FEW = 3  # fewer rows are a teaser as often as a list
KIN_QUALITY = 1.2  # a posting's kind of URL under a section's name is not a posting
MARGIN_QUALITY = 1.9  # in a menu or among adverts, links need a headline and two signs
PEER_SHARE = 0.85  # of the best group's quality, for a second list with other URLs
LONGER_SHARE = 0.6  # or this, if it is longer: a front page gives its main news less markup than a box of podcasts
PLAIN_QUALITY = 1.3  # and may give it nothing but headlines with ids, some of them short
JOBS_FIRST = 10  # on a careers page, one opening outranks a row of blog teasers
OUTGROWN = 3  # a group that was passed over takes the lead only by a margin, so that the choice cannot flap


class Choice(NamedTuple):
    entries: dict[Group, list[Entry]]  # empty if the page lists nothing
    lists: list[Group]  # the groups chosen in their own right, best first; the other entries are their kin
    rivals: list[Group]  # the best of those not chosen

    @property
    def convincing(self) -> bool:
        return bool(self.lists) and self.lists[0].quality >= CONVINCING

    def in_order(self) -> list[Entry]:
        return sorted((entry for entries in self.entries.values() for entry in entries), key=lambda e: e.link.order)


def choose(page: Page, learned: Learned | None) -> Choice:
    """The best group, any as good as it, and their kin. What was chosen before is chosen again."""
    groups = sorted(groups_of(page, learned.lists if learned else {}), key=lambda group: -group.promise)
    ranked = _ranked(page, groups)
    spurned, homes = (learned.rivals, learned.family) if learned else ((), ())
    seeds = _as_before(groups, ranked, learned) if learned and learned.lists else _first_choice(ranked)
    fixtures = learned.fixtures if learned else None
    gone = learned and learned.lists and not seeds  # then a new link is as likely to be an outage notice's
    if fixtures is not None and not gone and not is_settled(page, seeds):
        seeds += _newcomers([group for group in groups if group not in seeds], fixtures)[:1]
    peers = [group for group in ranked if seeds and group not in seeds and _is_peer(group, seeds[0], spurned)]

    gathering = Gathering(page, fixtures or ())
    for group in (*seeds, *peers):
        gathering.take_members(group)
    lists = list(gathering.entries)
    family = Family([*(entry.link.shape.home for group in lists for entry in gathering.entries[group]), *homes])
    nearby = [g for g in groups if (_is_near(g, seeds[0]) if seeds else g.place.zone is Zone.CONTENT)]
    least = min(KIN_QUALITY, PEER_SHARE * seeds[0].quality) if seeds else CONVINCING
    for group in lists:
        gathering.take_lookalikes(group, groups)
    for group in nearby:
        gathering.take_kin(group, family, least)
    for group in [*gathering.entries][len(lists) :]:
        gathering.take_lookalikes(group, groups)
    for group in lists:
        gathering.take_siblings(group, nearby, least)

    others = (group for group in dict.fromkeys([*ranked, *groups[:CONTENDERS]]) if group not in gathering.entries)
    rivals = [g for g in others if g.place.zone is not Zone.CONTENT or g.links[0].url not in gathering.urls]
    return Choice(gathering.entries, lists, rivals)


def is_settled(page: Page, lists: list[Group]) -> bool:
    """Whether these are surely the page's list. A careers page may show teasers while it has no jobs."""
    return bool(lists) and lists[0].quality >= CONVINCING and (not page.about_jobs or any(g.jobs for g in lists))


def _newcomers(groups: list[Group], fixtures: frozenset[int]) -> list[Group]:
    """On a page that listed nothing, a new link in the content needs no other sign of being a posting."""

    def is_new(group: Group, index: int) -> bool:
        link = group.links[index]
        entry = fixture_of(link) not in fixtures and not link.shape.general and group.entry(index)
        return bool(entry and not STRAY.intersection(signs(entry, group.page)))

    content = [g for g in groups if g.place.zone is Zone.CONTENT and (g.place.in_main or not g.page.has_main)]
    found = [group for group in content[:LONG_SHOTS] if any(is_new(group, n) for n in range(len(group.links)))]
    return sorted(found, key=_standing, reverse=True)


def _ranked(page: Page, groups: list[Group]) -> list[Group]:
    """Of groups in order of promise, those that could be the list, best first."""
    found = [group for group in groups[:CONTENDERS] if group.promise >= FAINT * groups[0].promise and _plausible(group)]
    if not any(group.jobs or not page.about_jobs for group in found):
        content = [group for group in groups if group.place.zone is Zone.CONTENT and group not in found]
        found += filter(_plausible, content[:LONG_SHOTS])
    if page.about_jobs and not any(group.jobs or group.links[0].shape.job for group in found) and page.says_empty:
        return []
    return sorted(found, key=_standing, reverse=True)


def _plausible(group: Group) -> bool:
    page, zone, few = group.page, group.place.zone, len(group.links) < FEW
    if page.selected:
        return group.quality > 0
    if page.has_main and not group.place.in_main:
        return zone is Zone.CONTENT and group.quality >= CONVINCING and (group.jobs or not few)
    if zone is Zone.CONTENT:
        return group.quality >= (CONVINCING if few else LEAST_QUALITY)
    return not few and group.quality >= (KIN_QUALITY if zone is Zone.ASIDE else MARGIN_QUALITY)


def _standing(group: Group) -> float:
    return group.score * (JOBS_FIRST if group.page.about_jobs and group.jobs else 1)


def _first_choice(ranked: list[Group]) -> list[Group]:
    seeds = ranked[:1]
    if seeds and not seeds[0].jobs and len(seeds[0].links) < FEW:
        seeds += [group for group in ranked if len(group.links) >= FEW][:1]
    elif seeds and len(seeds[0].links) < FEW:  # openings whose titles we do not know for roles
        seeds += [group for group in ranked if group.score > seeds[0].score and group.links[0].shape.job][:1]
    return seeds + [group for group in ranked if group not in seeds and _is_misplaced(group, seeds[0], ranked)]


def _is_misplaced(group: Group, best: Group, ranked: list[Group]) -> bool:
    """A "sidebar" that holds more of the same postings than the content does, as fully told, is the content."""
    shown = max(len(other.links) for other in ranked if other.place.zone is best.place.zone and _alike(other, best))
    fuller = len(group.links) > shown and group.quality >= max(MARGIN_QUALITY, best.quality * PEER_SHARE)
    return group.place.zone > best.place.zone and fuller and _alike(group, best)


def _as_before(groups: list[Group], ranked: list[Group], learned: Learned) -> list[Group]:
    """The groups chosen before, led by any better one. If they have gone, what was passed over does not step in."""
    if known := sorted((g for g in groups if g.key in learned.lists and g.quality), key=_standing, reverse=True):
        for group in ranked:
            lead = OUTGROWN if group.key in learned.rivals else 1
            if group.place.zone <= known[0].place.zone and _standing(group) > lead * _standing(known[0]):
                return [group, *known]
        return known
    templates = set(map(template_of, learned.lists))
    for group in groups:  # a list in <ol class="menu"> passes for a menu once it is short
        if template_of(group.key) in templates and group.key not in learned.rivals and group.quality >= CONVINCING:
            return [group]
    fresh = [group for group in ranked if group.key not in learned.rivals]
    return _first_choice([group for group in fresh if group.jobs or len(group.links) >= FEW or not learned.family])


def _is_peer(rival: Group, best: Group, spurned: tuple[int, ...]) -> bool:
    """A group that was passed over before must do better, or it would come and go with its rows' wording."""
    if rival.key in spurned and len(rival.links) > FEW:  # its old rows would all be told as new
        return False
    longer = len(rival.links) > len(best.links) and rival.links[0].shape.host == rival.page.host
    if longer and rival.headlines and not best.jobs and rival.key not in spurned:
        least = max(PLAIN_QUALITY, best.quality * LONGER_SHARE)
    else:
        least = max(CONVINCING, best.quality * (1 if rival.key in spurned else PEER_SHARE))
    overflow = rival.place.zone is Zone.CONTENT and _alike(rival, best)  # some sites close <main> after the top stories
    same_subject = rival.jobs == best.jobs and (len(rival.links) > 1 or rival.jobs)
    return rival.quality >= least and same_subject and (overflow or _is_near(rival, best))


def _is_near(group: Group, best: Group) -> bool:
    return group.place.zone in (Zone.CONTENT, best.place.zone) and (group.place.in_main or not best.place.in_main)


def _alike(group: Group, other: Group) -> bool:
    return group.links[0].shape.form == other.links[0].shape.form
