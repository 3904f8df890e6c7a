#include "engine/wacz/index_files.hpp"

#include <fmt/core.h>

#include "store/warc/gzip.hpp"
#include "store/warc/surt.hpp"

namespace weft::wacz {
namespace {

constexpr uint64_t lines_per_block = 3000;

std::string_view key_in(std::string_view line) { return line.substr(0, line.find(' ')); }

// Times are in seconds, which every tool reads, unless a key has several captures. ReplayWeb.page then needs
// the milliseconds: without them it takes a revisit for one of the next version, and keeps one capture a
// second.
void for_each_final_line(CaptureTable& captures, const std::function<void(std::string_view)>& visit) {
  constexpr size_t seconds_digits = 14;
  std::string held;
  bool held_shares_key = false;
  const auto advance = [&](std::string_view next) {
    const bool shares_key = key_in(next) == key_in(held);
    if (!held.empty()) {
      if (!shares_key && !held_shares_key) held.erase(key_in(held).size() + 1 + seconds_digits, 3);
      visit(held);
    }
    held = next;
    held_shares_key = shares_key;
  };
  captures.for_each_line(advance);
  advance("");
}

class BlockWriter {
 public:
  explicit BlockWriter(Package& package)
      : blocks_(package, "indexes/index.cdx.gz"), list_(package, "indexes/index.idx") {
    list_.write(R"(!meta 0 {"format": "cdxj-gzip-1.0", "filename": "index.cdx.gz"})"
                "\n");
  }

  uint64_t lines() const { return lines_; }

  void add(std::string_view line) {
    if (block_.empty()) starts_.emplace_back(line.substr(0, line.find(" {")));
    block_ += line;
    if (++lines_ % lines_per_block == 0) write_block();
  }

  // Writes the last block, and returns the key and time of each block's first line.
  std::vector<std::string> cut() {
    if (!block_.empty()) write_block();
    return std::move(starts_);
  }

  void close() {
    blocks_.close();
    list_.close();
  }

 private:
  void write_block() {
    const std::string_view packed = gzip_.compress(std::exchange(block_, {}));
    list_.write(fmt::format(R"({} {{"offset": {}, "length": {}, "digest": "{}"}})"
                            "\n",
                            starts_.back(), blocks_.size(), packed.size(), sha256_of(packed)));
    blocks_.write(packed);
  }

  Package::Part blocks_;
  Package::Part list_;
  warc::Gzip gzip_;
  std::string block_;
  std::vector<std::string> starts_;
  uint64_t lines_ = 0;
};

// ReplayWeb.page reads at least the block in which its key would stand, and the next.
void write_extra_lines(CaptureTable& captures, const std::vector<std::string>& starts, Package& package) {
  Package::Part extra(package, "indexes/extra.cdxj");
  uint64_t number = 0;
  for_each_final_line(captures, [&](std::string_view line) {
    const auto block = static_cast<ptrdiff_t>(number++ / lines_per_block);
    const std::string key = warc::replaywebpage_key(warc::cdxj::parse(line).value().lookup_url());
    if (key == key_in(line)) return;
    const ptrdiff_t next = std::ranges::lower_bound(starts, key) - starts.begin();
    if (block != next && block != next - 1) extra.write(line);
  });
  extra.close();
}

}  // namespace

uint64_t write_index_files(CaptureTable& captures, Package& package) {
  BlockWriter writer(package);
  for_each_final_line(captures, [&](std::string_view line) { writer.add(line); });
  const std::vector<std::string> starts = writer.cut();
  // It goes first, since ReplayWeb.page only looks for blocks if their list is the last index in the file.
  if (starts.size() > 1) write_extra_lines(captures, starts, package);
  writer.close();
  return writer.lines();
}

}  // namespace weft::wacz
