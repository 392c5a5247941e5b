"""Reads a timeline with Perfetto's own protos, and holds it to Perfetto's rules."""

from collections import defaultdict
from dataclasses import dataclass, field

from perfetto.protos.perfetto.trace.perfetto_trace_pb2 import Trace, TracePacket, TrackEvent


@dataclass
class Slice:
    name: str
    begin: int
    end: int | None = None
    details: dict = field(default_factory=dict)
    children: list = field(default_factory=list)

    @property
    def duration(self):
        return self.end - self.begin

    @property
    def own_time(self):
        return self.duration - sum(child.duration for child in self.children)


def walk(slices):
    for outer in slices:
        yield outer
        yield from walk(outer.children)


def named(slices, name):
    return [found for found in walk(slices) if found.name == name]


def read_timeline(file, *, whole=True):
    """Gives the outermost slices by "device/track", in the order of time. Unless the file is
    `whole`, a slice may have no end."""
    data = file.read_bytes()
    trace = Trace.FromString(data)
    trace.DiscardUnknownFields()
    assert trace.ByteSize() == len(data), "a field is unknown to Perfetto, or is there twice"

    first, *packets = trace.packet
    assert first.first_packet_on_sequence
    assert first.sequence_flags & TracePacket.SEQ_INCREMENTAL_STATE_CLEARED
    assert first.trusted_packet_sequence_id > 1
    reader = _Reader()
    for packet in packets:
        assert packet.trusted_packet_sequence_id == first.trusted_packet_sequence_id
        if packet.HasField("track_descriptor"):
            reader.add_track(packet.track_descriptor)
        else:
            assert packet.sequence_flags == TracePacket.SEQ_NEEDS_INCREMENTAL_STATE
            assert packet.HasField("timestamp")
            reader.intern(packet.interned_data)
            reader.add_event(packet.timestamp, packet.track_event)
    assert not whole or not any(reader.open.values()), "a slice never ends"
    return {path: sorted(slices, key=lambda s: s.begin) for path, slices in reader.slices.items()}


class _Reader:
    def __init__(self):
        self.slices = defaultdict(list)
        self.open = defaultdict(list)
        self._paths = {}
        self._latest = defaultdict(int)
        self._names = {"event_names": {}, "debug_annotation_names": {}}

    def add_track(self, track):
        assert track.uuid not in (0, *self._paths)
        parent = self._paths[track.parent_uuid] + "/" if track.HasField("parent_uuid") else ""
        self._paths[track.uuid] = parent + track.name

    def intern(self, data):
        for table, names in self._names.items():
            for entry in getattr(data, table):
                assert entry.iid != 0
                assert entry.iid not in names
                names[entry.iid] = entry.name

    def add_event(self, time, event):
        # Perfetto sorts by time, so only a track that is in order nests there as it does here.
        assert time >= self._latest[event.track_uuid], "a track goes back in time"
        self._latest[event.track_uuid] = time
        stack = self.open[event.track_uuid]
        if event.type == TrackEvent.TYPE_SLICE_BEGIN:
            found = Slice(self._names["event_names"][event.name_iid], time)
            siblings = stack[-1].children if stack else self.slices[self._paths[event.track_uuid]]
            siblings.append(found)
            stack.append(found)
        else:
            assert event.type == TrackEvent.TYPE_SLICE_END
            assert stack, "an end with no beginning"
            found = stack.pop()
            found.end = time
        for detail in event.debug_annotations:
            name = self._names["debug_annotation_names"][detail.name_iid]
            found.details[name] = getattr(detail, detail.WhichOneof("value"))
