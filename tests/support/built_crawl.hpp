#pragma once

#include <gtest/gtest.h>

#include <deque>

#include "tests/support/crawl_builder.hpp"
#include "tests/support/paths.hpp"
#include "tests/support/weft.hpp"

namespace weft::test {

// Crawl directories made straight from records. Here a URL on http://a.test is written as its path.
class BuiltCrawl : public testing::Test {
 protected:
  std::string_view keep(std::string text) { return kept_.emplace_back(std::move(text)); }
  std::string_view url(const std::string& path) {
    return keep(path.starts_with('/') ? "http://a.test" + path : path);
  }

  Page& page(const std::string& path, Content content = {}, uint16_t status = 200) {
    const Outcome outcome = status < 300   ? Outcome::ok
                            : status < 400 ? Outcome::redirect
                                           : Outcome::http_error;
    const Page made{.url = url(path),
                    .outcome = outcome,
                    .status = status,
                    .parent = url("/"),
                    .content_type = "text/html",
                    .bytes = 100,
                    .content_hash = hash128(path),
                    .content = std::move(content)};
    return records_.emplace_back(Record{.page = made}).page;
  }

  Page& redirect(const std::string& from, const std::string& to) {
    Page& made = page(from, {}, 301);
    made.redirect_to = url(to);
    return made;
  }

  void sitemap(const std::string& path, const Strings& listed) {
    page(path, links(listed));
    records_.back().kind = RecordKind::sitemap;
  }

  void skip(const Skipped& skipped) { records_.push_back({.kind = RecordKind::skipped, .skipped = skipped}); }

  Content links(const Strings& paths) {
    Content content;
    for (const std::string& path : paths) content.links.push_back({.url = url(path)});
    return content;
  }

  // Writes the records made since the last call, and returns the directory.
  std::string build(const std::string& name = "crawl") {
    CrawlBuilder builder(dir / name);
    for (const Record& record : records_) {
      if (record.kind == RecordKind::skipped) {
        builder.add(record.skipped);
      } else {
        builder.add(record.page, record.kind);
      }
    }
    builder.commit();
    records_.clear();
    return dir / name;
  }

  // The chosen fields of each row that the command prints, joined by spaces.
  static Strings rows(Strings command, const Strings& fields) {
    command.insert(command.end(), {"--format", "jsonl"});
    const Finished result = weft(command);
    EXPECT_EQ(result.status, 0) << result;
    Strings lines;
    for (const Row& row : parse_json_lines(result.out)) {
      std::string line;
      for (const std::string& name : fields) {
        const std::string value = field(row, name);
        line += (line.empty() ? "" : " ") + value.substr(value.starts_with("http://a.test/") ? 13 : 0);
      }
      lines.push_back(line);
    }
    return lines;
  }

  static testing::AssertionResult refuses(const Strings& command, std::string_view words, int status = 2) {
    const Finished result = weft(command);
    if (result.status == status && result.out.empty() && result.err.find(words) != std::string::npos)
      return testing::AssertionSuccess();
    return testing::AssertionFailure() << testing::PrintToString(result);
  }

  TempDir dir;

 private:
  std::deque<std::string> kept_;
  std::deque<Record> records_;
};

}  // namespace weft::test
