#pragma once

#include <deque>

#include "core/response.hpp"
#include "parser/body_kind.hpp"
#include "parser/documents/pdf.hpp"
#include "parser/items/item_extractor.hpp"
#include "parser/page_parser.hpp"
#include "parser/requisite_finder.hpp"

namespace weft {

// Notes that a page's body was not read whole. If several things go wrong, its record names the first.
void cut_short(Page& page, Outcome outcome, Truncation truncation, std::string_view error);

// Turns a decoded body into a page's content, for a crawl, `weft parse` and `weft reparse` alike. It reads
// HTML with its items, text files, Markdown, PDFs, style sheets and scripts. Each thread owns one.
//
// The content borrows from the body, and from this reader until the next read().
class BodyReader {
 public:
  // What a body was read as.
  enum class Reading : uint8_t { nothing, html, text_file, pdf, cancelled };

  // `is_cancelled` is asked while a PDF is read. Throws UsageError if parser.pdf is set and can't work.
  explicit BodyReader(const Settings& settings, std::function<bool()> is_cancelled = {});

  // Fills in the empty content of `page`, whose `content_type` is set, and names any problem in its outcome
  // and error. Unless the body `is_subject` of the crawl, it gives no items and only HTML gives text.
  Reading read(std::string_view body, const Url& url, Page& page, bool is_subject = true);
  // The same for a body whose kind is known by other means than its Content-Type and URL.
  Reading read_as(BodyKind kind, std::string_view body, const Url& url, Page& page);

  // The same for the DOM that a browser has made of an HTML page.
  void read_dom(std::string_view dom, const Url& url, Page& page);
  // How the last body that was HTML was read. It lasts as long as the content.
  const ParseReport& html_report() const { return html_report_; }

  // Adds what the Refresh and X-Robots-Tag headers say. Call it after any read().
  void read_headers(const Response& response, Page& page);
  // Takes the text and its outline out of the page, unless the crawl stores them.
  void drop_unstored_text(Page& page) const;

 private:
  Reading read_html(std::string_view body, std::string_view content_type, const Url& url, Page& page,
                    bool wants_items);
  Reading read_text_file(BodyKind kind, std::string_view body, const Url& url, Page& page);
  Reading read_pdf(std::string_view body, const Url& url, Page& page);
  void read_converted(documents::Converted converted, const Url& url, Page& page);

  const Settings& settings_;
  PageParser parser_;
  ParseReport html_report_;
  ItemExtractor items_;
  RequisiteFinder requisites_;
  std::optional<documents::PdfConverter> pdf_;
  std::deque<std::string> kept_;  // The text that the content borrows and that nothing else owns.
  std::string refresh_target_;
};

}  // namespace weft
