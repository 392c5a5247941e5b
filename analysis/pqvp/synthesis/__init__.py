"""Area: synthesised from the RTL by Yosys, or published by a design's authors."""

from pqvp.synthesis.area import Area, Resources
from pqvp.synthesis.designs import design_key
from pqvp.synthesis.flow import areas, check
from pqvp.synthesis.papers import PublishedArea, published_area
from pqvp.synthesis.yosys import SynthesisError, available

__all__ = [
    "Area",
    "PublishedArea",
    "Resources",
    "SynthesisError",
    "areas",
    "available",
    "check",
    "design_key",
    "published_area",
]
