#pragma once

#include "tests/support/crawl_fixture.hpp"

namespace weft::test {

// Runs `weft audit` on the fixture's web server, or on a folder.
class AuditFixture : public CrawlFixture {
 protected:
  Finished audit(const Strings& arguments, int exit_status, const Strings& settings = {}) const {
    Strings command = crawl_command(arguments, settings);
    std::ranges::replace(command, std::string("crawl"), std::string("audit"));
    Finished result = run(command);
    EXPECT_EQ(result.status, exit_status) << result;
    return result;
  }

  // The chosen fields of each row, joined by spaces and sorted. The site's URLs are written as their paths,
  // and others lose the server's port.
  Strings found(const std::string& report, const Strings& fields, const Strings& flags = {}) const {
    Strings command = {"report", output(), report, "--format", "jsonl"};
    command.insert(command.end(), flags.begin(), flags.end());
    const Finished result = weft(command);
    EXPECT_EQ(result.status, 0) << result;
    Strings lines;
    for (const Row& row : parse_json_lines(result.out)) {
      std::string& line = lines.emplace_back();
      for (const std::string& name : fields) line += (line.empty() ? "" : " ") + brief(field(row, name));
    }
    std::ranges::sort(lines);
    return lines;
  }

 private:
  std::string brief(std::string value) const {
    for (const std::string& part :
         {a(""), ":" + std::to_string(server.port()), std::string("http://site.folder.invalid")}) {
      if (const size_t at = value.find(part); at != std::string::npos) value.erase(at, part.size());
    }
    return value;
  }
};

}  // namespace weft::test
