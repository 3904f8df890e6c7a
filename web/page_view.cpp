#include "web/page_view.hpp"

#include <boost/json/parse.hpp>
#include <unordered_map>

#include "content/byline.hpp"
#include "content/main_content.hpp"
#include "core/domain.hpp"
#include "core/route.hpp"
#include "core/url.hpp"
#include "core/utf8.hpp"
#include "store/export/item_rows.hpp"
#include "store/json_values.hpp"
#include "web/responses.hpp"

namespace weft::web {
namespace {

namespace json = boost::json;

constexpr size_t max_text_bytes = 20'000;
constexpr size_t max_markdown_bytes = 1'000'000;
constexpr size_t max_items = 1000;

std::string beginning(std::string_view text, size_t most_bytes) {
  return std::string(utf8_prefix(text, most_bytes)) + (text.size() > most_bytes ? "…" : "");
}

json::object item_list(const Page& page) {
  const std::vector<Item>& items = page.content.items;
  json::array first;
  for (size_t i = 0; i < std::min(items.size(), max_items); ++i) {
    std::string object;
    append_item_json(page, items[i], object);
    first.push_back(json::parse(object));
  }
  return {{"total", items.size()}, {"first", std::move(first)}};
}

json::object to_object(const Page& page, const SiteTemplates* templates) {
  MainContent main_content;
  main_content.read(page, templates);
  const Byline byline = main_content.byline();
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
          {"text", text_or_null(beginning(content.text, max_text_bytes))},
          {"author", text_or_null(byline.author)},
          {"published", text_or_null(byline.published)},
          {"rendered", page.rendered},
          {"markdown", text_or_null(beginning(main_content.markdown(), max_markdown_bytes))},
          {"items", item_list(page)}};
}

json::object to_object(const Skipped& skipped) {
  return {{"reason", name(skipped.reason)},
          {"detail", text_or_null(skipped.detail)},
          {"depth", skipped.depth},
          {"parent", text_or_null(skipped.parent)}};
}

// Each other URL that the page links to, once, with the first words that it is given. Style sheets and the
// like come last.
std::vector<Link> distinct_links(const Page& page) {
  std::vector<Link> all = page.content.links;
  std::stable_partition(all.begin(), all.end(), [](const Link& link) { return link.tag != LinkTag::link; });
  std::vector<Link> distinct;
  std::unordered_map<std::string_view, size_t> places;
  for (const Link& link : all) {
    if (link.url == page.url) continue;
    const auto [place, is_new] = places.try_emplace(link.url, distinct.size());
    if (is_new) distinct.push_back(link);
    std::string_view& text = distinct[place->second].text;
    for (const std::string_view words : {link.text, link.label, link.tag == LinkTag::link ? link.rel : ""}) {
      if (text.empty()) text = words;
    }
  }
  return distinct;
}

json::object link_object(std::string_view url, std::string_view text) {
  return {{"url", url}, {"text", text_or_null(text)}};
}

json::object links_out(const Record& record, Window window) {
  const auto links = record.kind == RecordKind::skipped ? std::vector<Link>() : distinct_links(record.page);
  json::array first;
  for (size_t i = 0; i < links.size(); ++i) {
    if (window.holds(i)) first.push_back(link_object(links[i].url, links[i].text));
  }
  return {{"total", links.size()}, {"first", std::move(first)}};
}

std::string requested_url(const Parameters& parameters) {
  const std::optional<std::string> url = parse_with_route(parameters.text("url"));
  if (!url) throw UsageError("url must be an http or https URL");
  return *url;
}

HttpResponse no_record() { return failure(404, "the crawl has no record of this URL"); }

}  // namespace

HttpResponse PageView::record(const Parameters& parameters) {
  const std::string url = requested_url(parameters);
  const std::lock_guard lock(mutex_);
  json::object view;
  const bool found = find(url, [&](const Record& record) {
    const bool skipped = record.kind == RecordKind::skipped;
    const bool has_outline = !skipped && !record.page.content.outline.empty();
    view["url"] = record.url();
    view["page"] =
        skipped ? json::value() : to_object(record.page, has_outline ? &templates_for(url) : nullptr);
    view["skipped"] = skipped ? to_object(record.skipped) : json::value();
    view["links_out"] = links_out(record, {0, 1000});
  });
  if (!found) return no_record();
  view["links_in"] = links_in(url, {0, 50});
  return json_response(view);
}

HttpResponse PageView::links(const Parameters& parameters) {
  const std::string url = requested_url(parameters);
  const Window window = parameters.window();
  const std::string direction = parameters.text("direction");
  if (direction != "in" && direction != "out") throw UsageError("direction is in or out");
  const std::lock_guard lock(mutex_);
  if (direction == "in") return json_response(links_in(url, window));
  HttpResponse response = no_record();
  find(url, [&](const Record& record) { response = json_response(links_out(record, window)); });
  return response;
}

bool PageView::find(std::string_view url, const RecordVisitor& visit) {
  index_.refresh();
  return std::ranges::any_of(index_.crawls(),
                             [&](const CrawlReader& crawl) { return crawl.find(url, visit); });
}

// An export learns from every page of the site. This stops early, so that a page of a huge site opens
// quickly.
const SiteTemplates& PageView::templates_for(std::string_view url) {
  constexpr size_t most_pages = 2000;
  const std::string site(without_www(UrlView(url).host()));
  const PageFilter filter = PageFilter::of_site(site);
  const PageList::Version version = pages_.snapshot(SIZE_MAX, std::chrono::milliseconds(100)).version;
  std::vector<PageList::Place> places;
  pages_.for_each_url(filter, version, [&](PageList::Place place, Fate fate) {
    if (!fate.skipped && places.size() < most_pages) places.push_back(place);
  });
  if (!templates_ || templates_source_ != std::pair(site, places.size())) {
    templates_.emplace();
    templates_source_ = {site, places.size()};
    pages_.read(places, [&](const Record& record) { templates_->learn(record.page); });
  }
  return *templates_;
}

json::object PageView::links_in(std::string_view url, Window window) {
  const search::Inlinks inlinks = index_.links_to(url, window.offset, window.limit);
  json::array first;
  for (const search::Inlinks::Source& source : inlinks.first)
    first.push_back(link_object(source.url, source.text));
  return {{"total", number_or_null(inlinks.total)},
          {"pending_records", index_.coverage().pending_records},
          {"first", std::move(first)}};
}

}  // namespace weft::web
