import numpy as np
import pytest
from numpy import nan
from numpy.testing import assert_array_equal

from smart_climate_engine.arrays import fill, hold_last
from smart_climate_engine.errors import InputError
from smart_climate_engine.table import Table

TABLE = Table(100, 10, {"a": np.array([1.0, 2, 3])})


def test_a_table_knows_its_times_and_a_column_that_it_lacks_is_missing():
    assert (TABLE.times.tolist(), TABLE.end) == ([100, 110, 120], 130)
    assert_array_equal(TABLE["b"], [nan] * 3)
    assert len(Table(0, 10)) == 0


@pytest.mark.parametrize(
    ("time", "start", "values"),
    [
        (119, 110, [2, 3, nan]),
        (85, 80, [nan, nan, 1]),
        (500, 500, [nan] * 3),
        (0, 0, [nan] * 3),
    ],
)
def test_a_window_begins_with_the_row_that_holds_its_time(time, start, values):
    window = TABLE.window(time, 3)
    assert window.start == start
    assert_array_equal(window["a"], values)


@pytest.mark.parametrize(("rows", "values"), [(2, [2, 3]), (9, [1, 2, 3]), (0, [])])
def test_a_tail_ends_where_the_table_does(rows, values):
    assert (TABLE.tail(rows)["a"].tolist(), TABLE.tail(rows).end) == (values, TABLE.end)


def test_new_columns_leave_the_original_alone():
    changed = TABLE.with_columns({"a": np.zeros(3), "b": np.ones(3)})
    assert (changed["a"].sum(), changed["b"].sum(), TABLE["a"].sum()) == (0, 3, 6)


@pytest.mark.parametrize(
    ("step", "columns"),
    [(0, {}), (10, {"a": np.zeros(2), "b": np.zeros(3)}), (10, {"a": np.zeros((2, 2))})],
)
def test_a_malformed_table_is_refused(step, columns):
    with pytest.raises(InputError, match="positive step and columns of one length"):
        Table(0, step, columns)


def test_gaps_are_filled():
    values = np.array([nan, 1, nan, nan, 0, nan])
    assert_array_equal(hold_last(values), [nan, 1, 1, 1, 0, 0])
    assert_array_equal(fill(values, 7), [7, 1, 7, 7, 0, 7])
    assert len(hold_last(np.array([]))) == 0
