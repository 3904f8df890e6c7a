// Any bytes through both engines. The first byte chooses the options; the rest is the page.

#include <cassert>

#include "content/byline.hpp"
#include "content/main_content.hpp"
#include "core/text.hpp"
#include "parser/media_type.hpp"
#include "parser/page_parser.hpp"
#include "parser/script_signs.hpp"

namespace weft {
namespace {

void check_text([[maybe_unused]] std::string_view text) {
  assert(to_valid_utf8(text) == text);
  assert(text.find("  ") == std::string_view::npos &&
         text.find_first_of("\t\n\f\r") == std::string_view::npos);
}

void check_url([[maybe_unused]] std::string_view url) {
  assert(url.starts_with("http://") || url.starts_with("https://"));
  assert(url.find_first_of("# \t\r\n") == std::string_view::npos);
}

void check(const Content& content) {
  for (const std::string_view text :
       {content.title, content.description, content.keywords, content.lang, content.text})
    check_text(text);
  for (const Link& link : content.links) {
    check_url(link.url);
    check_text(link.text);
    check_text(link.rel);
  }
  for (const Image& image : content.images) {
    check_url(image.url);
    check_text(image.alt.value_or(""));
  }
  for (const Meta& meta : content.meta) check_text(meta.content.value_or(""));
  for (const Heading& heading : content.headings) check_text(heading.text);
  for (const Requisite& requisite : content.requisites) check_url(requisite.url);
}

void check_main_content(const Page& page) {
  MainContent main_content;
  main_content.read(page);
  const Byline byline = main_content.byline();
  for (const std::string_view text : {main_content.text(), main_content.markdown(), main_content.other_text(),
                                      std::string_view(byline.author)})
    assert(to_valid_utf8(text) == text);
}

}  // namespace
}  // namespace weft

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace weft;
  if (size == 0) return 0;
  constexpr std::string_view content_types[] = {"", "text/html; charset=utf-8",
                                                "text/html; charset=shift_jis", "application/xhtml+xml"};
  static const Url url = Url::parse("https://a.test/b/c?d").value();
  const std::string_view page(reinterpret_cast<const char*>(data) + 1, size - 1);
  if (has_xhtml_root(page)) assert(page.find('<') != std::string_view::npos);
  for (const ParserEngine engine : {ParserEngine::fast, ParserEngine::gumbo}) {
    PageParser parser({.engine = engine,
                       .requisites = (data[0] & 4) != 0,
                       .media = (data[0] & 4) != 0,
                       .link_details = (data[0] & 4) != 0,
                       .whole_page = (data[0] & 4) != 0});
    Content content;
    ScriptSignReader().read(parser.parse(page, url, content_types[data[0] & 3], content).page);
    check(content);
    check_main_content({.url = url.str(), .content = content});
  }
  return 0;
}
