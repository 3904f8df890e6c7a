#include "synthetic/pages.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "synthetic/markup.hpp"

namespace weft::synthetic {
namespace {

constexpr size_t masthead_index = 0;
constexpr size_t footer_index = 1;
constexpr size_t first_article_index = 2;

constexpr uint64_t children_per_page = 8;
constexpr uint64_t bytes_per_related_link = 6'000;
// Rough sizes of the rest of a page, from which the size of its article is worked out.
constexpr uint64_t bytes_per_link = 1'100;
constexpr uint64_t listed_link_bytes = 75;
constexpr uint64_t own_text_bytes = 750;

// A part may be larger than deflate's window, so that compressing each part by itself loses little.
constexpr uint64_t max_part_bytes = 64'000;
// The stock of parts is so large that the store's compression seldom meets the same part twice.
constexpr uint64_t max_stock_bytes = 32'000'000;

void list_link(std::string& list, const std::string& href, uint64_t number) {
  list.append("<li><a href=\"").append(href).append("\">").append(page_label(number)).append("</a></li>\n");
}

std::string metadata(const std::string& url, const std::string& heading, const std::string& lead) {
  return fmt::format(R"(<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<title>{1}</title>
<meta name="description" content="{2}">
<meta property="og:title" content="{1}">
<meta property="og:type" content="article">
<link rel="canonical" href="{0}">
)",
                     url, heading, lead);
}

}  // namespace

Pages::Pages(const Layout& layout, const PageStyle& style) : layout_(layout), style_(style) {
  uint64_t taken = own_text_bytes;
  for (const Markup& markup : {masthead(style.bytes / 12, layout.pages / layout.hosts), footer()}) {
    stock_.push_back({Splice(markup.html, style.gzip), markup.links});
    taken += markup.html.size();
  }
  const uint64_t percent = layout.hosts > 1 ? style.cross_host_percent : 0;
  const uint64_t cross_host_links = style.bytes / bytes_per_link * percent / (100 - percent);
  taken += (style.bytes / bytes_per_related_link + cross_host_links) * listed_link_bytes;
  stock_article_parts(style.bytes - taken);
}

void Pages::stock_article_parts(uint64_t bytes_per_page) {
  parts_per_page_ = 1 + bytes_per_page / max_part_bytes;
  const uint64_t part_bytes = bytes_per_page / parts_per_page_;
  const uint64_t count = std::min(max_stock_bytes / part_bytes, layout_.pages * parts_per_page_);
  for (uint64_t index = 0; index < count; ++index) {
    Markup markup = article_part(part_bytes, layout_.pages / layout_.hosts, Random(index));
    stock_.push_back({Splice(std::move(markup.html), style_.gzip), markup.links});
  }
}

void Pages::append_body(PageId page, std::string& out) const {
  SplicedBody body(out, style_.gzip);
  uint64_t links = 0;
  const auto add_part = [&](size_t index) {
    body.add(stock_[index].splice);
    links += stock_[index].links;
  };
  Random random(~layout_.index_of(page));
  const std::string heading = title(random);
  const std::string lead = sentence(random);
  body.add(metadata(layout_.url_of(page), heading, lead));
  add_part(masthead_index);
  body.add("<h1>" + heading + "</h1>\n<p class=\"article__lead\">" + lead + sentence(random) + "</p>\n");
  for (uint64_t part = 0; part < parts_per_page_; ++part)
    add_part(first_article_index + random.below(stock_.size() - first_article_index));
  body.add(link_list(page, links + stock_[footer_index].links, random));
  add_part(footer_index);
  body.finish();
}

std::string Pages::link_list(PageId page, uint64_t links_so_far, Random& random) const {
  std::string list = "<ul class=\"related\">\n";
  const auto list_neighbour = [&](uint64_t number) {
    list_link(list, page_path(number), number);
    ++links_so_far;
  };
  const uint64_t neighbours = layout_.pages_on(page.host);
  const uint64_t first_child = page.number * children_per_page + 1;
  for (uint64_t child = first_child; child < std::min(first_child + children_per_page, neighbours); ++child)
    list_neighbour(child);
  for (uint64_t count = 1 + style_.bytes / bytes_per_related_link; count > 0; --count)
    list_neighbour(random.below(neighbours));

  // The number of links to other hosts is rounded up or down at random, to be right on average.
  const uint64_t own_percent = 100 - style_.cross_host_percent;
  uint64_t away = (links_so_far * style_.cross_host_percent + random.below(own_percent)) / own_percent;
  for (; away > 0 && layout_.hosts > 1; --away) {
    const uint64_t host = (page.host + 1 + random.below(layout_.hosts - 1)) % layout_.hosts;
    const uint64_t number = random.below(layout_.pages_on(host));
    list_link(list, layout_.url_of({host, number}), number);
  }
  return list + "</ul>\n";
}

}  // namespace weft::synthetic
