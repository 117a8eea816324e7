"""A table saved in any ordinary way gives the clean file's result, or a message with the cause."""

import random
import re
from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from smart_climate_engine.errors import InputError
from smart_climate_engine.table import Table
from smart_climate_trainer.tables.hourly import as_csv
from smart_climate_trainer.tables.sheet import MAX_TABLE_BYTES, read_sheet

HEADER = "time,küche_temperature,co2,window\n"
ROWS = [
    "2026-03-12T22:00:00,-2.5,950,off\n",
    "2026-03-12T23:00:00,20.125,1050,on\n",
    "2026-03-13T00:00:00,,1200,off\n",
    "2026-03-13T02:00:00,21.0,800,off\n",
]
CLEAN = HEADER + "".join(ROWS)
START = datetime(2026, 3, 12, 22, tzinfo=UTC).timestamp()
COLUMNS = {
    "co2": [950, 1050, 1200, None, 800],
    "küche_temperature": [-2.5, 20.125, None, None, 21],
    "window": [0, 1, 0, None, 0],
}
SEMICOLONS = CLEAN.replace(",", ";").replace(".", ",")


def with_times(spell, text=CLEAN):
    def again(found):
        moment = datetime.fromisoformat(found[0]).replace(tzinfo=UTC)
        return moment.strftime(spell) if isinstance(spell, str) else str(spell(moment))

    return re.sub(r"2026-[\dT:-]+", again, text)


SAME = {
    "clean": CLEAN,
    "semicolons and decimal commas": SEMICOLONS,
    "tabs": CLEAN.replace(",", "\t"),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "byte order mark": CLEAN.encode("utf-8-sig"),
    "utf-16": CLEAN.encode("utf-16"),
    "windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "old mac": CLEAN.replace("\n", "\r"),
    "separate accents": CLEAN.replace("ü", "u\u0308"),
    "title": 'sep=,\nMy "home\nDate,2026-03-14,by,me,at home\n\n' + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n  \n,,,\n"),
    "letter case": CLEAN.upper().replace("_", " "),
    "spaces": CLEAN.replace(",", " , "),
    "trailing separator": CLEAN.replace("\n", ",\n"),
    "unavailable": CLEAN.replace(",,", ",unavailable,"),
    "spreadsheet error": CLEAN.replace(",,", ",#N/A,"),
    "largest float": CLEAN.replace(",,", ",3.4e38,"),
    "newest first": HEADER + "".join(ROWS[::-1]),
    "pasted twice": CLEAN + CLEAN,
    "totals": CLEAN + "Total,38.6,4000,\n",
    "remarks": CLEAN.replace("window", "window,note").replace(",on", ',on,"aired\nwell"'),
    "thousands": CLEAN.replace("1050", '"1,050"').replace("1200", "1\u00a0200"),
    "thousands points": SEMICOLONS.replace("1050", "1.050"),
    "minus sign": CLEAN.replace("-2.5", "−2.5"),
    "accounting": CLEAN.replace("-2.5", "(2.5)"),
    "exponent": CLEAN.replace("1050", "1.05E+03"),
    "units in cells": CLEAN.replace("950", "950 ppm").replace("21.0", "21.0°C"),
    "day first": with_times("%d/%m/%Y %H:%M"),
    "month first": with_times("%m/%d/%y %I:%M:%S %p"),
    "dots": with_times("%d.%m.%Y, %H:%M", SEMICOLONS),
    "month names": with_times("%a %d %b %Y %H:%M UTC"),
    "words": with_times('"%B %dth, %Y at %H:%M"'),
    "year first": with_times("%Y/%m/%d %H:%M"),
    "date and time apart": with_times("%d.%m.%Y,%H:%M").replace("time", "Date,Time"),
    "date beside a whole time": with_times("%Y-%m-%d,%Y-%m-%d %H:%M").replace("time", "date,time"),
    "end of the day": CLEAN.replace("13T00:00", "12T24:00"),
    "offset": with_times(lambda moment: moment.astimezone(ZoneInfo("Asia/Kolkata"))),
    "spelt offset": with_times(lambda m: f"{m - timedelta(hours=5):%d %b %Y %H:%M} -0500"),
    "epoch": with_times(lambda moment: int(moment.timestamp())),
    "epoch milliseconds": with_times(lambda moment: int(moment.timestamp() * 1000)),
    "epoch nanoseconds": with_times(lambda moment: int(moment.timestamp()) * 10**9),
    "run together": with_times("%Y%m%d%H"),
    "run together with seconds": with_times("%Y%m%d%H%M%S"),
    "short year first": with_times("%y-%m-%d %H:%M"),
    "short year last": with_times("%d-%m-%y %H:%M"),
    "periods": with_times(lambda m: f"{m:%Y-%m-%d %H:%M}-{m + timedelta(hours=1):%H:%M}"),
    "western offset": with_times(lambda m: f"{m - timedelta(hours=5):%Y-%m-%d %H:%M}-05:00"),
    "dotted clock": with_times("%d.%m.%Y %H.%M.%S"),
    "hours alone": with_times("%m/%d/%Y %I %p"),
    "German": with_times("%d.%m.%Y,%H:%M Uhr").replace("time", "Datum,Uhrzeit"),
    "start and end": with_times("%Y-%m-%d,%H:59,%H:%M").replace("time", "Date,End time,Start time"),
    "another name": CLEAN.replace("time", "Interval start"),
    "footer": CLEAN + "(4 rows)\nExported 2026-03-20\n",
    "broken off": CLEAN + "2026-03-13T03:00:00,21.0,8",
    "no last line end": CLEAN.strip(),
    "currency": CLEAN.replace("950", "€950").replace("-2.5", "-$2.5"),
    "spreadsheet days": with_times(lambda moment: f"{moment.timestamp() / 86400 + 25569:.8f}"),
}
FAHRENHEIT = "time,hall_temperature{}\n2026-03-12T22:00,68{}\n"
REFUSED = {
    "": "no header with a column named 'time'",
    HEADER: "no row with a time",
    "PK\x03\x04": "save a spreadsheet as CSV",
    with_times("%d/%m/%Y %H:%M", HEADER + ROWS[0]): "line 2: day and month are ambiguous",
    CLEAN + "13/03/2026 03:00,1\n03/14/2026 04:00,1\n": "not a time like the others",
    CLEAN + "2026-02-30T01:00,1\n": "line 6: '2026-02-30.*not a time",
    CLEAN + "2026-03-13 25:00,1\n": "line 6.*not a time",
    CLEAN + "0026-03-13T03:00,1\n": "line 6.*not a time",
    CLEAN + "2062-03-13T03:00,1\n": "lines 2 and 6 are over the limit of 20 years",
    CLEAN.replace(ROWS[1][:19], ""): "line 3 has values but no time",
    CLEAN.replace(".", ","): "line 2 has more cells than the header",
    CLEAN.replace("950", '"950'): "line 2 has a quotation mark",
    CLEAN.replace("950", "about 950"): "line 2, column 'co2': 'about 950' is not a number",
    CLEAN.replace("950", "9.5.0"): "'9.5.0' is not a number",
    CLEAN + ROWS[0].replace("950", "951"): "lines 2 and 6 give 'co2' two values",
    CLEAN + "time,co2,küche_temperature\n": "line 6 is a header with other columns",
    "time,outdoor_temp_f\n2026-03-12T22:00,30\n": "ends in F",
    "time,a\n18:00,1\n": "line 2: '18:00' is not a time",
    CLEAN.replace("window", "CO2"): "two columns are named",
    "time;use\n2026-03-12T22:00;1.234\n": "'1.234' is ambiguous",
    "time;use;b\n2026-03-12T22:00;1.234;2,5\n": "'1.234' is ambiguous",
    FAHRENHEIT.format("", ""): "looks like °F; give --temperature-unit",
    FAHRENHEIT.format(" (°C)", " °F"): "not in °C like the rest",
    "time,hall (°F),outdoor_temperature\n2026-03-12T22:00,68,30\n": "unit of 'outdoor_temp",
    "time," + ",".join(f"c{i}" for i in range(1001)): "limit of 1,000 columns",
    HEADER + "\n" * 2_000_000: "2,000,000 lines",
    "time," + "a" * 301: "300 characters",
    "time," + ",".join(f"c{i}" for i in range(900)) + "\n1" * 30_000: "20,000,000 cells",
}


