#include "models/cpu/semihosting/semihosting.hpp"

#include <sys/stat.h>

#include <cstring>
#include <fstream>
#include <random>
#include <sstream>

#include "tests/models/cpu/host/fakes.hpp"

namespace pqvp {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::FieldsAre;
using testing::HasSubstr;

// The numbers of Arm's "Semihosting for AArch32 and AArch64".
enum : std::uint8_t {
  sys_open = 0x01,
  sys_close = 0x02,
  sys_writec = 0x03,
  sys_write0 = 0x04,
  sys_write = 0x05,
  sys_read = 0x06,
  sys_readc = 0x07,
  sys_iserror = 0x08,
  sys_istty = 0x09,
  sys_seek = 0x0A,
  sys_flen = 0x0C,
  sys_tmpnam = 0x0D,
  sys_remove = 0x0E,
  sys_rename = 0x0F,
  sys_clock = 0x10,
  sys_time = 0x11,
  sys_system = 0x12,
  sys_errno = 0x13,
  sys_get_cmdline = 0x15,
  sys_heapinfo = 0x16,
  sys_exit = 0x18,
  sys_exit_extended = 0x20,
  sys_elapsed = 0x30,
  sys_tickfreq = 0x31,
};
enum : std::uint8_t { mode_r = 0, mode_w = 4, mode_w_plus = 6, mode_a = 8 };

constexpr std::uint32_t failed = 0xFFFF'FFFF;
constexpr std::uint32_t block = FakeTarget::base;
constexpr std::uint32_t buffer = FakeTarget::base + 0x1000;
constexpr std::uint32_t ram_end = FakeTarget::base + FakeTarget::size;

struct SemihostingTest : testing::Test {
  static fs::path made(const fs::path& path) {
    fs::create_directories(path);
    return path;
  }

  std::uint32_t put(const std::string& text, std::uint32_t address = buffer) {
    std::ranges::copy_n(text.c_str(), std::ssize(text) + 1, target.at(address, 1).data());
    return address;
  }
  std::string got(std::size_t count, std::uint32_t address = buffer) {
    const auto bytes = target.at(address, count);
    return {bytes.begin(), bytes.end()};
  }
  std::uint32_t word(std::size_t index) {
    std::uint32_t value = 0;
    std::memcpy(&value, &target.ram[4 * index], 4);
    return value;
  }
  Semihosting::Result result_of(std::uint32_t operation, const std::vector<std::size_t>& words) {
    for (std::size_t i = 0; i < words.size(); ++i) std::memcpy(&target.ram[4 * i], &words[i], 4);
    return host.call(operation, block);
  }
  std::uint32_t call(std::uint32_t operation, const std::vector<std::size_t>& words = {}) {
    return result_of(operation, words).value;
  }
  std::uint32_t open(const std::string& name, std::uint32_t mode) {
    return call(sys_open, {put(name), mode, name.size()});
  }
  std::uint32_t rename(const std::string& from, const std::string& to) {
    return call(sys_rename, {put(from), from.size(), put(to, buffer + 0x800), to.size()});
  }
  static std::string contents(const fs::path& path) {
    std::ostringstream text;
    text << std::ifstream(path).rdbuf();
    return text.str();
  }

