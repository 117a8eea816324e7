"""Bundles and site exports: what is written comes back, and all else is refused."""

import io
import json
import tracemalloc
import zipfile
from dataclasses import replace

import numpy as np
import pytest

from smart_climate_engine.archive import MAX_JSON_BYTES, MB
from smart_climate_engine.bundle import Bundle, read_bundle, write_bundle
from smart_climate_engine.errors import InputError
from smart_climate_engine.room.spec import HeatSource, Place, RoomSpec
from smart_climate_engine.sensors.history import history_of
from smart_climate_engine.site import SITE, RoomHistory, Site, read_site, write_site
from smart_climate_engine.table import Table

PLACE = Place(time_zone="Europe/Oslo", latitude=60.0, longitude=11.0, country="NO")
SPEC = RoomSpec(name="Stue <b>", place=PLACE, sources=(HeatSource(id="climate.stue"),))
LOG = Table(1_800_000_000, 900, {"temperature": np.array([20.5, np.nan, 21]), "co2": np.ones(3)})
HOME = Site(place=PLACE, rooms={"a": RoomHistory(spec=SPEC, log=LOG)})
DATA = write_site(HOME)


def repacked(changes, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile(io.BytesIO(DATA)) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, content in (members | changes).items():
            if callable(content):
                content = content(members[name])
            if content is not None:
                archive.writestr(name, content)
    return buffer.getvalue()


def edited(old, new, member="content.json"):
    def change(text):
        assert old.encode() in text
        return text.replace(old.encode(), new.encode(), 1)

    return repacked({member: change})


def test_what_is_written_comes_back():
    site = read_site(DATA)
    assert site.rooms["a"].spec == SPEC
    np.testing.assert_array_equal(site.rooms["a"].log["temperature"], [20.5, np.nan, 21])
    assert write_site(site) == DATA
    assert read_site(repacked({}, zipfile.ZIP_STORED)).place == PLACE


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "not a Smart Climate Opt site export"),
        (b"\x80\x04\x95 a pickle", "not a Smart Climate Opt"),
        (repacked({"format.json": None}), "not a Smart Climate Opt"),
        (repacked({}, zipfile.ZIP_BZIP2), "not a Smart Climate Opt"),
        (repacked({str(i): "" for i in range(200)}), "not a Smart Climate Opt"),
        (edited("smart-climate-opt", "other", "format.json"), "not a Smart Climate Opt"),
        (write_bundle(Bundle()), "holds a 'bundle', not a site export"),
        (edited(": 1", ": 2", "format.json"), "version 2.*Update"),
        (edited(": 1", ": 0", "format.json"), "damaged"),
        (edited(": 1", ': "1"', "format.json"), "damaged"),
        (DATA[:-30], "damaged"),
        (repacked({"arrays.bin": None}), "damaged"),
        (repacked({"arrays.bin": lambda data: data + b"x"}), "no array claims"),
        (repacked({"arrays.bin": np.full(6, np.inf).tobytes()}), "infinite"),
        (repacked({"content.json": "[" * 200_000}), "damaged"),
        (repacked({"content.json": " " * (MAX_JSON_BYTES + 1)}), "limit of 8 MB"),
        (edited("[3]", "[1000000, 1000000]"), "longer than its data"),
        (edited("[3]", "[0, 1000000000000]"), "unknown type or shape"),
        (edited("[3]", "[-1]"), "unknown type or shape"),
        (edited("<f8", "|O"), "unknown type or shape"),
        (edited("[3]", "[3, 1]"), "one length"),
        (edited('"latitude": 60.0', '"latitude": NaN'), "latitude"),
        (edited('"latitude": 60', '"latitude": 600'), "latitude"),
        (edited("Europe/Oslo", "../../etc"), "not a time zone"),
        (edited('"step": 900', '"step": 60'), "quarter hours"),
        (edited("1800000000", "1e20"), "out of range"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_its_cause(data, message):
    with pytest.raises(InputError, match=message):
        read_site(data)


def test_the_homes_tables_are_checked_like_the_logs():
    sensors = history_of({"a": LOG}, time_zone="Nowhere", room_names={})
    with pytest.raises(InputError, match="not a time zone"):
        replace(HOME, sensors=sensors)
    with pytest.raises(InputError, match="out of range"):
        replace(HOME, sensors=replace(sensors, time_zone="UTC"), energy=replace(LOG, start=-900))


def test_a_zip_bomb_is_refused_without_unpacking_it():
    bomb = repacked({"arrays.bin": bytes(20 * MB)})
    tracemalloc.start()
    with pytest.raises(InputError, match="limit of 2 MB"):
        replace(SITE, max_unpacked_bytes=2 * MB).read(bomb)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < MB


def test_what_could_not_be_read_is_not_written():
    for limit in ("max_bytes", "max_unpacked_bytes"):
        with pytest.raises(InputError, match="limit"):
            replace(SITE, **{limit: 10}).write(HOME)
    with pytest.raises(InputError, match="limit of 64 MB"):
        read_bundle(bytes(64 * MB + 1))
    with pytest.raises(InputError, match="at most 100 rooms"):
        replace(HOME, rooms=dict.fromkeys(map(str, range(101)), HOME.rooms["a"]))


def test_a_changed_byte_never_changes_what_is_read():
    random, refused = np.random.default_rng(0), 0
    for place in range(len(DATA)):
        data = bytearray(DATA)
        data[place] ^= int(random.integers(1, 256))
        try:
            assert write_site(read_site(bytes(data))) == DATA
        except InputError:
            refused += 1
    assert refused > len(DATA) / 2


def test_any_value_in_any_place_is_read_or_refused():
    with zipfile.ZipFile(io.BytesIO(DATA)) as archive:
        document = json.loads(archive.read("content.json"))

    def variants(node):
        yield from (None, "x", [], {})
        if isinstance(node, dict):
            yield from (node | {key: each} for key in node for each in variants(node[key]))

    refused = 0
    for variant in variants(document):
        try:
            read_site(repacked({"content.json": json.dumps(variant)}))
        except InputError:
            refused += 1
    assert refused > 100
