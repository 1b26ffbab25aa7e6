"""When to come back to a source, from what its history says. Pure: `now` is always an argument."""

from monitor.plan.habits import Habits, explain
from monitor.plan.history import Sighting
from monitor.plan.planner import Plan, Planner
from monitor.plan.priority import back_off, urgency

__all__ = ["Habits", "Plan", "Planner", "Sighting", "back_off", "explain", "urgency"]
