// What a core and the shell say to each other. docs/designs/shell.md gives the contract.
package pqvp_core_pkg;

  typedef enum logic [1:0] {
    PhaseLoad,
    PhaseCompute,
    PhaseOutput
  } phase_e;

  // The ERROR field of the STATUS register.
  typedef enum logic [3:0] {
    ErrorNone,
    ErrorCommand,
    ErrorLength,
    ErrorOperand,
    ErrorState,
    ErrorBusRead,
    ErrorBusWrite,
    ErrorAlignment,
    ErrorCancelled
  } error_e;

  // In bytes.
  typedef logic [23:0] length_t;

  // Stable from the cycle of start_i to the end of the job.
  typedef struct packed {
    logic          zeroize;  // shift zeros through all storage; ignore the other fields
    logic [31:0]   command;
    length_t [3:0] length;   // inputs 0 to 2, then the output
  } job_t;

  // What the core does in this cycle if the shell raises advance_i. It depends on the core's
  // registers and on job_i alone, and matters from the cycle after start_i up to `last`.
  typedef struct packed {
    logic [2:0] take;   // a word from each of these inputs
    logic       give;   // a word to the output
    phase_e     phase;
    logic       last;   // the job ends with this cycle
    error_e     error;  // how it ends; read with `last`
  } step_t;

endpackage
