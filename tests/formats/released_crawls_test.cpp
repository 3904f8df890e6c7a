// The format promise: crawls that a released binary wrote still open, whole, and can go on.

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <boost/json/parse.hpp>
#include <set>

#include "tests/formats/sample.hpp"
#include "tests/formats/transcript.hpp"
#include "tests/support/weft.hpp"

namespace weft::test {
namespace {

namespace fs = std::filesystem;
namespace json = boost::json;

fs::path samples_folder() { return source_dir() / "tests/formats"; }

// Such as "version-1/killed".
Strings sample_names() {
  Strings names;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(samples_folder())) {
    if (entry.path().extension() == ".txt")
      names.push_back(entry.path().lexically_relative(samples_folder()).replace_extension());
  }
  std::ranges::sort(names);
  return names;
}

// Whether `now` says all that `then` said. A later release may add fields to an object.
bool covers(const json::value& now, const json::value& then) {
  if (now.is_array() && then.is_array()) return std::ranges::equal(now.get_array(), then.get_array(), covers);
  if (!now.is_object() || !then.is_object()) return now == then;
  return std::ranges::all_of(then.get_object(), [&](const json::key_value_pair& old) {
    const json::value* value = now.get_object().if_contains(old.key());
    return value != nullptr && covers(*value, old.value());
  });
}

// Version 1 went on printing the estimates of a run that had ended. They are no part of a crawl's data.
json::value without_live_figures(json::value line) {
  json::object& status = line.as_object();
  if (status.erase("longest_tails") == 0) return line;
  for (const char* list : {"busiest_hosts", "slowest_hosts"}) {
    for (json::value& host : status.at(list).as_array()) {
      for (const char* key : {"queued", "tail_seconds", "waiting_for"}) host.as_object().erase(key);
    }
  }
  return line;
}

bool line_covers(const std::string& now, const std::string& then) {
  if (!then.starts_with('{')) return now == then;
  return covers(json::parse(now), without_live_figures(json::parse(then)));
}

// Leaves out the search index, which is derived, and the file in which LMDB's readers announce themselves.
std::map<fs::path, std::string> crawl_files(const fs::path& root) {
  std::map<fs::path, std::string> files;
  for (fs::recursive_directory_iterator entry(root); entry != fs::end(entry); ++entry) {
    const fs::path name = entry->path().filename();
    if (name == "search") {
      entry.disable_recursion_pending();
    } else if (name != "state.mdb-lock") {
      files[entry->path()] = entry->is_directory() ? "" : read_file(entry->path());
    }
  }
  return files;
}

Strings urls_in(const Strings& json_lines) {
  Strings urls;
  for (const std::string& line : json_lines) urls.push_back(field(json::parse(line).as_object(), "url"));
  std::ranges::sort(urls);
  return urls;
}

class ReleasedCrawl : public testing::Test {
 protected:
  void unpack(const std::string& name) {
    const fs::path stem = samples_folder() / name;
    const Finished finished = run({"tar", "-xzf", stem.string() + ".tar.gz", "-C", root.path()});
    ASSERT_EQ(finished.status, 0) << finished;
    released = parse_transcript(read_file(stem.string() + ".txt"));
    sample.site().set_edition(2);
  }

  TempDir root;
  Sample sample{binary_dir() / "weft", root.path()};
  Transcript released;
};

class EachReleasedCrawl : public ReleasedCrawl, public testing::WithParamInterface<std::string> {
 protected:
  void SetUp() override { unpack(GetParam()); }

  void expect_the_released_answers() {
    for (const auto& [heading, then] : released) {
      if (heading == after_resume || heading == after_recrawl) continue;
      const Strings now = sample.read(arguments_of(heading));
      ASSERT_EQ(now.size(), then.size()) << heading;
      for (size_t i = 0; i < now.size(); ++i) EXPECT_PRED2(line_covers, now[i], then[i]) << heading;
    }
  }

