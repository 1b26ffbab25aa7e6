"""Alerts: `route` queues them in the outbox, and a `Dispatcher` delivers them."""

from monitor.notify.dispatcher import Dispatcher
from monitor.notify.routing import route
from monitor.notify.senders import send_test

__all__ = ["Dispatcher", "route", "send_test"]
