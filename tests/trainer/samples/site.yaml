version: 1
place: {time_zone: Europe/Brussels, latitude: 50.85, longitude: 4.35, country: BE}
history:
  files: [history.csv]
  temperature_unit: °F
  columns:
    outdoor_temperature: outdoor_temperature
    pv_power: {column: solar, unit: kW}
    import_price: {value: 0.30}
rooms:
  office:
    name: Office
    floor_area_m2: 12
    comfort: {temperature_min: 20, temperature_max: 24}
    sources:
      - {kind: heat_pump, can_cool: true}
    lamp: true
    columns:
      temperature: office_temperature
      heat_pump_setpoint: setpoint
      heat_pump_action: hvac_action
      lamp: light
      occupied: {column: desk, states: {in_use: 1, free: 0}}
meter: {column: energy, unit: kWh}
