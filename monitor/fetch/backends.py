"""Services on which one host name is not one site, so that pacing and holds need another key."""

# Each tenant has a subdomain, but one backend serves them all and counts their requests together.
_SHARED = (
    ".jobs.personio.de", ".jobs.personio.com", ".teamtailor.com", ".breezy.hr", ".bamboohr.com", ".recruitee.com",
    ".pandape.infojobs.com.br", ".pandape.catho.com.br", ".pandape.computrabajo.com", ".gupy.io", ".applytojob.com",
    ".careerplug.com", ".pinpointhq.com",
)  # fmt: skip
# All tenants share one host, which may block a single tenant's address for hours.
BLOCKS_BY_ADDRESS = frozenset({"apply.workable.com"})


def backend_of(host: str) -> str:
    """The key under which a host's requests are paced and held."""
    return next(domain[1:] for domain in _SHARED if host.endswith(domain)) if host.endswith(_SHARED) else host
