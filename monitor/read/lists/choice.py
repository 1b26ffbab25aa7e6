"""Which of a page's groups of links are its lists, at first sight."""

from functools import cached_property
from itertools import chain

from monitor.blocks import is_front_page
from monitor.documents.html import HEADINGS
from monitor.read.areas import Area
from monitor.read.lists import features, weights
from monitor.read.lists.features import Features
from monitor.read.lists.groups import MANY, PATTERN, Group, groups_of
from monitor.read.lists.links import Link, Page
from monitor.read.lists.rows import ITEMS, rows_of
from monitor.read.phrases import HEADLINE_WORDS, length
from monitor.read.url_shapes import Family

CONTENDERS = 8  # groups whose rows are looked at, to find the main list
MOST_JOINING = 200  # groups that are weighed as further parts of the main list
SURE = 2.0  # a main list with this score is seven times likelier than none
LEAST_SCORE = -2.0  # a missed list is worse than a false one, so the content's best group is given the benefit of doubt
JOB_SCORE = -3.5  # and a careers page's one opening more still: a lone "Apply" promises little
MOST_OPENINGS = 30  # groups that are searched for it
MISNAMED = 1.0  # by this much a group outside the content must beat the content's best
BY_FAR = 3.0  # twenty times likelier
LONG_ODDS = 7.0  # a group whose links score this much less than the best group's cannot make that up by its rows


class Choice:
    """A score is a log of odds: above 0, a group is likelier to be the page's list than the page is to have none."""

    def __init__(self, page: Page, links: list[Link]) -> None:
        self.page = page
        self.groups = groups_of(links)
        self.of_links = {group: features.of_links(group, page) for group in self.groups}
        self._features: dict[Group, Features] = {}
        self._promise = {group: features.score(each, weights.PROMISE) for group, each in self.of_links.items()}
        self.groups.sort(key=self._promise.__getitem__, reverse=True)

    def features(self, group: Group) -> Features:
        if group not in self._features:
            self._features[group] = self.of_links[group] | features.of_rows(group, self.page)
        return self._features[group]

    def score(self, group: Group) -> float:
        return features.score(self.features(group), weights.MAIN_LIST)

    @cached_property
    def ranked(self) -> list[Group]:
        """The contenders, best first."""
        best = self._promise[self.groups[0]] if self.groups else 0
        contenders = [group for group in self.groups[:CONTENDERS] if self._promise[group] > best - LONG_ODDS]
        return sorted(contenders, key=lambda group: (self._is_lesser(group, contenders), -self.score(group)))

    def _is_lesser(self, group: Group, rivals: list[Group]) -> bool:
        """Whether a group's rows have their titles on the links of another, which would be a sure list too."""
        if self.features(group)["lesser_link"] <= 0.5:
            return False
        anchors = {anchor for part in group.sample[0][1] for anchor in part.iter("a")}
        titles = (g for g in rivals if self.features(g)["titled"] > 0.5 >= self.features(g)["lesser_link"])
        return any(self.score(g) >= SURE and any(link.element in anchors for link in g.links) for g in titles)

    @cached_property
    def lead(self) -> Group | None:
        """The main list. On a careers page, one opening comes before any number of blog teasers."""
        page, likely = self.page, self._likely()
        if page.about_jobs and (jobs := self._openings(likely)):
            long = likely and len(likely[0].links) >= MANY and self.score(likely[0]) >= SURE
            return likely[0] if long and len(jobs.links) < PATTERN and self.score(jobs) < SURE / 2 else jobs
        likely = likely or list(filter(self._is_plain_list, self.ranked))
        teasers = page.about_jobs and likely and not likely[0].links[0].shape.job and page.says_empty
        return None if teasers else next(iter(likely), None)

    def _likely(self) -> list[Group]:
        """The groups that may be the main list, best first."""
        page = self.page
        least = float("-inf") if page.regions else LEAST_SCORE
        likely = [group for group in self.ranked if page.is_content(group.place) and self.score(group) > least]
        # Class names mislead, so a sidebar or a menu may be the list, unless it stands outside <main>.
        astray = (group for group in self.ranked if not page.has_main or group.place.in_main or not group.place.area)
        best = next(astray, None)
        rival = self.score(likely[0]) if likely else 0
        if best and self.score(best) > (rival + MISNAMED if rival > 0 else 0):
            likely.insert(0, best)
        if likely and len(likely[0].links) < PATTERN:  # a sure list beats one good link, and two unless by far
            least = max(SURE, self.score(likely[0]) - BY_FAR if len(likely[0].links) > 1 else 0)
            likely.sort(key=lambda group: len(group.links) < PATTERN or self.score(group) < least)
        return likely

    def _is_plain_list(self, group: Group) -> bool:
        """Whether a group is several records in the content, each with an id. Short titles give those a low score."""
        own = self.features(group)
        plain = own["numbered"] == 1 and not (own["general"] or own["in_sentence"] or own["in_menu_too"])
        return plain and len(group.links) >= PATTERN and group.place.area is Area.CONTENT and not self.page.says_empty

    def _openings(self, likely: list[Group]) -> Group | None:
        content = (group for group in self.groups[:MOST_OPENINGS] if group.place.area is Area.CONTENT)
        return next((g for g in chain(likely, content) if self.is_jobs(g) and self.score(g) > JOB_SCORE), None)

    def is_jobs(self, group: Group) -> bool:
        return self.features(group)["jobs"] >= 0.5

    def joining(self, lead: Group) -> list[tuple[Group, list[Link], Features]]:
        """The other groups that have postings of their own to add, if they are lists: a top story, a second column."""
        family = Family(link.shape.home for link in lead.links)
        taken = {link.key for link in lead.links}
        rows = {part for row in rows_of([link.element for link in lead.links], lead.height) for part in row}
        long = len(lead.links) >= 2 * PATTERN and not is_front_page(self.page.url)
        found, listing = [], self.features(lead)["dated_list"] * long
        for group in self.groups[:MOST_JOINING]:
            if not self._is_near(group, lead):
                continue
            free = [link for link in group.links if link.key not in taken and could_be_a_posting(link, family)]
            free = [link for link in free if rows.isdisjoint((link.element, *link.element.iterancestors()))]
            if free and not (len(free) == 1 and is_a_banner(free[0], self.page, family)):
                own = self.features(group) | features.beside(group, free, lead, family)
                own["behind"] = min(self.score(lead) - self.score(group), 12) / 4
                own["list_itself"] = len(free) > 2 and self.score(group) > 0 and own["titled"] * (1 - own["off_site"])
                own["other_subject"] = abs(own["jobs"] - self.features(lead)["jobs"])
                own["dateless_aside"] = listing * own["bare"] * (not own["same_urls"])
                found.append((group, free, own))
        return found

    def _is_near(self, group: Group, lead: Group) -> bool:
        """Whether a group is in the content, or in a sidebar that is not beside <main>."""
        beside_main = self.page.has_main and group.place.area and not group.place.in_main
        return not beside_main and group.place.area <= max(lead.place.area, Area.SIDEBAR)

    @cached_property
    def lists(self) -> list[Group]:
        if not self.lead:
            return []
        return [self.lead, *(group for group, _, own in self.joining(self.lead) if _joins(own))]


