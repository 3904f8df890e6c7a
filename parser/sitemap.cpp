#include "parser/sitemap.hpp"

#include <fmt/format.h>

#include "core/ascii.hpp"
#include "core/route.hpp"
#include "core/text.hpp"
#include "parser/charset/convert.hpp"
#include "parser/charset/sniff.hpp"
#include "parser/content_coding.hpp"
#include "parser/decompressors.hpp"
#include "parser/sitemap_list.hpp"
#include "parser/text_file.hpp"

namespace weft {
namespace {

bool is_absolute(std::string_view text) {
  return ascii::istarts_with(text, "http://") || ascii::istarts_with(text, "https://");
}

// A file is a list of URLs if most of its first lines hold a URL and nothing else.
bool is_url_list(std::string_view text) {
  constexpr int sampled_lines = 100;
  int urls = 0;
  int others = 0;
  while (!text.empty() && urls + others < sampled_lines) {
    const std::string_view line = ascii::trim(take_line(text));
    if (line.empty() || line.starts_with('#')) continue;
    ++(is_absolute(line) && line.find_first_of(" \t<") == std::string_view::npos ? urls : others);
  }
  return urls > others;
}

bool read_url_list(std::string_view text, bool whole, SitemapList& list) {
  if (!whole) text = text.substr(0, text.find_last_of("\r\n") + 1);
  if (!is_url_list(text)) return false;
  while (!text.empty() && !list.stopped()) {
    const std::string_view line = ascii::trim(take_line(text));
    if (is_absolute(line)) list.add(SitemapList::Kind::page, line);
  }
  return true;
}

// Drops the warnings and debugging comments that scripts print before the XML declaration. If a document has
// already begun there, such as an HTML page that quotes XML, nothing is dropped.
std::string_view without_preamble(std::string_view text) {
  constexpr size_t longest_preamble = 8 << 10;
  const size_t start = text.substr(0, longest_preamble).find("<?xml ");
  if (start == npos) return text;
  const std::string preamble = ascii::lowered(text.substr(0, start));
  const auto opens = [&](std::string_view name) { return preamble.find('<' + ascii::lowered(name)) != npos; };
  const bool in_document = std::ranges::any_of(std::array{"!doctype", "html", "title", "body"}, opens) ||
                           std::ranges::any_of(sitemap_roots, opens);
  return in_document ? text : text.substr(start);
}

// Encoding labels are often wrong, so they count only if the file is not valid UTF-8. The XML declaration's
// label then wins over the Content-Type header's.
bool read_xml(std::string_view xml, std::string_view content_type, SitemapList& list) {
  const charset::Utf8 utf8 = charset::check_utf8(xml);
  if (utf8 != charset::Utf8::invalid) return read_sitemap_xml(xml, list);
  const bool declared = xml.substr(0, xml.find('>')).find("encoding") != npos;
  html::TokenizerMemory memory;
  const charset::Sniffed found = charset::sniff_encoding(xml, utf8, declared ? "" : content_type, memory);
  const bool possible = !found.encoding->is_replacement() && !found.encoding->is_utf16();
  return read_sitemap_xml(possible ? charset::to_utf8(xml, *found.encoding) : to_valid_utf8(xml), list);
}

}  // namespace

void SitemapList::add(Kind kind, std::string_view location, const Url& base) {
  location = ascii::trim(location);
  const auto url = location.empty() || stopped() ? std::nullopt : base.resolve(location);
  if (!url) return;
  if (sitemap_.pages.size() + sitemap_.sitemaps.size() == max_sitemap_urls)
    return stop(fmt::format("more than {} URLs", with_commas(max_sitemap_urls)));
  if (kind == Kind::sitemap) return sitemap_.sitemaps.push_back(url->str());
  sitemap_.pages.push_back(keeps_routes_ ? url->str() + route_in(location) : url->str());
  sitemap_.lastmods.resize(sitemap_.pages.size());
}

void SitemapList::date_pages(size_t first, WallTime lastmod) {
  for (size_t i = first; i < pages(); ++i) sitemap_.lastmods[i] = lastmod;
}

void SitemapList::stop(std::string problem) {
  if (!stopped()) sitemap_.problem = std::move(problem);
}

std::optional<Sitemap> parse_sitemap(std::string_view body, const Url& url, std::string_view content_type,
                                     bool routes) {
  ContentDecoder decoder;
  const DecodedBody file = decoder.decode(body, is_gzip(body) ? "gzip" : "", max_sitemap_bytes);
  const bool whole = file.state == DecodedBody::State::whole;
  std::string storage;
  const std::string_view text = published_text(file.bytes, storage);
  const std::string_view markup = without_preamble(ascii::trim(text));

  SitemapList list(url, routes);
  const bool recognised =
      markup.starts_with('<') ? read_xml(markup, content_type, list) : read_url_list(text, whole, list);
  if (!recognised) return std::nullopt;
  Sitemap sitemap = list.take();
  if (file.state == DecodedBody::State::too_large) {
    sitemap.problem = fmt::format("larger than {} MiB", max_sitemap_bytes >> 20);
  } else if (!whole) {
    sitemap.problem = "damaged gzip data";
  }
  return sitemap;
}

}  // namespace weft
