"""The keys under which JSON holds a posting's fields: in their `folded` spelling, and best first."""

_WRITTEN = {
    "title": "title headline positionname position postingname postname jobname subject name 标题",
    "url": "htmlurl weburl absoluteurl permalink canonicalurl url link href shareurl hostedurl detailurl detailsurl "
    "redirecturl externalurl uri applyurl applicationlink applylink 链接",
    "id": "id guid uuid objectid docid refnr slug",
    "published": "publishedat published datepublished dategmt publisheddate publicationdate webpublicationdate pubdate "
    "publishdate publishtime pubtime firstpublishedat dateposted postedat posteddate postedon posted releasedate "
    "releasetime date createdat createdutc created createtime ctime time timestamp",
    "updated": "updatedat updated modifiedgmt datemodified modified lastmodified updatetime lastupdatetime",
    "deadline": "applicationdeadline deadline deadlineat closingdate applicationclosedate applyby",
    "text": "contenthtml descriptionhtml content contents body description contenttext selftext text responsibility",
    "summary": "summary excerpt abstract snippet teaser intro brief digest desc",
    "company": "companyname company employername employer hiringorganization organizationname organization",
    "location": "location locations locationname candidaterequiredlocation geo worklocation workcity cityname",
    "department": "department departmentname departments team",
    "remote": "remote isremote workplacetype workplace remotetype telecommuting",
    "salary": "salary salarytext salarydesc salaryrange compensation payrange pay",
    "salary_min": "salarymin minsalary salaryfrom annualsalarymin",
    "salary_max": "salarymax maxsalary salaryto annualsalarymax",
    "salary_currency": "salarycurrency salarycurrencycode currency",
    "salary_period": "salaryperiod salaryinterval payperiod",
}
KEYS = {field: tuple(keys.split()) for field, keys in _WRITTEN.items()}

# The data in a page's scripts also describes its menus and layout: there "position" is a rank, and "time" a duration.
_NOT_IN_PAGES = frozenset({"position", "subject", "time", "timestamp", "geo", "pay"})
_ALSO_IN_PAGES = {
    "title": ("jobtitle", "postingtitle", "text"),
    "url": ("joburl", "path"),
    "id": ("jobid",),
    "summary": ("description",),
    "location": ("joblocation", "city", "office"),
}
PAGE_KEYS = {
    field: tuple(key for key in keys if key not in _NOT_IN_PAGES) + _ALSO_IN_PAGES.get(field, ())
    for field, keys in KEYS.items()
}