  ScratchFolder scratch;
  fs::path folder = made(scratch.path / "files");
  FakeTarget target;
  std::ostringstream out;
  std::ostringstream err;
  Semihosting host{target, {out, err, ConsoleInput("input"), folder, "app -v", [] {
                              return 5'000'123'456'789;
                            }}};
};

TEST_F(SemihostingTest, WritesToBothConsoles) {
  host.call(sys_writec, put("ab"));
  host.call(sys_write0, put(std::string(3000, 'c')));
  const std::uint32_t console = open(":tt", mode_w);
  const std::uint32_t errors = open(":tt", mode_a);
  EXPECT_EQ(call(sys_write, {console, put("de"), 2}), 0);
  EXPECT_EQ(call(sys_write, {1, put("f"), 1}), 0);
  EXPECT_EQ(call(sys_write, {errors, put("oops"), 4}), 0);
  EXPECT_EQ(out.str(), 'a' + std::string(3000, 'c') + "def");
  EXPECT_EQ(err.str(), "oops");
  EXPECT_EQ(call(sys_istty, {console}), 1);
  EXPECT_EQ(call(sys_flen, {console}), 0);
  EXPECT_EQ(call(sys_seek, {console, 0}), failed);
  EXPECT_THAT(host.warnings(), ElementsAre());
}

TEST_F(SemihostingTest, ReadsTheInputOnceUntilAReset) {
  EXPECT_EQ(call(sys_readc), 'i');
  EXPECT_EQ(call(sys_read, {open(":tt", mode_r), buffer, 10}), 6);
  EXPECT_EQ(got(4), "nput");
  EXPECT_EQ(call(sys_readc), failed);
  host.reset();
  EXPECT_EQ(call(sys_readc), 'i');
  EXPECT_EQ(call(sys_close, {3}), failed);
}

TEST_F(SemihostingTest, AnnouncesItsFeatures) {
  const std::uint32_t file = open(":semihosting-features", mode_r);
  EXPECT_EQ(call(sys_flen, {file}), 5);
  EXPECT_EQ(call(sys_read, {file, buffer, 4}), 0);
  EXPECT_EQ(call(sys_read, {file, buffer + 4, 4}), 3);
  EXPECT_EQ(got(5), "SHFB\3");
  EXPECT_EQ(open(":semihosting-features", mode_w), failed);
}

TEST_F(SemihostingTest, WritesSeeksReadsRenamesAndRemovesFiles) {
  made(folder / "sub");
  const std::uint32_t file = open("sub/../sub/a", mode_w_plus);
  EXPECT_EQ(call(sys_write, {file, put("lattice"), 7}), 0);
  EXPECT_EQ(call(sys_seek, {file, 3}), 0);
  EXPECT_EQ(call(sys_read, {file, buffer, 9}), 5);
  EXPECT_EQ(got(4), "tice");
  EXPECT_EQ(call(sys_flen, {file}), 7);
  EXPECT_EQ(call(sys_istty, {file}), 0);
  EXPECT_EQ(call(sys_close, {file}), 0);
  EXPECT_EQ(call(sys_write, {file, buffer, 2}), 2);
  EXPECT_EQ(call(sys_errno), EBADF);

  EXPECT_EQ(call(sys_write, {open("sub/a", mode_a), put("s"), 1}), 0);
  EXPECT_EQ(call(sys_write, {open("sub/a", mode_r), buffer, 1}), 1);
  EXPECT_EQ(rename("sub/a", "b"), 0);
  EXPECT_EQ(contents(folder / "b"), "lattices");
  EXPECT_EQ(call(sys_remove, {put("b"), 1}), 0);
  EXPECT_EQ(open("b", mode_r), failed);
  EXPECT_EQ(call(sys_errno), ENOENT);
  EXPECT_EQ(open("sub", mode_r), failed);
  EXPECT_EQ(open("b", 12), failed);
  EXPECT_THAT(host.warnings(), ElementsAre());
}

TEST_F(SemihostingTest, KeepsFilesInsideTheFolder) {
  const fs::path outside = scratch.path / "outside";
  std::ofstream(outside) << "kept";
  std::ofstream(folder / "own") << "own";
  fs::create_symlink(outside, folder / "link");
  fs::create_symlink(scratch.path / "new", folder / "dangling");
  fs::create_directory_symlink(scratch.path, folder / "up");
  ASSERT_EQ(mkfifo((folder / "pipe").c_str(), 0600), 0);
  const std::vector<std::string> names{outside, "../outside", "a/../../outside", "./..",
                                       "link",  "dangling",   "up/outside",      "pipe"};
  for (const std::string& name : names) {
    SCOPED_TRACE(name);
    EXPECT_EQ(open(name, mode_r), failed);
    EXPECT_EQ(open(name, mode_w), failed);
    EXPECT_EQ(call(sys_remove, {put(name), name.size()}), failed);
    EXPECT_EQ(rename(name, "taken"), failed);
    EXPECT_EQ(rename("own", name), failed);
    EXPECT_EQ(call(sys_errno), EACCES);
    EXPECT_THAT(host.warnings().back(), HasSubstr(name + "\" is refused"));
  }
  EXPECT_EQ(host.warnings().size(), names.size());
  EXPECT_EQ(open(std::string("..\0/outside", 11), mode_r), failed);
  EXPECT_EQ(contents(outside), "kept");
  EXPECT_FALSE(fs::exists(scratch.path / "new"));
}

TEST_F(SemihostingTest, NeedsAFolderForFiles) {
  Semihosting bare(target, {out, err});
  EXPECT_NE(open("a", mode_w), failed);
  EXPECT_EQ(bare.call(sys_open, block).value, failed);
  EXPECT_THAT(bare.warnings(), ElementsAre(HasSubstr("no folder")));
  EXPECT_THAT([&] { Semihosting(target, {out, err, {}, folder / "a"}); },
              is_refused_with("name a folder that exists"));
}

TEST_F(SemihostingTest, LimitsOpenFilesButCanStillExitWithACode) {
  for (std::size_t i = 0; i < GuestFiles::max_open; ++i) ASSERT_NE(open("a", mode_w), failed);
  EXPECT_EQ(open("a", mode_w), failed);
  EXPECT_EQ(call(sys_errno), EMFILE);
  EXPECT_NE(open(":semihosting-features", mode_r), failed);
}

TEST_F(SemihostingTest, TellsSimulatedTime) {
  EXPECT_EQ(call(sys_clock), 500'012);
  EXPECT_EQ(call(sys_time), 5000);
  EXPECT_EQ(call(sys_tickfreq), 1'000'000);
  EXPECT_EQ(call(sys_elapsed), 0);
  EXPECT_EQ(word(0) + (std::uint64_t{word(1)} << 32U), 5'000'123'456);
}

TEST_F(SemihostingTest, FillsBuffersOnlyWhereTheyFit) {
  EXPECT_EQ(call(sys_get_cmdline, {put("1234567"), 6}), failed);
  EXPECT_EQ(got(7), "1234567");
  EXPECT_EQ(call(sys_get_cmdline, {buffer, 7}), 0);
  EXPECT_EQ(got(7), std::string("app -v") + '\0');
  EXPECT_EQ(word(1), 6);
  EXPECT_EQ(call(sys_tmpnam, {buffer, 7, 4}), failed);
  EXPECT_EQ(call(sys_tmpnam, {buffer, 7, 64}), 0);
  EXPECT_EQ(got(12), "pqvp-007.tmp");
  EXPECT_EQ(call(sys_heapinfo, {buffer}), 0);
  EXPECT_EQ(got(16), std::string(16, 0));
  EXPECT_EQ(call(sys_heapinfo, {0}), 0);
  EXPECT_EQ(call(sys_iserror, {failed}), 1);
  EXPECT_EQ(call(sys_iserror, {3}), 0);
}

TEST_F(SemihostingTest, OnlyAnApplicationExitCanSucceed) {
  EXPECT_THAT(*host.call(sys_exit, 0x20026).exit, FieldsAre(0, true, "application exit", false));
  EXPECT_THAT(*host.call(sys_exit, 0x20023).exit, FieldsAre(1, false, "run-time error", true));
  EXPECT_THAT(*result_of(sys_exit_extended, {0x20026, 256}).exit,
              FieldsAre(256, true, testing::_, true));
  EXPECT_THAT(*result_of(sys_exit_extended, {7, 0}).exit, FieldsAre(1, false, "reason 0x7", true));
  EXPECT_THAT(*host.call(sys_exit_extended, 0).exit,
              FieldsAre(1, false, HasSubstr("pointer"), true));
}

TEST_F(SemihostingTest, StopsAtTheEndOfMemoryAndLosesNoInput) {
  std::ranges::fill(target.at(ram_end - 3, 3), 'z');
  EXPECT_EQ(call(sys_write, {1, ram_end - 3, failed}), failed - 3);
  host.call(sys_write0, ram_end - 2);
  EXPECT_EQ(out.str(), "zzzzz");
  EXPECT_EQ(call(sys_read, {0, ram_end - 2, failed}), failed - 2);
  EXPECT_EQ(call(sys_errno), EFAULT);
  EXPECT_EQ(call(sys_readc), 'p');
  EXPECT_EQ(call(sys_open, {buffer, mode_w, failed}), failed);
  EXPECT_THAT(host.warnings(), ElementsAre(HasSubstr("0x80010000")));
}

TEST_F(SemihostingTest, RefusesCommandsAndUnknownOperations) {
  for (int twice = 0; twice < 2; ++twice) {
    EXPECT_EQ(call(sys_system, {put("true"), 4}), failed);
    EXPECT_EQ(call(0x99), failed);
  }
  EXPECT_THAT(host.warnings(), ElementsAre(HasSubstr("SYS_SYSTEM"), HasSubstr("0x99")));
}

TEST_F(SemihostingTest, RandomCallsReturnWithBoundedWarnings) {
  std::mt19937 random(1);
  const auto any = [&] {
    const std::array<std::size_t, 5> kinds{random() % 8, buffer, ram_end - 2, failed, random()};
    return kinds[random() % kinds.size()];
  };
  put("scratch");
  for (int round = 0; round < 5000; ++round) {
    const std::uint32_t operation = random() % 0x34;
    ASSERT_EQ(result_of(operation, {any(), any(), any(), any()}).exit.has_value(),
              operation == sys_exit || operation == sys_exit_extended);
  }
  EXPECT_EQ(host.warnings().size(), Semihosting::max_warnings + 1);
}

}  // namespace
}  // namespace pqvp
