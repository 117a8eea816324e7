// The card of one room. It is configured with the room's own climate entity.

import { Chart } from "./chart.js";
import { html } from "./dom.js";
import { formats } from "./format.js";
import { reason } from "./reasons.js";
import { STYLES } from "./styles.js";

const DOMAIN = "smart_climate_opt";
// Pauses before each request after a change. The first gathers changes that come together; the
// second outlasts the decision that a change sets off, which may itself change no entity.
const PAUSES_MS = [50, 4000, 60_000];
const OPENINGS = {
  window_advice: {
    noun: "window",
    open: "mdi:window-open-variant",
    close: "mdi:window-closed-variant",
  },
  door_advice: { noun: "door", open: "mdi:door-open", close: "mdi:door-closed" },
  blind_advice: { noun: "blind", open: "mdi:blinds-open", close: "mdi:blinds" },
};
const MOVES = { open: "Open", close: "Close" };
const FIELDS = {
  entity: { label: "Room", helper: "The comfort entity of a Smart Climate room." },
  name: { label: "Title", helper: "By default the room's name." },
};

export class RoomCard extends HTMLElement {
  #hass;
  #config;
  #timer;
  #request = 0;
  #entities = {}; // the room's entity ids, by translation key
  #chart = new Chart();
  #header = html("button", { class: "header" });
  #reason = html("p", { class: "reason" });
  #resume = html("button", { class: "resume", hidden: "" });
  #advice = html("ul", { class: "advice" });

  static getConfigForm() {
    const filter = { domain: "climate", integration: DOMAIN };
    return {
      schema: [
        { name: "entity", required: true, selector: { entity: { filter } } },
        { name: "name", selector: { text: {} } },
      ],
      computeLabel: ({ name }) => FIELDS[name].label,
      computeHelper: ({ name }) => FIELDS[name].helper,
    };
  }

  static getStubConfig(hass) {
    const isRoom = ({ platform, entity_id }) =>
      platform === DOMAIN && entity_id.startsWith("climate.");
    return { entity: Object.values(hass.entities).find(isRoom)?.entity_id ?? "" };
  }

  constructor() {
    super();
    const parts = [this.#header, this.#reason, this.#resume, this.#advice, this.#chart.element];
    this.attachShadow({ mode: "open" }).append(
      html("style", {}, STYLES),
      html("ha-card", {}, parts),
    );
    this.#chart.element.hidden = true;
    this.#header.addEventListener("click", () => {
      const detail = { entityId: this.#config.entity };
      this.dispatchEvent(
        new CustomEvent("hass-more-info", { detail, bubbles: true, composed: true }),
      );
    });
    this.#resume.addEventListener("click", () =>
      this.#hass.callService(DOMAIN, "resume", { room: [this.#deviceId] }),
    );
  }

  setConfig(config) {
    this.#config = config;
    this.#refresh();
  }

  set hass(hass) {
    const before = this.#hass;
    this.#hass = hass;
    const watched = [this.#config?.entity, ...Object.values(this.#entities)];
    if (
      ["entities", "locale", "config", "connected"].some((key) => hass[key] !== before?.[key]) ||
      watched.some((id) => hass.states[id] !== before.states[id])
    ) {
      this.#refresh();
    }
  }

  getCardSize() {
    return 9;
  }

  getGridOptions() {
    return { columns: 12, min_columns: 9 };
  }

  connectedCallback() {
    this.#refresh();
  }

  disconnectedCallback() {
    clearTimeout(this.#timer);
  }

  get #deviceId() {
    return this.#hass.entities[this.#config.entity]?.device_id;
  }

  #refresh(round = 0) {
    clearTimeout(this.#timer);
    if (!this.#hass || !this.#config || !this.isConnected) return;
    this.#timer = setTimeout(() => {
      this.#refresh(Math.min(round + 1, PAUSES_MS.length - 1));
      this.#load();
    }, PAUSES_MS[round]);
  }

  async #load() {
    const [request, device] = [++this.#request, this.#deviceId];
    const siblings = Object.values(this.#hass.entities).filter(
      (e) => device && e.device_id === device,
    );
    this.#entities = Object.fromEntries(siblings.map((e) => [e.translation_key, e.entity_id]));
    const answer = await this.#hass
      .callWS({ type: `${DOMAIN}/room`, entity_id: this.#config.entity ?? "" })
      .catch((error) => ({ problem: error.message ?? "Home Assistant cannot be reached." }));
    if (request === this.#request) this.#show(answer);
  }

  #show(room) {
    this.#header.hidden = this.#chart.element.hidden = Boolean(room.problem);
    this.#resume.hidden = !room.hold_until;
    if (room.problem) {
      this.#reason.textContent = room.problem;
      this.#advice.replaceChildren();
      return;
    }
    const format = formats(this.#hass);
    const status = this.#hass.states[this.#entities.status];
    this.#header.replaceChildren(
      html("span", { class: "name" }, this.#config.name || room.name),
      html(
        "span",
        { class: "temperature" },
        room.temperature === null ? "–" : format.temperature(room.temperature),
      ),
      html("span", { class: "status" }, status && this.#hass.formatEntityState(status)),
      html(
        "span",
        { class: "comfort" },
        `Comfort ${format.band(room.temperature_min, room.temperature_max)}`,
      ),
    );
    this.#reason.textContent = reason(room, format);
    this.#resume.textContent =
      room.hold_until && `Resume now instead of at ${format.time(room.hold_until)}`;
    this.#advice.replaceChildren(...Object.keys(OPENINGS).flatMap((key) => this.#adviceItem(key)));
    this.#chart.show(room, format);
  }

  #adviceItem(key) {
    const state = this.#hass.states[this.#entities[key]];
    if (!(state?.state in MOVES)) return [];
    const why = state.attributes.reason && this.#hass.formatEntityAttributeValue(state, "reason");
    const words = [
      html("b", {}, `${MOVES[state.state]} the ${OPENINGS[key].noun}`),
      html("small", {}, why),
    ];
    return html(
      "li",
      {},
      html("ha-icon", { icon: OPENINGS[key][state.state] }),
      html("div", {}, words),
    );
  }
}
