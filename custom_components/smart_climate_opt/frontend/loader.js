// Home Assistant swaps the element registry as it starts, and loses whatever was defined before.
await customElements.whenDefined("home-assistant");
const { RoomCard } = await import("./card.js");

const type = "smart-climate-opt-card";
customElements.define(type, RoomCard);
(window.customCards ??= []).push({
  type,
  name: "Smart Climate room",
  description: "A room's last and next 24 hours, its advice, and why it does what it does.",
  preview: true,
});
