models:
  - name: delay_flown_inbounds
    description: The arrival that really brought each departure's aircraft. It is a label.

  - name: delay_movements
    description: Each departure and arrival of the airports being forecast, with its aircraft.
