#include "parser/page_parser.hpp"

#include "parser/charset/convert.hpp"
#include "parser/charset/sniff.hpp"
#include "parser/html/fast_engine.hpp"
#include "parser/html/gumbo_engine.hpp"
#include "parser/media_type.hpp"

namespace weft {
namespace {

using charset::Encoding;
using charset::Utf8;

// After a larger page the buffers are given back, so that one giant does not hold memory for a whole crawl.
constexpr size_t largest_usual_page_bytes = 4 << 20;

constexpr size_t most_inline_frames = 32;
constexpr uint8_t most_inline_frame_depth = 2;

bool is_already_utf8(const Encoding& encoding, Utf8 bytes) {
  return bytes == Utf8::ascii ? encoding.keeps_ascii() : bytes == Utf8::valid && encoding.is_utf8();
}

}  // namespace

struct PageParser::State {
  explicit State(ParseOptions chosen) : options(std::move(chosen)), builder(options) {}

  std::string_view decode(std::string_view bytes, Utf8 utf8, const Encoding& encoding) {
    if (is_already_utf8(encoding, utf8)) return bytes;
    converted = charset::to_utf8(bytes, encoding);
    return converted;
  }

  // Whichever engine is asked first, the other takes over a page that it cannot read.
  ParseReport read(std::string_view page, bool xhtml, Content& content) {
    ParseReport report{.page = page};
    gumbo.clear();
    builder.begin(content);
    if (options.engine == ParserEngine::gumbo) {
      report.limit = gumbo.parse(page);
      if (report.limit.empty()) {
        gumbo.feed(builder);
      } else {
        fast.read(page, xhtml, builder);
      }
    } else if (const std::string_view reason = fast.read(page, xhtml, builder);
               !reason.empty() && gumbo.parse(page).empty()) {
      report.fallback = reason;
      builder.begin(content);
      gumbo.feed(builder);
    }
    return report;
  }

  // An iframe's srcdoc is a page within the page, whose requisites are the outer page's too.
  void read_inline_frames(const Url& base) {
    if (options.frame_depth == most_inline_frame_depth) return;
    if (!frame_parser) {
      ParseOptions inner = options;
      ++inner.frame_depth;
      frame_parser = std::make_unique<PageParser>(std::move(inner));
    }
    Content content;
    const auto frames = builder.inline_frames();
    for (const std::string_view frame : frames.first(std::min(frames.size(), most_inline_frames))) {
      frame_parser->parse_converted(frame, base, content);
      builder.adopt_requisites(content);
    }
  }

  ParseOptions options;
  html::ContentBuilder builder;
  html::TokenizerMemory memory;
  html::FastEngine fast{memory};
  html::GumboEngine gumbo{memory};
  std::unique_ptr<PageParser> frame_parser;
  std::string converted;
  bool oversized = false;
};

PageParser::PageParser(ParseOptions options) : state_(std::make_unique<State>(std::move(options))) {}
PageParser::~PageParser() = default;

ParseReport PageParser::parse(std::string_view body, const Url& url, std::string_view content_type,
                              Content& content) {
  return parse(body, url, content_type, false, content);
}

ParseReport PageParser::parse_converted(std::string_view html, const Url& url, Content& content) {
  return parse(html, url, "text/html; charset=utf-8", true, content);
}

ParseReport PageParser::parse(std::string_view body, const Url& url, std::string_view content_type,
                              bool whole, Content& content) {
  if (state_->oversized) state_ = std::make_unique<State>(state_->options);
  State& state = *state_;
  const bool too_long = body.size() > html::limits::page_bytes.most;
  body = body.substr(0, html::limits::page_bytes.most);

  const Utf8 utf8 = charset::check_utf8(body);
  const charset::Sniffed sniffed = charset::sniff_encoding(body, utf8, content_type, state.memory);
  body.remove_prefix(sniffed.bom_bytes);
  const bool xhtml = is_xhtml(content_type);
  const Encoding* encoding = sniffed.encoding;
  ParseReport report = state.read(state.decode(body, utf8, *encoding), xhtml, content);

  // A meta element beyond the prescan may declare another encoding. The page is then read again (HTML
  // Standard, "changing the encoding while parsing").
  if (const Encoding* declared = state.builder.declared_encoding();
      !sniffed.certain && declared != nullptr && declared != encoding) {
    encoding = declared;
    if (utf8 != Utf8::ascii || !encoding->keeps_ascii() || !sniffed.encoding->keeps_ascii())
      report = state.read(state.decode(body, utf8, *encoding), xhtml, content);
  }

  const QueryEncoder encoder = charset::query_encoder(*encoding);
  if (!state.builder.inline_frames().empty())
    state.read_inline_frames(state.builder.declared_base(url, encoder).value_or(url));
  state.builder.finish(url, encoder, whole);
  report.encoding = encoding->name;
  if (too_long) state.builder.reach(html::limits::page_bytes);
  if (!state.builder.limit().empty()) report.limit = state.builder.limit();
  state.oversized = body.size() > largest_usual_page_bytes || !report.limit.empty();
  return report;
}

}  // namespace weft
