"""The parts of findings.py."""
