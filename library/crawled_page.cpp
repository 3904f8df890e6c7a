#include "library/crawled_page.hpp"

#include "store/export/tables.hpp"

namespace weft {
namespace {

CrawledPage::Item public_item(const Item& item) {
  CrawledPage::Item result{.rule = item.rule};
  for (const ItemField& field : item.fields)
    result.fields.push_back({field.name, field.is_list, field.values});
  return result;
}

}  // namespace

CrawledPage CrawledPage::Source::public_form(const Page& page) {
  derived_.turn_to(page);
  content_hash_ = page.content_hash ? to_hex(*page.content_hash) : "";
  const Content& content = page.content;
  CrawledPage result{.url = page.url,
                     .outcome = name(page.outcome),
                     .error = page.latest_error(),
                     .status = page.status,
                     .fetched_at = page.fetched_at,
                     .depth = page.depth,
                     .parent = page.parent,
                     .content_type = page.content_type,
                     .bytes = page.bytes,
                     .truncated = page.truncation != Truncation::none,
                     .redirect_to = page.redirect_to,
                     .title = content.title,
                     .description = content.description,
                     .keywords = content.keywords,
                     .lang = content.lang,
                     .canonical = content.canonical,
                     .text = content.text,
                     .noindex = content.noindex,
                     .elapsed_ms = page.elapsed_ms,
                     .content_hash = content_hash_,
                     .truncation = name(page.truncation),
                     .change = name(page.change),
                     .json_ld = content.json_ld,
                     .rendered = page.rendered,
                     .source = this};
  for (const weft::Link& link : content.links)
    result.links.push_back({link.url, name(link.tag), link.text, link.rel});
  for (const weft::Meta& tag : content.meta) result.meta.push_back({tag.name, tag.content.value_or("")});
  for (const weft::Image& image : content.images)
    result.images.push_back({image.url, image.alt.value_or(""), image.title, image.width, image.height});
  for (const weft::Heading& heading : content.headings)
    result.headings.push_back({heading.level, heading.text});
  for (const weft::Item& item : content.items) result.items.push_back(public_item(item));
  return result;
}

MainContent& CrawledPage::Source::main_content() {
  if (learn_) std::exchange(learn_, nullptr)(templates_);
  return derived_.main_content();
}

std::string_view CrawledPage::author() const {
  return source != nullptr ? source->byline().author : std::string_view();
}
std::string_view CrawledPage::published() const {
  return source != nullptr ? source->byline().published : std::string_view();
}
std::string_view CrawledPage::main_text() const {
  return source != nullptr ? source->main_content().text() : std::string_view();
}
std::string_view CrawledPage::markdown() const {
  return source != nullptr ? source->main_content().markdown() : std::string_view();
}

}  // namespace weft
