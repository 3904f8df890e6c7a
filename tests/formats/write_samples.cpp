// Makes the sample crawls with a released binary, and notes what that binary prints for them. Run it through
// write_samples.sh.

#include <fmt/format.h>

#include <csignal>

#include "tests/formats/sample.hpp"
#include "tests/formats/transcript.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;

// Long enough for a crawl that can do no more to have committed all that it did.
constexpr auto settling_time = std::chrono::seconds(4);

void require(bool condition, const std::string& message) {
  if (!condition) throw std::runtime_error(message);
}

std::string root_of(const char* host) { return fmt::format("http://{}/", host); }

Strings crawl_arguments(const std::string& directory, Strings settings = {},
                        Strings seeds = {root_of(SampleSite::main_host), root_of(SampleSite::other_host)}) {
  Strings arguments = {"crawl", "-o", directory};
  arguments.insert(arguments.end(), seeds.begin(), seeds.end());
  settings.insert(settings.end(),
                  {"politeness.delay=0", "fetch.retries=0", "fetch.allow_addresses=127.0.0.0/8",
                   "fetch.max_body=100kB", "scope.max_depth=2"});
  for (const std::string& setting : settings) arguments.insert(arguments.end(), {"--set", setting});
  return arguments;
}

void run_to_end(Sample& sample, const Strings& arguments) {
  const Finished finished = sample.start(arguments)->wait();
  require(finished.status == 0, finished.err);
}

void kill_midway(Sample& sample, const Strings& arguments) {
  sample.site().set_stalling(true);
  const auto process = sample.start(arguments);
  require(eventually([&] { return sample.site().has_stalled(); }),
          "the crawl never reached the stalling page");
  std::this_thread::sleep_for(settling_time);
  process->signal(SIGKILL);
  process->wait();
  sample.site().set_stalling(false);
}

void make_finished(Sample& sample) {
  run_to_end(sample, crawl_arguments("crawl"));
  sample.read({"search", "crawl", "shuttle"});  // This sample keeps the release's search index.
}

void make_killed(Sample& sample) {
  kill_midway(sample, crawl_arguments("crawl"));
  sample.read({"add", "crawl", "http://a.test/added"});
}

void make_recrawled(Sample& sample) {
  run_to_end(sample, crawl_arguments("crawl"));
  sample.site().set_edition(2);
  run_to_end(sample, {"recrawl", "crawl"});
}

void make_killed_recrawl(Sample& sample) {
  run_to_end(sample, crawl_arguments("crawl"));
  sample.site().set_edition(2);
  kill_midway(sample, {"recrawl", "crawl"});
}

// The first run closes its WARC file, and the second leaves one open.
void make_archived(Sample& sample) {
  run_to_end(sample, crawl_arguments("crawl", {"store.warc=true", "scope.max_pages=3"}));
  kill_midway(sample, {"resume", "crawl", "--set", "scope.max_pages=none"});
}

// Its second WARC file has revisit records.
void make_revisited(Sample& sample) {
  run_to_end(sample, crawl_arguments("crawl", {"store.warc=true"}));
  std::this_thread::sleep_for(std::chrono::seconds(1));  // Replay tools tell visits apart by the second.
  sample.site().set_edition(2);
  run_to_end(sample, {"recrawl", "crawl"});
}

// It stops at its page limit, with the seen-set partly merged. Its second page has the same links again.
void make_large(Sample& sample) {
  run_to_end(sample, crawl_arguments("crawl", {"scope.exclude=/x/", "scope.max_pages=1"},
                                     {root_of(SampleSite::large_host)}));
}

// The shards run one after the other, so each stops with a batch of links that is not acknowledged. Shard 1
// has received shard 0's batch, but shard 0 has not received shard 1's.
void make_cluster(Sample& sample) {
  for (const std::string shard : {"0", "1"}) {
    const auto process =
        sample.start(crawl_arguments("shard" + shard, {"cluster.shards=2", "cluster.shard=" + shard}), true);
    std::this_thread::sleep_for(settling_time);
    process->signal(SIGTERM);
    const Finished finished = process->wait();
    require(finished.status == 128 + SIGTERM, finished.err);
  }
  sample.save_redis();
}

Strings questions_for(const Sample& sample, const std::string& name) {
  const std::string all = fmt::format("{}", fmt::join(sample.directories(), " "));
  Strings questions = {fmt::format("export {} pages", all)};
  for (const std::string& directory : sample.directories())
    questions.push_back(fmt::format("status {} --json", directory));
  if (name == "large") {  // Its links are too many to print.
    questions.push_back(fmt::format("why crawl {}x/7", root_of(SampleSite::large_host)));
    return questions;
  }
  for (const char* table : {"links", "images", "meta", "skipped"})
    questions.push_back(fmt::format("export {} {}", all, table));
  for (const char* report : {"broken", "redirects"})
    questions.push_back(fmt::format("report {} {} --format jsonl", all, report));
  for (const std::string& directory : sample.directories()) {
    for (const char* path : {"3", "6", "private", "added"})
      questions.push_back(fmt::format("why {} http://a.test/{}", directory, path));
  }
  return questions;
}

void write_sample(const fs::path& weft, const fs::path& folder, const std::string& name,
                  void (*make)(Sample&)) {
  const TempDir root;
  Sample sample(weft, root.path());
  make(sample);
  fs::copy(root.path(), folder / name, fs::copy_options::recursive);

  Transcript transcript;
  for (const std::string& question : questions_for(sample, name))
    transcript[question] = sample.read(arguments_of(question));
  sample.site().set_edition(2);
  sample.resume();
  transcript[after_resume] = sample.contents();
  sample.recrawl();
  transcript[after_recrawl] = sample.contents();
  write_file(folder / (name + ".txt"), to_text(transcript));
}

void write_samples(const fs::path& weft, const fs::path& folder) {
  write_sample(weft, folder, "finished", make_finished);
  write_sample(weft, folder, "killed", make_killed);
  write_sample(weft, folder, "recrawled", make_recrawled);
  write_sample(weft, folder, "killed_recrawl", make_killed_recrawl);
  write_sample(weft, folder, "archived", make_archived);
  write_sample(weft, folder, "revisited", make_revisited);
  write_sample(weft, folder, "large", make_large);
  write_sample(weft, folder, "cluster", make_cluster);
}

}  // namespace
}  // namespace weft::test

int main(int argc, char** argv) {
  if (argc != 3) {
    std::fputs("Usage: write_samples WEFT FOLDER\n", stderr);
    return 2;
  }
  try {
    weft::test::write_samples(std::filesystem::absolute(argv[1]), argv[2]);
  } catch (const std::exception& error) {
    fmt::print(stderr, "write_samples: {}\n", error.what());
    return 1;
  }
}
