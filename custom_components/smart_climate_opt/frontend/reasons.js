// One sentence for each status. Times and prices come from the plan that the chart shows.

const STORED_ROWS = 24; // the six hours for which a room works ahead

const REASONS = {
  comfortable: ({ working }) =>
    `Nothing is needed now${working ? `; the next run is planned for ${working.time}` : ""}.`,
  heating: ({ low }) => `Heating to keep the room at ${low} or above.`,
  cooling: ({ high }) => `Cooling to keep the room at ${high} or below.`,
  preheating_for_arrival: ({ arrival }) =>
    `Warming up in time, as someone is expected ${arrival ?? "soon"}.`,
  precooling_for_arrival: ({ arrival }) =>
    `Cooling in time, as someone is expected ${arrival ?? "soon"}.`,
  storing_cheap_energy: ({ price, peak }) =>
    `Working ahead while power is cheap${peak ? `: ${price} now, ${peak.price} at ${peak.time}` : ""}.`,
  storing_solar_energy: () => "Working ahead on solar power that the home has to spare.",
  waiting_for_lower_price: ({ price, cheaper }) =>
    cheaper
      ? `Waiting until ${cheaper.time}, when power costs ${cheaper.price} instead of ${price}.`
      : "The room can coast until power is cheaper.",
  empty: ({ arrival }) =>
    `Nobody is here, so the room may drift${arrival ? `; someone is expected ${arrival}` : ""}.`,
  window_open: () => "A window is open, so heating and cooling are paused.",
  frost_protection: () => "Heating to keep the room from freezing.",
  minimum_run_time: () => "Running a little longer, as short cycles wear the equipment.",
  minimum_rest_time: () => "Resting a little longer, as short cycles wear the equipment.",
  manual_hold: () => "The thermostat is left as someone set it by hand.",
  watching: () => "Control is off: this is what it would do, and no command is sent.",
  device_offline: () => "The thermostat cannot be reached; control resumes when it is back.",
  no_temperature: () => "The room's temperature is unknown, so nothing can be planned.",
  off: () => "The room is switched off; only frost protection remains.",
};

export function reason(room, format) {
  const { import_price: price, load, occupancy } = room.series;
  const ahead = [...price.keys()].slice(room.present + 1);
  const moment = (row) =>
    row && { time: format.time(room.start + row * room.step), price: format.money(price[row]) };
  const dearest = ahead
    .slice(0, STORED_ROWS)
    .reduce((best, row) => (price[row] > price[best] ? row : best), room.present);
  const arrival = moment(ahead.find((row) => occupancy[row] >= 0.5));
  return REASONS[room.status]({
    low: format.temperature(room.temperature_min),
    high: format.temperature(room.temperature_max),
    price: format.money(price[room.present]),
    peak: dearest > room.present && moment(dearest),
    working: moment(ahead.find((row) => load[row])),
    cheaper: moment(ahead.find((row) => load[row] && price[row] < price[room.present])),
    arrival: arrival && `at ${arrival.time}`,
  });
}
