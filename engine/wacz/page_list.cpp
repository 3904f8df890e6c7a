#include "engine/wacz/page_list.hpp"

#include <fmt/core.h>

#include <boost/json/serialize.hpp>

#include "core/route.hpp"
#include "parser/body_kind.hpp"
#include "store/export/batch.hpp"

namespace weft::wacz {
namespace {

// ReplayWeb.page reads all of pages.jsonl before it shows anything.
constexpr uint64_t most_first_list_pages = 10'000;
constexpr uint64_t most_first_list_bytes = 128 << 20;

// A linked picture or download is in the index, but is no page.
bool belongs_in_page_list(const Record& record) {
  const Page& page = record.page;
  return record.kind == RecordKind::page && page.status / 100 == 2 &&
         (page.purpose == Purpose::page || page.purpose == Purpose::domain_root) &&
         (is_html_page(page) || body_kind(page.content_type, page.url) > BodyKind::markup);
}

// A replay at this time shows the page as it last worked, with its requisites as they were then.
WallTime replay_time(const Page& page) {
  return page.change == Change::unreachable ? page.archived_at : page.fetched_at;
}

std::string header_line(std::string_view id, std::string_view title) {
  return fmt::format(R"({{"format":"json-pages-1.0","id":"{}","title":"{}","hasText":true}})", id, title) +
         '\n';
}

std::string page_line(const Page& page) {
  const Hash128 id = hash128(page.url);
  boost::json::object line{{"id", fmt::format("{:016x}{:016x}", id.high, id.low)},
                           {"url", page.url},
                           {"ts", to_rfc3339(replay_time(page))},
                           {"title", page.content.title.empty() ? page.url : page.content.title}};
  if (page.depth == 0) line["seed"] = true;
  if (!page.content.text.empty()) line["text"] = page.content.text;
  return boost::json::serialize(line) + '\n';
}

}  // namespace

PageList write_page_list(Shards shards, CaptureTable& captures, Package& package) {
  Package::Part first(package, "pages/pages.jsonl");
  Package::Part rest(package, "pages/extraPages.jsonl");
  first.write(header_line("pages", "All Pages"));
  PageList list;
  int main_depth = INT_MAX;
  const Selection everything;
  Batch(shards, everything).scan([&](const Record& record) {
    if (!belongs_in_page_list(record)) return;
    const Page& page = record.page;
    const bool is_archived = captures.has_response(without_route(page.url), to_rfc3339(page.archived_at));
    ++(is_archived ? list.listed : list.left_out);
    if (!is_archived) return;
    Package::Part& part =
        list.listed <= most_first_list_pages && first.size() < most_first_list_bytes ? first : rest;
    if (part.size() == 0) part.write(header_line("extra-pages", "Extra Pages"));
    part.write(page_line(page));
    if (page.depth >= main_depth) return;
    main_depth = page.depth;
    list.main_url = page.url;
    list.main_date = replay_time(page);
  });
  first.close();
  rest.close();
  return list;
}

}  // namespace weft::wacz
