#pragma once

#include "tests/formats/site.hpp"
#include "tests/support/redis_server.hpp"

namespace weft::test {

// A sample crawl, or a cluster's shards, in the folders of `root`; and the servers that it needs to go on.
// The tests and the program that writes the samples both drive it, each with its own weft binary.
class Sample {
 public:
  Sample(std::filesystem::path weft, std::filesystem::path root)
      : weft_(std::move(weft)), root_(std::move(root)) {}

  SampleSite& site() { return site_; }
  // The names of the crawl directories, sorted.
  Strings directories() const;

  // Starts a command that fetches, leading it to this sample's servers.
  std::unique_ptr<Process> start(Strings arguments, bool is_shard = false);
  // Runs a command that only reads, and returns the lines that it prints. Throws if it fails.
  Strings read(Strings arguments) const;
  // The same for `COMMAND DIRECTORY... ARGUMENTS`.
  Strings read_all(const std::string& command, const Strings& arguments) const;

  // Saves what Redis holds beside the shards, where the next Sample's Redis loads it. The shards' last
  // reports show that they stopped cleanly. Without those, a shard that has moved waits a minute for its old
  // lease.
  void save_redis() { redis().ask({"SAVE"}); }

  // These run to the end, on every shard at once, and throw on failure. A recrawl meets edition 3.
  void resume();
  void recrawl();

  // The totals, and a sorted line for each page, with only the fields that timing does not decide.
  Strings contents() const;

 private:
  RedisServer& redis();
  void run_everywhere(const std::string& command);

  std::filesystem::path weft_;
  std::filesystem::path root_;
  SampleSite site_;
  std::optional<RedisServer> redis_;
};

}  // namespace weft::test
