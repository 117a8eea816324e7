// The chart's lanes: what each draws, and what it reads at one row.
// A row is a quarter hour. Temperatures are those at its end; null is a gap.

import { svg } from "./dom.js";

const known = (values) => values.filter((value) => value !== null);
const masked = (values, keep) => values.map((value, row) => (keep(row, value) ? value : null));

/** The unbroken stretches of a series, each as a list of rows. */
function stretches(values) {
  const found = [];
  values.forEach((value, row) => {
    if (value === null) return;
    if (row === 0 || values[row - 1] === null) found.push([]);
    found.at(-1).push(row);
  });
  return found;
}

const steps = (rows, values, { x, y }) =>
  rows.flatMap((row) => [`${x(row)},${y(values[row])}`, `${x(row + 1)},${y(values[row])}`]);

function area(style, top, scale, bottom = top.map(() => 0)) {
  const outline = (rows) => [...steps(rows, top, scale), ...steps(rows, bottom, scale).reverse()];
  const shapes = stretches(top).map((rows) => `M${outline(rows).join("L")}Z`);
  return svg("path", { class: `area ${style}`, d: shapes.join("") });
}

function line(style, values, points) {
  const shapes = stretches(values).map((rows) => `M${points(rows).join("L")}`);
  return svg("path", { class: `line ${style}`, d: shapes.join("") });
}

const stepped = (style, values, scale) => [
  area(style, values, scale),
  line(style, values, (rows) => steps(rows, values, scale)),
];

const temperature = {
  title: () => "Temperature",
  height: 124,
  shown: () => true,
  range({ series, temperature: now, temperature_min, temperature_max }) {
    const values = known([...series.temperature, now, temperature_min, temperature_max]);
    return [Math.floor(Math.min(...values) - 0.3), Math.ceil(Math.max(...values) + 0.3)];
  },
  marks: ({ temperature_min, temperature_max }, range) => [
    range[0],
    temperature_min,
    temperature_max,
  ],
  mark: (value, format) => `${format.short(value)}°`,
  draw({ series, present, now, temperature: reading }, scale) {
    const values = series.temperature;
    const whileOccupied = masked(series.temperature_max, (row) => series.occupancy[row] >= 0.5);
    const here = reading === null ? [] : [`${scale.x(now)},${scale.y(reading)}`];
    const points = (rows) => [
      ...(rows[0] === present ? here : []),
      ...rows.map((row) => `${scale.x(row + 1)},${scale.y(values[row])}`),
      ...(rows.at(-1) === present - 1 ? here : []),
    ];
    return [
      area("band", series.temperature_max, scale, series.temperature_min),
      area("band occupied", whileOccupied, scale, series.temperature_min),
      line(
        "measured",
        masked(values, (row) => row < present),
        points,
      ),
      line(
        "planned",
        masked(values, (row) => row >= present),
        points,
      ),
      reading !== null && svg("circle", { cx: scale.x(now), cy: scale.y(reading), r: 4 }),
    ];
  },
  read(room, row, format) {
    const value = row === room.present ? room.temperature : room.series.temperature[row - 1];
    return (value ?? null) === null ? null : format.temperature(value);
  },
};

const heating = {
  title: ({ series }) => (series.load.some((load) => load < 0) ? "Heating and cooling" : "Heating"),
  height: 36,
  shown: ({ has_thermostat }) => has_thermostat,
  range: ({ series }) => [0, Math.max(0.1, ...series.load.map(Math.abs))],
  marks: () => [],
  draw({ series, present }, scale) {
    const part = (sign, planned) => {
      const loads = series.load.map((load) => load * sign);
      return masked(loads, (row, load) => load > 0 && row >= present === planned);
    };
    return [
      area("heat", part(1, false), scale),
      area("heat ahead", part(1, true), scale),
      area("cool", part(-1, false), scale),
      area("cool ahead", part(-1, true), scale),
    ];
  },
  read({ series }, row) {
    const load = series.load[row];
    return load === null ? null : ["Cooling", "Idle", "Heating"][Math.sign(load) + 1];
  },
};

const price = {
  title: () => "Price",
  height: 44,
  shown: ({ series }) => known(series.import_price).length > 0,
  range: ({ series }) => [
    Math.min(0, ...series.import_price),
    Math.max(1e-3, ...series.import_price),
  ],
  marks: (room, range) => [range[1]],
  mark: (value, format) => format.money(value),
  draw: ({ series }, scale) => [
    ...stepped(
      "price",
      masked(series.import_price, (row) => !series.price_estimated[row]),
      scale,
    ),
    ...stepped(
      "price ahead",
      masked(series.import_price, (row) => series.price_estimated[row]),
      scale,
    ),
  ],
  read: ({ series }, row, format) =>
    series.import_price[row] === null
      ? null
      : `${series.price_estimated[row] ? "about " : ""}${format.price(series.import_price[row])}`,
};

const solar = {
  title: () => "Solar power",
  height: 36,
  shown: ({ series }) => series.pv_power.some((watts) => watts > 0),
  range: ({ series }) => [0, Math.max(...series.pv_power)],
  marks: (room, range) => [range[1]],
  mark: (value, format) => format.power(value),
  draw: ({ series, present }, scale) => [
    area(
      "solar",
      masked(series.pv_power, (row) => row < present),
      scale,
    ),
    area(
      "solar ahead",
      masked(series.pv_power, (row) => row >= present),
      scale,
    ),
  ],
  read: ({ series }, row, format) =>
    series.pv_power[row] === null ? null : format.power(series.pv_power[row]),
};

export const LANES = [temperature, heating, price, solar];
