#include "tests/benchmarks/bare_rtl.hpp"

#include "rtl-bridge/runner/shell_design.hpp"
#include "tests/benchmarks/subject.hpp"

namespace pqvp {
namespace {

constexpr std::uint64_t beat_bytes = 8;

BareRtl& self(void* context) { return *static_cast<BareRtl*>(context); }

}  // namespace

BareRtl::BareRtl(const Core& core)
    : rtl_(Plugin::load(shell_design(core.describe(), {}, {}), false), 1) {
  for (const Pin& ready :
       {slave_.bready, slave_.rready, master_.arready, master_.awready, master_.wready}) {
    ready.set(1);
  }
  rtl_.check_assertions(false);
  for (const int level : {0, 1, 0, 1}) {
    clk_.set(level);
    rtl_.eval();
  }
  rtl_.check_assertions(true);
  rtl_.pin("rst_ni").set(1);

  const pqvp_io io{
      .context = this,
      .read = [](void* bare, std::uint32_t offset) { return self(bare).read_register(offset); },
      .write = [](void* bare, std::uint32_t offset,
                  std::uint32_t value) { self(bare).write_register(offset, value); },
      .wait_for_interrupt =
          [](void* bare) {
            while (self(bare).irq_.get() == 0) self(bare).cycle();
          }};
  require(pqvp_open(&device_, &io));
  const BusConfig bus;
  require(pqvp_configure_dma(&device_, bus.burst, bus.outstanding));
}

void BareRtl::run(const pqvp_job& job) { require(pqvp_run(&device_, &job)); }

/// The shell takes an access in the cycle in which it is offered, and answers in the next.
std::uint32_t BareRtl::read_register(std::uint32_t offset) {
  slave_.araddr.set(offset);
  slave_.arvalid.set(1);
  cycle();
  slave_.arvalid.set(0);
  const auto value = static_cast<std::uint32_t>(slave_.rdata.get());
  cycle();
  return value;
}

void BareRtl::write_register(std::uint32_t offset, std::uint32_t value) {
  slave_.awaddr.set(offset);
  slave_.wdata.set(value);
  slave_.wstrb.set(0xF);
  for (const int valid : {1, 0}) {
    slave_.awvalid.set(valid);
    slave_.wvalid.set(valid);
    cycle();
  }
}

void BareRtl::cycle() {
  clk_.set(0);
  rtl_.eval();
  const bool written = master_.wvalid.get() != 0 && master_.wlast.get() != 0;
  serve_reads();
  serve_writes();
  clk_.set(1);
  rtl_.eval();

  master_.bvalid.set(written ? 1 : 0);
  master_.bid.set(write_.id);
  master_.rvalid.set(reads_.empty() ? 0 : 1);
  if (reads_.empty()) return;
  master_.rid.set(reads_.front().id);
  master_.rlast.set(reads_.front().beats == 1 ? 1 : 0);
  master_.rdata.write({&memory_[reads_.front().address], beat_bytes});
}

void BareRtl::serve_reads() {
  if (master_.rvalid.get() != 0 && master_.rready.get() != 0) {
    reads_.front().address += beat_bytes;
    if (--reads_.front().beats == 0) reads_.pop_front();
  }
  if (master_.arvalid.get() == 0) return;
  reads_.push_back({master_.arid.get(), master_.araddr.get(), master_.arlen.get() + 1});
}

/// Buffers are aligned, and the shell offers a write's address with its first beat.
void BareRtl::serve_writes() {
  if (master_.awvalid.get() != 0) write_ = {master_.awid.get(), master_.awaddr.get()};
  if (master_.wvalid.get() == 0) return;
  master_.wdata.read({&memory_[write_.address], beat_bytes});
  write_.address += beat_bytes;
}

}  // namespace pqvp
