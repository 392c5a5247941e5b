`define DIGIT 1
`define WIDTH 4
