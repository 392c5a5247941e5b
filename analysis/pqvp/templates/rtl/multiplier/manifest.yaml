format: 1
top: row_multiplier
files: [row_multiplier.sv]
clock: clk
reset: {port: rst_n, active: low}
slave: {protocol: apb}
interrupt: irq
idle: {port: busy, active: low}
driver: driver.c
