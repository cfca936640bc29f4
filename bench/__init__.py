"""Times every feature of tetwave. docs/performance.md gives the method."""

from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
