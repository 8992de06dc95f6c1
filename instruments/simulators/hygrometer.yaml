# A Fluke 1620 for PyVISA-sim, with a sensor on channel 1.
spec: "1.1"

devices:
  DewK:
    eom:
      ASRL INSTR: {q: "\r", r: "\r"}
    dialogues:
      - {q: "SENS1:STAT?", r: "0"}
      - {q: "UNIT:TEMP?", r: "C"}
    properties:
      room:
        default: "20.000,65.00"
        getter: {q: "MEAS? 1", r: "{:s}"}
        setter: {q: "ROOM {:s}"}  # No real 1620 has this command. It is how the simulated room changes.

resources:
  ASRL1::INSTR: {device: DewK}
