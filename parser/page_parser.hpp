#pragma once

#include <memory>

#include "core/records.hpp"
#include "core/settings.hpp"
#include "core/url.hpp"

namespace weft {

struct ParseOptions {
  ParserEngine engine = ParserEngine::fast;
  bool text = true;
  bool requisites = false;
  std::string agent = "weft";  // <meta name=AGENT> counts as meta robots too.
  bool media = false;
  bool link_details = false;
  bool routes = false;      // Links keep their routes: see core/route.hpp.
  bool whole_page = false;  // Requisites also come from inline scripts, import maps and inline frames.
  uint8_t frame_depth = 0;  // How many inline frames the page lies in.
};

struct ParseReport {
  std::string_view limit;     // The limit that cut the page short, in words; empty if it was read whole.
  std::string_view fallback;  // Why the fast engine handed the page to Gumbo; empty if it did not.
  std::string_view encoding;  // The name of the encoding that the page was read in.
  std::string_view page;      // The page as valid UTF-8, which lasts as long as the content.
};

// Turns the decoded bytes of an HTML page into content, in time linear in their size. Keeps its buffers
// from page to page, so each thread owns one.
class PageParser {
 public:
  explicit PageParser(ParseOptions options);
  ~PageParser();

  // Replaces `content`, whose views then borrow from this parser and from `body` until the next call.
  // `content_type` is the header's raw value, or empty.
  ParseReport parse(std::string_view body, const Url& url, std::string_view content_type, Content& content);
  // The same for HTML in UTF-8 that Weft has made from a text file, a PDF or a part of a page. It has no
  // template, so all of it counts as main content.
  ParseReport parse_converted(std::string_view html, const Url& url, Content& content);

 private:
  ParseReport parse(std::string_view body, const Url& url, std::string_view content_type, bool whole,
                    Content& content);

  struct State;
  std::unique_ptr<State> state_;
};

}  // namespace weft