@pytest.mark.parametrize("content", SAME.values(), ids=SAME)
def test_another_spelling_gives_the_same_table(hours_of, content):
    assert hours_of(content) == (START, COLUMNS)


@pytest.mark.parametrize(("content", "message"), REFUSED.items(), ids=REFUSED.values())
def test_a_refusal_names_the_cause(hours_of, content, message):
    with pytest.raises(InputError, match=f"table.csv.*{message}"):
        hours_of(content)


@pytest.mark.parametrize(
    ("content", "option"),
    [
        (FAHRENHEIT.format(" (°F)", "").encode("cp1252"), None),
        (FAHRENHEIT.format(" [degF]", ""), "C"),
        (FAHRENHEIT.format("\n,°F", ""), None),
        (FAHRENHEIT.format("", " ℉"), None),
        (FAHRENHEIT.format(" (Â°F)", ""), None),
        (FAHRENHEIT.format("", ""), "F"),
    ],
)
def test_fahrenheit_is_converted_wherever_it_is_stated(hours_of, content, option):
    assert hours_of(content, temperature_unit=option) == (START, {"hall_temperature": [20]})


@pytest.mark.parametrize("minutes", [60, 15])
@pytest.mark.parametrize("order", [1, -1])
@pytest.mark.parametrize("day", ["2026-03-28", "2026-10-24"])
def test_local_times_pass_through_a_clock_change(hours_of, day, order, minutes):
    start, zone = datetime.fromisoformat(f"{day}T22:00Z"), ZoneInfo("Europe/Berlin")
    moments = [start + timedelta(minutes=m) for m in range(0, 12 * 60, minutes)]
    rows = [f"{m.astimezone(zone):%Y-%m-%d %H:%M},{(m - start).seconds // 3600}\n" for m in moments]
    found = hours_of("time,hour\n" + "".join(rows[::order]), zone.key)
    assert found == (start.timestamp(), {"hour": list(range(12))})


