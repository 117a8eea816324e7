optimize:
  fields:
    room: &room
      selector:
        device:
          multiple: true
          filter:
            integration: smart_climate_opt
            model: Room
get_plan:
  fields:
    room: *room
get_energy_forecast:
hold:
  fields:
    room: *room
    duration:
      selector:
        duration:
          enable_day: true
    devices: &devices
      selector:
        select:
          multiple: true
          translation_key: devices
          options: [heating, lamps, blinds]
resume:
  fields:
    room: *room
    devices: *devices
