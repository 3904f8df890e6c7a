#include "web/page_view.hpp"

#include <boost/json/serialize.hpp>

#include "core/utf8.hpp"
#include "store/json_values.hpp"

namespace weft::web {
namespace {

namespace json = boost::json;

constexpr size_t max_links = 1000;
constexpr size_t max_text_bytes = 20'000;

std::string beginning(std::string_view text) {
  return std::string(utf8_prefix(text, max_text_bytes)) + (text.size() > max_text_bytes ? "…" : "");
}

json::object to_object(const Page& page) {
  const Content& content = page.content;
  return {{"outcome", name(page.outcome)},
          {"status", page.status != 0 ? json::value(page.status) : json::value()},
          {"error", text_or_null(page.latest_error())},
          {"fetched_at", to_rfc3339(page.fetched_at)},
          {"elapsed_ms", page.elapsed_ms},
          {"depth", page.depth},
          {"parent", text_or_null(page.parent)},
          {"content_type", text_or_null(page.content_type)},
          {"bytes", number_or_null(page.bytes)},
          {"redirect_to", text_or_null(page.redirect_to)},
          {"title", text_or_null(content.title)},
          {"description", text_or_null(content.description)},
          {"keywords", text_or_null(content.keywords)},
          {"lang", text_or_null(content.lang)},
          {"canonical", text_or_null(content.canonical)},
          {"noindex", content.noindex},
          {"text", text_or_null(beginning(content.text))}};
}

json::object to_object(const Skipped& skipped) {
  return {{"reason", name(skipped.reason)},
          {"detail", text_or_null(skipped.detail)},
          {"depth", skipped.depth},
          {"parent", text_or_null(skipped.parent)}};
}

template <typename Links>
json::object link_list(uint64_t total, const Links& links) {
  json::array first;
  for (size_t i = 0; i < std::min(links.size(), max_links); ++i)
    first.push_back(json::object{{"url", links[i].url}, {"text", text_or_null(links[i].text)}});
  return {{"total", total}, {"first", std::move(first)}};
}

}  // namespace

std::optional<std::string> page_view(search::Index& index, std::string_view url) {
  const search::Inlinks inlinks = index.links_to(url);
  json::object view;
  const auto describe = [&](const Record& record) {
    const bool skipped = record.kind == RecordKind::skipped;
    std::vector<Link> links = skipped ? std::vector<Link>() : record.page.content.links;
    // Style sheets and the like come last.
    std::stable_partition(links.begin(), links.end(),
                          [](const Link& link) { return link.tag != LinkTag::link; });
    view["url"] = record.url();
    view["page"] = skipped ? json::value() : to_object(record.page);
    view["skipped"] = skipped ? to_object(record.skipped) : json::value();
    view["links_in"] = link_list(inlinks.total, inlinks.first);
    view["links_out"] = link_list(links.size(), links);
  };
  for (const CrawlReader& crawl : index.crawls()) {
    if (crawl.find(url, describe)) return json::serialize(view);
  }
  return std::nullopt;
}

}  // namespace weft::web
