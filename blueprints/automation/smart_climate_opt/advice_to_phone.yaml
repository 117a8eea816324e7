blueprint:
  name: Send Smart Climate Opt's advice to a phone
  description: >-
    Says when to open or close a window, a door or a blind. New advice replaces
    the earlier notification about the same opening.
  domain: automation
  homeassistant:
    min_version: 2026.10.0
  input:
    phone:
      name: Phone
      description: A device with the Home Assistant app.
      selector:
        device:
          filter:
            integration: mobile_app
    rooms:
      name: Rooms
      description: Leave this empty for all rooms.
      default: []
      selector:
        device:
          multiple: true
          filter:
            integration: smart_climate_opt
            model: Room

mode: queued
max: 100
variables:
  rooms: !input rooms
triggers:
  - trigger: event
    event_type: smart_climate_opt_advice
conditions:
  - "{{ not rooms or trigger.event.data.device_id in rooms }}"
actions:
  - domain: mobile_app
    type: notify
    device_id: !input phone
    message: "{{ trigger.event.data.message }}"
    data:
      tag: "advice_{{ trigger.event.data.room_id }}_{{ trigger.event.data.opening }}"
