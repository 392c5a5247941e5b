"""What RTL is mapped to: an FPGA, or the cells of a library."""

import functools
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar

from pqvp.base.errors import InputError, Place
from pqvp.base.ownership import digest_of
from pqvp.inputs.config import Config
from pqvp.silicon import liberty

if TYPE_CHECKING:
    from pqvp.silicon.library import Library

DEFAULT_LIBRARY = Path("/usr/share/qflow/tech/osu018/osu018_stdcells.lib")
NO_DEFAULT_LIBRARY = (
    "the default cell library, OSU's 180 nm, is not installed; name one in technology.liberty or, "
    "on Debian or Ubuntu, run: sudo apt install qflow-tech-osu018"
)
FAN_OUT = 10
REGISTERS = ("pqvp_declared_register", "pqvp_register")
"""Attributes of the wires that flip-flops drive: in the source, and after optimisation."""

_GOALS = {"speed": "map -G 300", "area": "amap"}
# An array of which most words can be written at once, as by a reset, is a bank of registers.
_REGISTER_BANKS = " ".join(f"r:SIZE<={1 << n} r:WR_PORTS>{1 << n >> 1} %i" for n in range(21))
# Those of `synth -flatten -noabc`, except that only ROMs and those banks become logic. A RAM takes
# in its read register, unless that has a reset or shows what is being written.
_TO_GATES = (
    "synth -flatten -noabc -run :fine",
    "opt -fast -full",
    "memory_map -rom-only",
    f"memory_map {_REGISTER_BANKS}",
    "memory_nordff w:* %co:+[RD_ARST,RD_SRST] t:$mem_v2 %i r:RD_TRANSPARENCY_MASK>0 %u",
    "memory_narrow",
    "opt -full",
    "techmap",
    "opt -fast",
    "setundef -zero",
    f"setattr -set {REGISTERS[1]} 1 t:$_*DFF* %co:+[Q] w:* %i",
)


@dataclass(frozen=True)
class Fpga:
    first: ClassVar[tuple[str, ...]] = ()
    """Commands for the design as it was read."""
    key: ClassVar[tuple[str, ...]] = (
        "scratchpad -set abc9.verify false",
        "synth_xilinx -family xcup -flatten -noiopad -noclkbuf",
    )

    def commands(self, _folder: Path) -> list[str]:
        return list(self.key)


@dataclass(frozen=True)
class Asic:
    first: ClassVar[tuple[str, ...]] = (f"setattr -set {REGISTERS[0]} 1 t:$*dff* %co:+[Q] w:* %i",)
    files: tuple[Path, ...]
    digests: tuple[str, ...]
    goal: str

    @classmethod
    def of(cls, config: Config) -> "Asic":
        technology = config.data["technology"]
        files = tuple(map(Path, technology.get("liberty", ()))) or (DEFAULT_LIBRARY,)
        place = Place(config.place_of("technology.liberty").label)
        liberty.check_files(files, place)
        digests = {file: digest_of(file) or "" for file in files}
        for file in (file for file in files if not digests[file]):
            if file == DEFAULT_LIBRARY:
                raise InputError(NO_DEFAULT_LIBRARY)
            problem = f"technology.liberty names {file}, which is no file that can be read"
            raise InputError(problem, place)
        return cls(files, tuple(digests.values()), technology.get("goal", "speed"))

    @property
    def script(self) -> str:
        """ABC's."""
        return f"strash; dch; {_GOALS[self.goal]}; topo; buffer -p -N {FAN_OUT}; upsize; dnsize"

    @property
    def key(self) -> tuple[str, ...]:
        return (*_TO_GATES, self.script, *self.digests)

    @property
    def library(self) -> "Library":
        return _library(self.files, self.digests)

    def write_library(self, folder: Path) -> list[str]:
        """Gives the names of the files."""
        names = [f"cells{i}.lib" for i in range(len(self.library.texts))]
        for name, text in zip(names, self.library.texts, strict=True):
            (folder / name).write_text(text, encoding="utf-8")
        return names

    def commands(self, folder: Path) -> list[str]:
        """The smallest inverter drives each input, and loads each output."""
        from pqvp.silicon.library import INVERTER

        inverter = self.library.doing(INVERTER)[0]
        femtofarads = 1000 * sum(inverter.inputs.values())
        (folder / "edges").write_text(f"set_driving_cell {inverter.name}\nset_load {femtofarads}\n")
        (folder / "script.abc").write_text(self.script + "\n")
        cells = " ".join(f"-liberty {name}" for name in self.write_library(folder))
        abc = f"abc {cells} -constr edges -script script.abc"
        return [*_TO_GATES, f"dfflibmap {cells}", abc, "opt_clean"]


Target = Fpga | Asic


@functools.lru_cache(maxsize=4)
def _library(files: tuple[Path, ...], _digests: tuple[str, ...]) -> "Library":
    from pqvp.silicon import library

    return library.load(files)
