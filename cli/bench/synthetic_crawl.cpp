#include "cli/bench/synthetic_crawl.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "cli/run_crawl.hpp"
#include "core/error.hpp"
#include "core/text.hpp"
#include "store/crawl_reader.hpp"
#include "store/io/file.hpp"

namespace weft::cli {
namespace {

template <typename Counts>
void require_once_each(const Counts& counts, const synthetic::Layout& layout, std::string_view done) {
  const auto is_wrong = [](uint8_t count) { return count != 1; };
  const auto first = std::ranges::find_if(counts, is_wrong);
  if (first == counts.end()) return;
  throw Error(fmt::format("{} of {} pages were not {} exactly once; for {} the count is {}",
                          with_commas(std::ranges::count_if(counts, is_wrong)), with_commas(layout.pages),
                          done, layout.url_of(layout.page_at(first - counts.begin())), int{*first}));
}

std::vector<uint8_t> records_by_page(const std::filesystem::path& output, const synthetic::Layout& layout) {
  std::vector<uint8_t> counts(layout.pages);
  CrawlReader(output).scan([&](const Record& record) {
    const Page& page = record.page;
    if (record.kind != RecordKind::page || page.purpose != Purpose::page) return;
    const auto id = layout.find_url(page.url);
    if (!id) throw Error(fmt::format("{} was crawled, but is not in the synthetic web", page.url));
    if (page.outcome != Outcome::ok)
      throw Error(fmt::format("{} ended as {}: {}", page.url, name(page.outcome), page.error));
    const auto& links = page.content.links;  // The last one is at the foot of the page.
    if (page.content.title.empty() || links.empty() || !links.back().url.ends_with(synthetic::forbidden_path))
      throw Error(fmt::format("the record of {} is not whole", page.url));
    ++counts[layout.index_of(*id)];
  });
  return counts;
}

}  // namespace

SyntheticCrawl::SyntheticCrawl(const synthetic::WebOptions& options)
    : web_(options), scratch_("weft-synthetic") {}

Config SyntheticCrawl::config(const std::filesystem::path& output,
                              const std::vector<std::string>& overrides) const {
  std::string toml = fmt::format(R"(scope.mode = "any"
[fetch]
proxy = ""
dns_servers = ["{}"]
allow_addresses = ["127.0.0.0/8"]
)",
                                 web_.dns_server());
  if (web_.layout().tls) {
    replace_file(scratch_.path() / "root.pem", web_.root_certificate());
    toml += "ca_file = \"root.pem\"\n";
  }
  replace_file(scratch_.path() / "synthetic.toml", toml);
  Config made = load_config({scratch_.path() / "synthetic.toml", overrides}, warn);
  made.settings.output = output.empty() ? scratch_.path() / "crawl" : output;
  made.seeds = web_.front_pages();
  return made;
}

void SyntheticCrawl::verify(const std::filesystem::path& output) const {
  if (const uint64_t count = web_.tally().counters().forbidden_requests; count != 0)
    throw Error(fmt::format("{} requests were for a page that robots.txt forbids", with_commas(count)));
  require_once_each(records_by_page(output, web_.layout()), web_.layout(), "recorded");
  require_once_each(web_.tally().requests_by_page(), web_.layout(), "requested");
}

}  // namespace weft::cli
