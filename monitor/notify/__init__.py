"""Alerts: `route` queues them in the outbox, and a `Courier` delivers them."""

from monitor.notify.courier import Courier
from monitor.notify.routing import route
from monitor.notify.senders import send_test

__all__ = ["Courier", "route", "send_test"]
