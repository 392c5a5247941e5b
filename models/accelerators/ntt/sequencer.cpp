#include "models/accelerators/ntt/sequencer.hpp"

#include <algorithm>

#include "models/accelerators/ntt/arithmetic.hpp"
#include "models/accelerators/ntt/rom.hpp"

namespace pqvp::ntt {

Instruction Sequencer::resolved(Instruction instruction, const Job& job) const {
  const std::array<std::uint32_t, 3> indices{0, at_.i, at_.j};
  const std::uint32_t index = indices.at(static_cast<std::size_t>(instruction.index));
  if (instruction.op == Op::decode || instruction.op == Op::encode) {
    const std::uint32_t words = index * instruction.bits * n / 8 / word_bytes;
    instruction.from += words;
    instruction.to += words;
  } else {
    instruction.value += index;
  }
  if (instruction.source == Source::nonce) instruction.value += at_.kappa;
  if (instruction.source == Source::indices) instruction.value += (at_.i + at_.j - index) << 8U;
  if (instruction.op == Op::move && instruction.bytes == 0) {
    instruction.bytes = job.in.at(port_of(instruction.source)).size();
  }
  if (instruction.op == Op::decode) instruction.a = Slot::handover;
  if (instruction.op >= Op::pointwise && instruction.fresh && at_.j == 0)
    instruction.a = Slot::none;
  instruction.twists &= at_.i == 0;
  return instruction;
}

Polynomial* Sequencer::polynomial(Slot slot) {
  switch (slot) {
    case Slot::row:
      return &rows_.at(at_.i);
    case Slot::last_row:
      return &rows_.back();
    case Slot::y:
      return &ys_.front();
    case Slot::twin:
      return &ys_.back();
    case Slot::handover:
      return &handovers_.at(at_.half);
    default:
      return nullptr;
  }
}

void Sequencer::issue(const Instruction& instruction, Unit& unit, const Unit& other) {
  const std::array<unsigned, 6> ram_of{0, 1, 1, 2, 2, 4U << at_.half};
  unit.rams = 0;
  for (const Slot slot : {instruction.d, instruction.a, instruction.b, instruction.c}) {
    unit.rams |= ram_of.at(static_cast<std::size_t>(slot));
  }
  const bool clashes = (unit.rams & other.rams) != 0;
  at_.now = std::max({at_.now, unit.idle, clashes ? other.idle : at_.now}) + one_cycle;
}

void Sequencer::execute(const Instruction& instruction, std::uint32_t q) {
  if (instruction.op < Op::forward) {
    if (instruction.op == Op::decode) at_.half ^= 1U;
    issue(instruction, at_.stream, at_.arithmetic);
    const Cycles cycles = stream_.convert(instruction, polynomial(instruction.a));
    at_.stream.idle = at_.now + cycles;
    events[stream_cycles] += cycles.count();
    return;
  }
  issue(instruction, at_.arithmetic, at_.stream);
  const Operands operands{polynomial(instruction.d), polynomial(instruction.a),
                          polynomial(instruction.b), polynomial(instruction.c), &ys_.back()};
  const Cycles cycles = calculate(instruction, operands, q, butterflies_);
  at_.arithmetic.idle = at_.now + cycles;
  events[arithmetic_cycles] += cycles.count();
  if (instruction.op >= Op::pointwise) return;
  ++events[transforms];
  events[transform_cycles] += (one_cycle + cycles).count();
}

std::optional<JobError> Sequencer::branch(const Instruction& instruction) {
  const Op op = instruction.op;
  if (op < Op::jump) at_.now = std::max({at_.now, at_.stream.idle, at_.arithmetic.idle});
  at_.now += one_cycle;
  if (op == Op::end) return JobError::none;
  if (op == Op::next) {
    std::uint32_t& index = instruction.index == Index::i ? at_.i : at_.j;
    index = (index + 1) % instruction.limit;
    if (index == 0) return std::nullopt;
  } else if (op != Op::jump) {
    if (!stream_.failed) return std::nullopt;
    at_.kappa += instruction.limit;
    if (op == Op::refuse || at_.kappa == instruction.value) return JobError::operand;
    stream_.failed = false;
    at_.i = at_.j = 0;
    ++events[retries];
  }
  at_.next = instruction.to;
  return std::nullopt;
}

Process Sequencer::run(Job job, std::uint32_t start, std::uint32_t q) {
  at_ = {.next = start, .now = one_cycle};  // the first cycle jumps there
  events = {};
  stream_.begin(job, q);
  for (Cycles yielded;;) {
    const Instruction instruction = resolved(rom().instructions.at(at_.next++), job);
    if (instruction.op > Op::move) {
      execute(instruction, q);
    } else if (instruction.op < Op::move) {
      const std::optional<JobError> end = branch(instruction);
      if (!end) continue;
      co_yield compute(at_.now - yielded);
      co_return *end;
    } else {
      issue(instruction, at_.stream, at_.arithmetic);
      const bool takes = port_of(instruction.source) < input_streams;
      if (!takes) stream_.move(instruction);
      Cycles time = at_.now + StreamUnit::setup;
      for (const Step& step : stream_.steps_of_move(instruction)) {
        if (step.phase != Phase::compute) {
          co_yield compute(time - yielded);
          co_yield step;
          yielded = time + step.cycles;
        }
        time += step.cycles;
      }
      if (takes) stream_.move(instruction);
      at_.stream.idle = time;
      events[stream_cycles] += (time - at_.now).count();
    }
  }
}

}  // namespace pqvp::ntt
