// Lanes on one time axis, with a cursor that follows the pointer or the arrow keys.

import { html, svg } from "./dom.js";
import { LANES } from "./lanes.js";

const GUTTER = 44; // px, for the marks on the left
const HEADING = 30;
const AXIS = 20;
const MARK_GAP = 13;
const KEY_MOVES = { ArrowLeft: -1, ArrowRight: 1, PageDown: -4, PageUp: 4, Home: -1e3, End: 1e3 };

export class Chart {
  element = html("div", {
    class: "chart",
    tabindex: 0,
    role: "slider",
    "aria-label": "The last and next 24 hours",
    "aria-valuemin": 0,
  });
  #room;
  #format;
  #cursor = null; // a row, or null for the present
  #showCursor = () => {};

  constructor() {
    const on = (type, listener) => this.element.addEventListener(type, listener);
    on("pointerdown", (event) => this.#point(event));
    on("pointermove", (event) => this.#point(event));
    on("pointerleave", (event) => event.pointerType === "mouse" && this.#move(null));
    on("blur", () => this.#move(null));
    on("keydown", (event) => this.#press(event));
    new ResizeObserver(() => requestAnimationFrame(() => this.#draw())).observe(this.element);
  }

  show(room, format) {
    this.#room = room;
    this.#format = format;
    this.#draw();
  }

  get #rows() {
    return this.#room.series.import_price.length;
  }

  #point({ clientX }) {
    const { left, width } = this.element.getBoundingClientRect();
    this.#move(Math.round(((clientX - left - GUTTER) / (width - GUTTER)) * this.#rows));
  }

  #press(event) {
    if (event.key === "Escape") this.#move(null);
    if (!(event.key in KEY_MOVES)) return;
    event.preventDefault();
    this.#move((this.#cursor ?? this.#room.present) + KEY_MOVES[event.key]);
  }

  #move(row) {
    this.#cursor = row === null ? null : Math.min(Math.max(row, 0), this.#rows - 1);
    this.#showCursor();
  }

  #draw() {
    const width = this.element.clientWidth;
    if (!this.#room || width <= GUTTER) return;
    const [room, format] = [this.#room, this.#format];
    const x = (row) => +(GUTTER + (row / this.#rows) * (width - GUTTER)).toFixed(1);
    let bottom = 0;
    const lanes = LANES.filter((lane) => lane.shown(room)).map((lane) => {
      const top = bottom;
      bottom += HEADING + lane.height;
      return drawLane(lane, room, format, { x, top, width });
    });
    const upright = (style, row) =>
      lanes.map(({ from, to }) => svg("path", { class: style, d: `M${x(row)},${from}V${to}` }));
    const ticks = timeTicks(room, format, width);
    const cursor = svg("g");
    const moment = svg("text", { class: "moment", x: x(this.#rows / 2), y: HEADING - 8 });
    this.element.replaceChildren(
      svg(
        "svg",
        { width, height: bottom + AXIS, "aria-hidden": true },
        ticks.flatMap(({ row }) => upright("grid", row)),
        lanes.map(({ group }) => group),
        ticks.map(({ row, label }) =>
          svg("text", { class: "tick", x: x(row), y: bottom + 15 }, label),
        ),
        upright("now", room.now),
        cursor,
        moment,
      ),
    );
    this.#showCursor = () => {
      const row = this.#cursor ?? room.present;
      const time = row === room.present ? "Now" : format.dayAndTime(room.start + row * room.step);
      moment.textContent = time;
      cursor.replaceChildren(...(row === room.present ? [] : upright("cursor", row)));
      const spoken = [time, ...lanes.map((lane) => lane.readAt(row))];
      this.element.setAttribute("aria-valuemax", this.#rows - 1);
      this.element.setAttribute("aria-valuenow", row);
      this.element.setAttribute("aria-valuetext", spoken.join(", "));
    };
    this.#showCursor();
  }
}

function drawLane(lane, room, format, { x, top, width }) {
  const [from, to] = [top + HEADING, top + HEADING + lane.height];
  const range = lane.range(room);
  const y = (value) => {
    const share = Math.min(Math.max((value - range[0]) / (range[1] - range[0]), 0), 1);
    return +(to - share * lane.height).toFixed(1);
  };
  const marks = lane
    .marks(room, range)
    .filter((value, index, all) => all.slice(index + 1).every((o) => y(value) - y(o) >= MARK_GAP))
    .map((value) => {
      const middle = Math.min(Math.max(y(value), from + 4), to - 4);
      return svg("text", { class: "mark", x: GUTTER - 6, y: middle + 4 }, lane.mark(value, format));
    });
  const reading = svg("text", { class: "reading", x: width, y: from - 8 });
  const group = svg(
    "g",
    {},
    svg("text", { class: "title", x: GUTTER, y: from - 8 }, lane.title(room)),
    reading,
    marks,
    svg("path", { class: "grid", d: `M${GUTTER},${to}H${width}` }),
    lane.draw(room, { x, y }),
  );
  const readAt = (row) => {
    const text = lane.read(room, row, format);
    reading.textContent = text ?? "–";
    return `${lane.title(room)}: ${text ?? "unknown"}`;
  };
  return { group, from, to, readAt };
}

/** Midnights carry the day's name, and whole local hours between them the time. */
function timeTicks(room, format, width) {
  const hours = width < 440 ? ["00:00", "12:00"] : ["00:00", "06:00", "12:00", "18:00"];
  return [...room.series.import_price.keys()].slice(0, -8).flatMap((row) => {
    const seconds = room.start + row * room.step;
    const index = hours.indexOf(format.plainTime(seconds));
    return index < 0 ? [] : [{ row, label: (index ? format.hour : format.day)(seconds) }];
  });
}
