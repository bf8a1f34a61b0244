"""Funded jobs that anyone may create. docs/jobs.md has their states and limits."""