  // The pages that the latest pass has already dealt with.
  std::set<std::string> settled_urls() const {
    const bool recrawling = status_of(root / sample.directories()[0], "pass") != "0";
    const Strings pages = sample.read_all("export", {"pages"});
    std::set<std::string> urls;
    for (const std::string& line : pages) {
      const Row row = json::parse(line).as_object();
      if (!recrawling || field(row, "change") != "null") urls.insert(field(row, "url"));
    }
    return urls;
  }
};

TEST_P(EachReleasedCrawl, ReadsAsItDidAndIsLeftUnchanged) {
  const auto before = crawl_files(root.path());
  expect_the_released_answers();
  const Strings home = {GetParam().ends_with("/large") ? fmt::format("http://{}/", SampleSite::large_host)
                                                       : "http://a.test/"};
  EXPECT_EQ(urls_in(sample.read_all("search", {"shuttle", "--json"})), home);
  EXPECT_NO_THROW(sample.read_all("verify", {}));
  const auto after = crawl_files(root.path());
  EXPECT_EQ(after.size(), before.size());
  for (const auto& [file, bytes] : before) EXPECT_TRUE(after.at(file) == bytes) << file << " has changed";
}

TEST_P(EachReleasedCrawl, ResumesAndRecrawlsAsItDid) {
  const std::set<std::string> settled = settled_urls();
  sample.resume();
  EXPECT_EQ(sample.contents(), released.at(after_resume));
  for (const LoggedRequest& request : sample.site().log())
    EXPECT_FALSE(settled.contains("http://" + request.host + request.target)) << request.target;

  sample.recrawl();
  EXPECT_EQ(sample.contents(), released.at(after_recrawl));
  EXPECT_NO_THROW(sample.read_all("verify", {}));
  const RequestLog for_home = requests_for(sample.site().log(), "/");
  ASSERT_FALSE(for_home.empty());
  EXPECT_TRUE(for_home.back().header("If-None-Match")) << "the stored validator was not used";
}

TEST_P(EachReleasedCrawl, IsRebuiltWithOrWithoutItsStateAndResumesAsItDid) {
  for (const bool has_state : {true, false}) {
    SCOPED_TRACE(has_state);
    const Strings names = sample.directories();
    for (const std::string& name : names) {
      if (!has_state) fs::remove(root / name / "state.mdb");
    }
    const TempDir made;
    sample.read_all("rebuild", {"-o", made / "new", "--shards", std::to_string(names.size())});
    Sample rebuilt(binary_dir() / "weft", names.size() > 1 ? made / "new" : made.path());
    rebuilt.site().set_edition(2);
    rebuilt.resume();
    EXPECT_EQ(rebuilt.contents(), released.at(after_resume));
  }
}

INSTANTIATE_TEST_SUITE_P(, EachReleasedCrawl, testing::ValuesIn(sample_names()), [](const auto& tested) {
  std::string name = tested.param;
  std::ranges::replace_if(
      name, [](char letter) { return !ascii::is_alnum(letter); }, '_');
  return name;
});

TEST_F(ReleasedCrawl, APageWithoutAnOutlineGivesItsPlainTextAsMainContent) {
  unpack("version-1/recrawled");
  const Strings documents = sample.read_all("export", {"documents", "--fields", "text,main_text,markdown"});
  EXPECT_GE(documents.size(), 10);
  for (const std::string& line : documents) {
    const Row row = json::parse(line).as_object();
    EXPECT_EQ(field(row, "main_text"), field(row, "text"));
    EXPECT_EQ(field(row, "markdown"), field(row, "text"));
  }
}

TEST_F(ReleasedCrawl, AnOpenArchiveIsContinuedAndIndexed) {
  unpack("version-1/archived");
  const auto before = crawl_files(root / "crawl/warc");
  ASSERT_TRUE(
      std::ranges::any_of(before, [](const auto& file) { return file.first.extension() == ".unsorted"; }));
  sample.resume();

  Strings indexed;
  for (const auto& [file, bytes] : crawl_files(root / "crawl/warc")) {
    if (before.contains(file)) {
      EXPECT_TRUE(bytes.starts_with(before.at(file))) << file;
    }
    if (file.extension() == ".gz") {
      EXPECT_EQ(run({"gzip", "--test", file}).status, 0) << file;
      continue;
    }
    ASSERT_EQ(file.extension(), ".cdxj");
    for (std::string_view rest = bytes; !rest.empty();) {
      const std::string_view line = ascii::take_field(rest, '\n');
      indexed.emplace_back(line.substr(line.find('{')));
    }
  }
  const Strings archived = urls_in(indexed);
  for (const std::string& url : urls_in(sample.read_all("export", {"pages"})))
    EXPECT_EQ(std::ranges::count(archived, url), 1) << url;
}

}  // namespace
}  // namespace weft::test
