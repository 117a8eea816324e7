// Numbers and times as the user's profile asks for them.

const HOUR_CYCLES = { 12: "h12", 24: "h23" };
const NUMBER_LOCALES = { comma_decimal: "en-US", decimal_comma: "de", space_comma: "fr" };

export function formats({ locale, config }) {
  const timeZone = locale.time_zone === "server" ? config.time_zone : undefined;
  const clock = (options, language = locale.language) => {
    const hourCycle = HOUR_CYCLES[locale.time_format];
    const format = new Intl.DateTimeFormat(language, { timeZone, hourCycle, ...options });
    return (seconds) => format.format(seconds * 1000);
  };
  const number = (options) =>
    new Intl.NumberFormat(NUMBER_LOCALES[locale.number_format] ?? locale.language, options).format;
  const short = number({ maximumFractionDigits: 1 });
  const tenths = number({ minimumFractionDigits: 1, maximumFractionDigits: 1 });
  const money = number({ style: "currency", currency: config.currency });
  const degrees = config.unit_system.temperature;
  return {
    short,
    money,
    temperature: (value) => `${tenths(value)} ${degrees}`,
    band: (low, high) => `${short(low)}–${short(high)} ${degrees}`,
    price: (value) => `${money(value)}/kWh`,
    power: (watts) => `${tenths(watts / 1000)} kW`,
    time: clock({ timeStyle: "short" }),
    dayAndTime: clock({ weekday: "short", hour: "numeric", minute: "2-digit" }),
    day: clock({ weekday: "short" }),
    hour: clock({ hour: "numeric" }),
    plainTime: clock({ timeStyle: "short", hourCycle: "h23" }, "en-GB"),
  };
}
