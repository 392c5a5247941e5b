// The Keccak-f[1600] permutation of FIPS 202, round by round.
//
// Call `round` inside an always_ff under an enable: Verilator then spends nothing on it while it
// is idle, and synthesis gives the same logic as an instance would.
package pqvp_keccak_pkg;

  localparam int unsigned Rounds = 24;

  typedef logic [63:0] lane_t;
  // Lane (x, y) is element x + 5y, so byte i of the sponge is bits 8i+7:8i.
  typedef lane_t [24:0] state_t;
  typedef logic [4:0] round_index_t;

  // The constant that iota adds in round `index`, from 0 to 23.
  function automatic lane_t round_constant(round_index_t index);
    case (index)
      5'd0:    return 64'h0000_0000_0000_0001;
      5'd1:    return 64'h0000_0000_0000_8082;
      5'd2:    return 64'h8000_0000_0000_808a;
      5'd3:    return 64'h8000_0000_8000_8000;
      5'd4:    return 64'h0000_0000_0000_808b;
      5'd5:    return 64'h0000_0000_8000_0001;
      5'd6:    return 64'h8000_0000_8000_8081;
      5'd7:    return 64'h8000_0000_0000_8009;
      5'd8:    return 64'h0000_0000_0000_008a;
      5'd9:    return 64'h0000_0000_0000_0088;
      5'd10:   return 64'h0000_0000_8000_8009;
      5'd11:   return 64'h0000_0000_8000_000a;
      5'd12:   return 64'h0000_0000_8000_808b;
      5'd13:   return 64'h8000_0000_0000_008b;
      5'd14:   return 64'h8000_0000_0000_8089;
      5'd15:   return 64'h8000_0000_0000_8003;
      5'd16:   return 64'h8000_0000_0000_8002;
      5'd17:   return 64'h8000_0000_0000_0080;
      5'd18:   return 64'h0000_0000_0000_800a;
      5'd19:   return 64'h8000_0000_8000_000a;
      5'd20:   return 64'h8000_0000_8000_8081;
      5'd21:   return 64'h8000_0000_0000_8080;
      5'd22:   return 64'h0000_0000_8000_0001;
      5'd23:   return 64'h8000_0000_8000_8008;
      default: return '0;
    endcase
  endfunction

  function automatic lane_t rotate_left(lane_t lane, int unsigned bits);
    return (lane << bits) | (lane >> ((64 - bits) % 64));
  endfunction

  // How far rho turns each lane.
  localparam int unsigned Rho[25] = '{
      0, 1, 62, 28, 27,
      36, 44, 6, 55, 20,
      3, 10, 43, 25, 39,
      41, 45, 15, 21, 8,
      18, 2, 61, 56, 14
  };

  // Round `index`: theta, rho, pi, chi and iota.
  function automatic state_t round(state_t state, round_index_t index);
    lane_t parity[5];
    lane_t effect[5];
    lane_t moved[25];
    state_t result;
    for (int x = 0; x < 5; x++) begin
      parity[x] = state[x] ^ state[x+5] ^ state[x+10] ^ state[x+15] ^ state[x+20];
    end
    for (int x = 0; x < 5; x++) effect[x] = parity[(x+4)%5] ^ rotate_left(parity[(x+1)%5], 1);
    for (int i = 0; i < 25; i++) begin
      moved[i/5+5*((2*(i%5)+3*(i/5))%5)] = rotate_left(state[i] ^ effect[i%5], Rho[i]);
    end
    for (int i = 0; i < 25; i++) begin
      result[i] = moved[i] ^ (~moved[i/5*5+(i+1)%5] & moved[i/5*5+(i+2)%5]);
    end
    result[0] = result[0] ^ round_constant(index);
    return result;
  endfunction

endpackage