def test_uneven_rows_pass_through_the_repeated_hour(sheet_of):
    rows = [f"2026-10-25 {time},1\n" for time in ("01:50", "02:40", "02:10", "03:05")]
    sheet = sheet_of("time,a\n" + "".join(rows), "Europe/Berlin")
    assert (np.diff(sheet.times) / 60).tolist() == [50, 30, 55]


def test_a_time_that_does_not_exist_is_left_out_and_reported(hours_of, caplog):
    text = "time,a\n" + "".join(f"2026-03-29 0{hour}:00,{hour}\n" for hour in (1, 2, 3))
    assert hours_of(text, "Europe/Berlin")[1] == {"a": [1, 3]}
    assert "line 3" in caplog.text


@pytest.mark.parametrize("name", ["outdoor_temperature_fahrenheit", "Outdoor (°F) temperature"])
def test_fahrenheit_is_seen_inside_a_name(hours_of, name):
    assert [*hours_of(f"time,{name}\n2026-03-12T22:00,32\n")[1].values()] == [[0]]


@pytest.mark.parametrize("year", [2000, 2025, 2027, 2062])
def test_a_row_in_a_stray_year_is_left_out_and_reported(hours_of, caplog, year):
    text = "time,a\n" + "".join(f"2026-03-12T{hour:02}:00,{hour}\n" for hour in range(12))
    assert hours_of(f"{text}{year}-03-12T12:00,12\n") == hours_of(text)
    assert "line 14" in caplog.text


def test_last_rows_without_a_time_are_reported(hours_of, caplog):
    assert hours_of(CLEAN + ",21,800,off\n") == (START, COLUMNS)
    assert "from line 6 on" in caplog.text


def test_a_header_that_says_utc_overrules_the_zone(hours_of):
    assert hours_of(CLEAN.replace("time", "Time (UTC)"), "Asia/Tokyo") == (START, COLUMNS)


def test_short_rows_are_averaged_over_local_hours_and_gaps_stay(hours_of):
    rows = [
        f"2026-03-12T{m // 60:02}:{m % 60:02},{m}\n"
        for m in [*range(0, 60, 10), *range(120, 150, 10)]
    ]
    start, columns = hours_of("time,a\n" + "".join(rows), "Asia/Kolkata")
    assert (start % 3600, columns) == (1800, {"a": [25, None, 130]})


def test_rows_a_little_off_the_hour_do_not_fill_their_neighbours(hours_of):
    text = "time,a\n2026-03-12T21:59:59,1\n2026-03-12T23:00:02,\n2026-03-12T23:59:58,3\n"
    assert hours_of(text) == (START, {"a": [1, None, 3]})


def test_a_file_may_change_its_interval(hours_of):
    minutes = [*range(0, 360, 60), *range(360, 480, 5)]
    rows = [f"2026-03-12T{m // 60:02}:{m % 60:02},{m // 60}\n" for m in minutes]
    assert hours_of("time,a\n" + "".join(rows))[1] == {"a": list(range(8))}


def test_in_a_table_of_changes_a_blank_is_no_news(hours_of):
    rows = ["22:00,10,", "22:07,,1", "22:30,20,", "23:13,,unavailable", "23:59,,"]
    text = "time,a,b\n" + "".join(f"2026-03-12T{row}\n" for row in rows)
    assert hours_of(text)[1] == {"a": [15, 20], "b": [1, 1]}


def test_a_large_file_is_refused_unread(tmp_path):
    with (tmp_path / "large.csv").open("wb") as file:
        file.truncate(MAX_TABLE_BYTES + 1)
    with pytest.raises(InputError, match="limit of 100 MB"):
        read_sheet(tmp_path / "large.csv", "UTC")


def test_a_damaged_file_is_read_or_refused(hours_of):
    dice, refused = random.Random(0), 0
    texts = [text for text in SAME.values() if isinstance(text, str)]
    for _ in range(250):
        letters = list(dice.choice(texts))
        for _ in range(3):
            letters[dice.randrange(len(letters))] = dice.choice(["", *'\n\r\0,;"-+.:/ 019e(²'])
        try:
            hours_of("".join(letters))
        except InputError:
            refused += 1
    assert 50 < refused < 250


def test_written_names_stay_text_and_can_be_read_back(hours_of):
    table = Table(int(START), 3600, {"=1+1": np.array([1.0, np.nan]), "a,b;@c": np.ones(2)})
    text = as_csv(table, "Europe/Berlin").decode()
    assert text.splitlines()[:2] == [
        "time,'=1+1,\"a,b;'@c\"",
        "2026-03-12T23:00:00+01:00,1.0000,1.0000",
    ]
    assert hours_of(text) == (START, {"1_1": [1, None], "a_b_c": [1, 1]})
