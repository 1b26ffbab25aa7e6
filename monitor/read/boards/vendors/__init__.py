"""The known boards, a module for each vendor."""

from monitor.read.boards.vendors import (
    adp, ashby, avature, bamboohr, beisen, breezy, careerplug, cornerstone, coveto, dayee, dayforce, eightfold, feishu,
    gem, greenhouse, gupy, hireology, hrmos, icims, jazzhr, jobvite, join, lever, manatal, oracle, pandape, paycom,
    paylocity, personio, phenom, pinpoint, radancy, recruitee, rippling, smartrecruiters, softgarden, successfactors,
    taleo, teamtailor, ukg, workable, workday, zoho,
)  # fmt: skip

BOARDS = (
    greenhouse.GREENHOUSE, lever.LEVER, ashby.ASHBY, workable.WORKABLE, workday.WORKDAY, workday.WORKDAY_SHARED,
    personio.PERSONIO, teamtailor.TEAMTAILOR_RSS, teamtailor.TEAMTAILOR, bamboohr.BAMBOOHR, rippling.RIPPLING,
    breezy.BREEZY, smartrecruiters.SMARTRECRUITERS, adp.WORKFORCE_NOW, adp.MYJOBS, avature.AVATURE, beisen.BEISEN,
    careerplug.CAREERPLUG, cornerstone.CORNERSTONE, coveto.COVETO, dayee.DAYEE, dayforce.DAYFORCE, eightfold.EIGHTFOLD,
    feishu.FEISHU, gem.GEM, gupy.GUPY, hireology.HIREOLOGY, hrmos.HRMOS, icims.ICIMS, icims.JIBE, jazzhr.JAZZHR,
    jobvite.JOBVITE, join.JOIN, manatal.MANATAL, oracle.ORACLE, pandape.PANDAPE, paycom.PAYCOM, paylocity.PAYLOCITY,
    phenom.PHENOM, pinpoint.PINPOINT, radancy.RADANCY, recruitee.RECRUITEE, softgarden.SOFTGARDEN,
    successfactors.SUCCESSFACTORS, successfactors.SUCCESSFACTORS_PORTAL, taleo.TALEO, taleo.TALEO_BUSINESS, ukg.UKG_PRO,
    ukg.UKG_READY, zoho.ZOHO,
)  # fmt: skip
BY_KEY = {each.key: each for board in BOARDS for each in (board, board.fallback) if each}

# The boards whose address is often the employer's bare name, in the order of how many such employers they have.
NAMED_URLS = (
    "https://job-boards.greenhouse.io/{}",
    "https://jobs.ashbyhq.com/{}",
    "https://jobs.lever.co/{}",
    "https://apply.workable.com/{}/",
    "https://{}.recruitee.com/",
    "https://{}.jobs.personio.de/",
    "https://{}.teamtailor.com/jobs",
    "https://{}.bamboohr.com/careers",
    "https://{}.pinpointhq.com/",
    "https://ats.rippling.com/{}/jobs",
    "https://{}.applytojob.com/apply",
    "https://{}.breezy.hr/",
    "https://jobs.gem.com/{}",
)
