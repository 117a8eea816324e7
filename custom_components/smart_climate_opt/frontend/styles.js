// Every colour is the theme's, so light, dark and custom themes all work.

export const STYLES = `
:host {
  display: block;
  --heat: var(--state-climate-heat-color, #ff6f22);
  --cool: var(--state-climate-cool-color, #2196f3);
  --price: var(--purple-color, #926bc7);
}
[hidden] { display: none !important; }
ha-card { box-sizing: border-box; height: 100%; padding: 16px; }
button { border: 0; padding: 0; background: none; color: inherit; font: inherit; cursor: pointer; }
:focus-visible { outline: 2px solid var(--primary-color); outline-offset: 4px; border-radius: 4px; }

.header {
  display: grid; grid-template-columns: minmax(0, 1fr) auto; gap: 0 16px; align-items: baseline;
  width: 100%; text-align: start;
}
.header > :nth-child(even) { text-align: end; }
.name, .status { overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.name { font-size: 20px; font-weight: 500; }
.temperature { font-size: 26px; line-height: 1.2; }
.status, .comfort, .advice small { color: var(--secondary-text-color); font-size: 13px; }
.reason { margin: 12px 0 0; line-height: 1.4; }
.header[hidden] + .reason { margin: 0; }
.resume { min-height: 40px; color: var(--primary-color); font-weight: 500; }

.advice { display: grid; gap: 8px; margin: 12px 0 0; padding: 0; list-style: none; }
.advice:empty { display: none; }
.advice li {
  display: flex; gap: 12px; align-items: center; padding: 8px 12px; border-radius: 10px;
  background: color-mix(in srgb, var(--primary-color) 12%, transparent);
}
.advice ha-icon { color: var(--primary-color); }
.advice b { display: block; font-weight: 500; }

.chart { margin-top: 12px; touch-action: pan-y; user-select: none; direction: ltr; }
svg { display: block; max-width: 100%; overflow: visible; }
text { fill: var(--secondary-text-color); font-size: 12px; }
.reading, .moment { fill: var(--primary-text-color); font-weight: 500; }
.reading, .mark { text-anchor: end; }
.tick, .moment { text-anchor: middle; }
.tick, .mark { font-size: 11px; }
.grid { stroke: var(--divider-color); }
.now { stroke: var(--secondary-text-color); }
.cursor { stroke: var(--primary-text-color); stroke-dasharray: 2 2; }
circle { fill: var(--primary-color); stroke: var(--card-background-color); stroke-width: 2; }
.area { fill: currentColor; fill-opacity: 0.85; }
.area.ahead { fill-opacity: 0.55; }
.line { fill: none; stroke: currentColor; stroke-width: 2; stroke-linejoin: round; }
.measured, .planned { color: var(--primary-color); }
.line.planned { stroke-dasharray: 5 3; }
.area.band { color: var(--success-color); fill-opacity: 0.07; }
.area.band.occupied { fill-opacity: 0.16; }
.heat { color: var(--heat); }
.cool { color: var(--cool); }
.solar { color: var(--amber-color, #ffc107); }
.price { color: var(--price); }
.area.price { fill-opacity: 0.22; }
.area.price.ahead { fill-opacity: 0.1; }
.line.price { stroke-width: 1.5; }
.line.price.ahead { stroke-dasharray: 2 2; }
`;
