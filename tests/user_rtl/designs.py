"""Writes a design of a few lines, called top, into a project."""

PORTS = """input logic clk, rst_n, psel, penable, pwrite, input logic [7:0] paddr,
    input logic [31:0] pwdata, output logic [31:0] prdata"""
APB = "slave: {protocol: apb}\n"
WRITTEN = "psel && penable && pwrite"
STREAMS = """input clk, rst_n, a_tvalid, b_tvalid, y_tready, input [31:0] a_tdata, b_tdata,
    input [0:0] a_tuser, output a_tready, b_tready, y_tvalid, output [31:0] y_tdata"""
# With bit 0 of the command set, it takes back words that it has offered.
ADDER = """logic blink;
    always_ff @(posedge clk) blink <= rst_n && !blink && a_tuser;
    assign y_tvalid = a_tvalid && b_tvalid && !blink, y_tdata = a_tdata + b_tdata;
    assign a_tready = y_tvalid && y_tready, b_tready = a_tready;"""

_MANIFEST = "top: top\nfile_list: files.f\nclock: clk\nreset: {port: rst_n, active: low}\n"
_VHDL = """library ieee; use ieee.std_logic_1164.all; use ieee.numeric_std.all; {uses}
entity top is {generics}
  port (clk, rst_n, psel, penable, pwrite : in std_logic; paddr : in unsigned(11 downto 2);
        pwdata : in std_logic_vector(31 downto 0); prdata : out std_logic_vector(31 downto 0)
        {ports}); end;
architecture own of top is {body} end;
"""


def write(project, body, listed="top.sv", *, header="", manifest="", ports=PORTS, **files):
    """In the names of further files, __ is a slash and _ a dot."""
    files = {name.replace("__", "/").replace("_", "."): text for name, text in files.items()}
    files["top.sv"] = f"module top {header} ({ports});\n{body}\nendmodule\n"
    slave = "" if "slave:" in manifest or "streams:" in manifest else APB
    files |= {"files.f": listed, "top.yaml": _MANIFEST + slave + manifest}
    for name, text in files.items():
        (project.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (project.folder / name).write_text(text)


def write_vhdl(project, body, *, uses="", generics="", ports="", manifest="", **files):
    """`body` is an architecture's declarations, `begin` and its statements."""
    top = _VHDL.format(uses=uses, generics=generics, ports=ports, body=body)
    write(project, "", "top.vhd", manifest=manifest, top_vhd=top, **files)


def reads(*values):
    return [f"read: {{offset: {4 * n}, expect: {value}}}" for n, value in enumerate(values)]


def writes(*values):
    return [f"write: {{offset: {4 * n}, value: {value}}}" for n, value in enumerate(values)]


def expect(project, *values):
    return project.run("top", reads(*values))


def follow_advice(project, message):
    """Adds the line that a refusal gives."""
    with (project.folder / "top.yaml").open("a") as manifest:
        manifest.write(message.rpartition("put `")[2].partition("`")[0] + "\n")
