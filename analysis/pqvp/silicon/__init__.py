"""Area: synthesised from the RTL by Yosys, or published by a design's authors."""

from pqvp.silicon.area import Area, Resources
from pqvp.silicon.designs import design_key, designs, without_area
from pqvp.silicon.flow import areas, check, files_read, vet
from pqvp.silicon.papers import PublishedArea, published_area
from pqvp.silicon.yosys import SynthesisError, available

__all__ = [
    "Area",
    "PublishedArea",
    "Resources",
    "SynthesisError",
    "areas",
    "available",
    "check",
    "design_key",
    "designs",
    "files_read",
    "published_area",
    "vet",
    "without_area",
]