def postings_among(lead: Group, groups: list[Group]) -> set[Link]:
    """The links of a page's lists, less the odd one to a section that is written with the same markup."""
    family = Family(link.shape.home for link in lead.links)
    plain = sum(link.shape.specific for link in lead.links) * 2 <= len(lead.links)
    links = (link for group in groups for link in group.links if could_be_a_posting(link, family))
    folders = {link.shape.folder for link in lead.links if link.shape.specific}  # an id need not look like one
    filed = (link for link in lead.links if link.shape.folder in folders and not link.shape.general)
    return {*links, *filed, *(link for link in lead.links if plain or link.titled)}


def _is_an_aside(own: Features) -> bool:
    """Whether a group only stands beside the list: "Most read", guides beside dated notices, teasers beside jobs."""
    in_a_sidebar = own["worse_area"] and not own["dated"]
    guides = own["dateless_aside"] > 0.7 and not (own["dated"] or own["document"])
    unrelated = not own["same_urls"] and (in_a_sidebar or own["other_subject"] >= 0.5)
    return bool(guides or unrelated or (in_a_sidebar and not own["in_main"]))


def _joins(own: Features) -> bool:
    """Whether a group joins the list. Headlines with the postings' kind of URL do."""
    if _is_an_aside(own):
        return False
    plainly = own["same_urls_titled"] > 0.5 and (own["numbered"] or not own["bare"])
    headlines = (own["in_heading"] and own["same_form"] > 0.5) or (own["long_title"] > 0.7 and not own["document"])
    plainly = plainly or (own["list_itself"] > 0.5 and headlines)
    plainly = plainly and not (own["lone_and_plain"] or own["worse_area"] or own["in_sentence"] or own["in_menu_too"])
    return plainly or features.score(own, weights.JOINS) > 0


def could_be_a_posting(link: Link, family: Family) -> bool:
    """Whether a link has a headline, or a URL of the same kind as the postings'."""
    shape = link.shape
    if shape.general:  # a tag or an author has a short name, but a forum's postings are at /topics/123
        return length(link.text) > 2 * HEADLINE_WORDS
    return link.titled or bool(link.text and link.place.in_heading) or (shape.specific and family.holds(shape))


def is_a_banner(link: Link, page: Page, family: Family) -> bool:
    """Whether a link is a picture that leads to a strange site, with no heading or list item to make it a story."""
    shape, element = link.shape, link.element
    if not link.url or shape.job or shape.file or link.place.in_heading or family.holds(shape):
        return False
    if shape.host.split(".")[-2:] == page.shape.host.split(".")[-2:] or element.find(".//img") is None:
        return False
    return next(chain(element.iter(*HEADINGS), element.iterancestors(*ITEMS)), None) is None
