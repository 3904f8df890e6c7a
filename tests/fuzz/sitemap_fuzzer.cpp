// Any bytes as a sitemap, as the inside of one, as a compressed body and as a style sheet.

#include <cassert>

#include "parser/content_coding.hpp"
#include "parser/css.hpp"
#include "parser/javascript.hpp"
#include "parser/sitemap.hpp"

namespace weft {
namespace {

std::optional<Sitemap> checked_sitemap(std::string_view body) {
  static const Url base = Url::parse("https://a.test/maps/1").value();
  auto sitemap = parse_sitemap(body, base);
  if (!sitemap) return sitemap;
  assert(sitemap->pages.size() + sitemap->sitemaps.size() <= max_sitemap_urls);
  for (const auto* urls : {&sitemap->pages, &sitemap->sitemaps}) {
    for (const std::string& url : *urls) assert(Url::parse(url).value().str() == url);
  }
  return sitemap;
}

void check_decoding(std::string_view body, std::string_view coding) {
  constexpr size_t limit = 1 << 12;
  static ContentDecoder decoder;
  const DecodedBody decoded = decoder.decode(body, coding, limit);
  assert(decoded.bytes.size() <= limit);
  assert(decoded.state != DecodedBody::State::undecodable || decoded.bytes.empty());
  assert(decoded.state != DecodedBody::State::too_large || decoded.bytes.size() == limit);
}

}  // namespace
}  // namespace weft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace weft;
  const std::string_view input(reinterpret_cast<const char*>(data), size);
  checked_sitemap(input);
  // Whatever follows, an entry that was read is kept.
  const auto sitemap = checked_sitemap("<urlset><url><loc>/first</loc></url><url><loc>" + std::string(input));
  assert(sitemap && sitemap->pages.at(0) == "https://a.test/first");
  for (const char* coding : {"gzip", "deflate", "br", "zstd"}) check_decoding(input, coding);
  for (const CssReference& reference : css_references(input)) assert(!reference.text.empty());
  for (const std::string& specifier : script_references(input).imports) assert(!specifier.empty());
  return 0;
}
