"""Findings: lint's results, repairs and waivers."""
