"""Pinpoint."""

from monitor.read.boards.board import SUBDOMAIN, UUID, Board

PINPOINT = Board(
    name="Pinpoint",
    domains=("pinpointhq.com",),
    urls=(rf"{SUBDOMAIN}\.pinpointhq\.com",),
    custom_paths=(r"/postings\.json",),
    signature="workplace_type_text",
    job_url=rf"/postings/{UUID}",
    listing="<origin>/postings.json",
    items="data",
    fields={
        "id": "id",
        "title": "title",
        "url": "url",
        "deadline": "deadline_at",
        "text": "[description, key_responsibilities, skills_knowledge_expertise, benefits]",
        "location": "location.[name, name != 'Remote' && city]",
        "department": "job.department.name",
        "remote": "workplace_type",
        "salary": "compensation_visible && compensation",
        "salary_min": "compensation_visible && compensation_minimum",
        "salary_max": "compensation_visible && compensation_maximum",
        "salary_currency": "compensation_currency",
        "salary_period": "compensation_frequency",
    },
)
