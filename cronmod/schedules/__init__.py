"""Governance's schedules: Neutron's x/cron, wire for wire, and what cronmod adds to it."""
