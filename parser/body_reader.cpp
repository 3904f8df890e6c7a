#include "parser/body_reader.hpp"

#include "core/ascii.hpp"
#include "parser/documents/decode_text.hpp"
#include "parser/documents/markdown.hpp"
#include "parser/documents/plain_text.hpp"
#include "parser/html/microsyntax.hpp"
#include "parser/media_type.hpp"
#include "parser/robots_directives.hpp"

namespace weft {
namespace {

bool is_html_body(MediaKind media, std::string_view body) {
  if (has_pdf_signature(body)) return false;
  return media == MediaKind::html || (media == MediaKind::unknown && looks_like_html(body)) ||
         (media == MediaKind::xml && has_xhtml_root(body));
}

void note_limit(Page& page, std::string_view limit) {
  if (!limit.empty()) cut_short(page, Outcome::too_complex, Truncation::unspecified, limit);
}

}  // namespace

void cut_short(Page& page, Outcome outcome, Truncation truncation, std::string_view error) {
  if (page.outcome != Outcome::ok) return;
  page.outcome = outcome;
  page.truncation = truncation;
  page.error = error;
}

BodyReader::BodyReader(const Settings& settings, std::function<bool()> is_cancelled)
    : settings_(settings),
      parser_({.engine = settings.parser.engine,
               .requisites = settings.scope.requisites,
               .agent = settings.politeness.agent,
               .media = settings.scope.check_links || settings.scope.requisites,
               .link_details = settings.scope.check_links,
               .routes = settings.render.is_on(),
               .whole_page = settings.wants_whole_pages()}),
      items_(settings.items),
      requisites_(settings.wants_whole_pages()) {
  if (settings.parser.pdf) pdf_.emplace(settings.fetch.timeout, std::move(is_cancelled));
}

BodyReader::Reading BodyReader::read(std::string_view body, const Url& url, Page& page, bool is_subject) {
  const MediaKind media = media_kind(page.content_type);
  if (is_html_body(media, body)) return read_html(body, page.content_type, url, page, is_subject);
  if (settings_.scope.requisites && !requisites_.read(body, url, page)) note_limit(page, "too many URLs");
  const BodyKind kind = has_pdf_signature(body) ? BodyKind::pdf : body_kind(page.content_type, url.str());
  return is_subject && kind != BodyKind::markup ? read_as(kind, body, url, page) : Reading::nothing;
}

BodyReader::Reading BodyReader::read_as(BodyKind kind, std::string_view body, const Url& url, Page& page) {
  switch (kind) {
    case BodyKind::markup: return read_html(body, page.content_type, url, page, true);
    case BodyKind::text:
    case BodyKind::markdown: return read_text_file(kind, body, url, page);
    case BodyKind::pdf: return read_pdf(body, url, page);
    case BodyKind::other: break;
  }
  return Reading::nothing;
}

void BodyReader::read_dom(std::string_view dom, const Url& url, Page& page) {
  read_html(dom, "text/html; charset=utf-8", url, page, true);
}

BodyReader::Reading BodyReader::read_html(std::string_view body, std::string_view content_type,
                                          const Url& url, Page& page, bool wants_items) {
  const ParseReport& report = html_report_ = parser_.parse(body, url, content_type, page.content);
  note_limit(page, report.limit);
  if (wants_items) note_limit(page, items_.extract(report.page, url, page.content, report.encoding));
  return Reading::html;
}

BodyReader::Reading BodyReader::read_text_file(BodyKind kind, std::string_view body, const Url& url,
                                               Page& page) {
  const auto text = documents::decode_text(body, page.content_type);
  if (!text) return Reading::nothing;
  const bool is_markdown = kind == BodyKind::markdown;
  read_converted(is_markdown ? documents::convert_markdown(*text) : documents::convert_plain_text(*text), url,
                 page);
  Content& content = page.content;
  if (is_markdown && content.title.empty() && !content.headings.empty())
    content.title = content.headings.front().text;
  return Reading::text_file;
}

BodyReader::Reading BodyReader::read_pdf(std::string_view body, const Url& url, Page& page) {
  if (!pdf_) return Reading::nothing;
  auto converted = pdf_->convert(body);
  if (!converted) return Reading::cancelled;
  read_converted(std::move(*converted), url, page);
  return Reading::pdf;
}

void BodyReader::read_converted(documents::Converted converted, const Url& url, Page& page) {
  kept_.clear();
  const std::string_view problem = kept_.emplace_back(std::move(converted.problem));
  if (converted.passed_limit) note_limit(page, problem);
  // A file that arrived whole and can't be read is no failure to fetch, so its outcome stays.
  if (page.error.empty()) page.error = problem;
  const std::string_view html = kept_.emplace_back(std::move(converted.html));
  note_limit(page, parser_.parse_converted(html, url, page.content).limit);
}

void BodyReader::read_headers(const Response& response, Page& page) {
  // The Refresh header does what <meta http-equiv=refresh> does.
  if (const auto reference = html::refresh_url(response.refresh);
      !reference.empty() && response.status / 100 == 2) {
    if (const auto target = Url::parse(page.url).value().resolve(reference)) {
      refresh_target_ = target->str();
      page.content.links.push_back({.url = refresh_target_, .tag = LinkTag::meta});
    }
  }
  for (std::string_view rest = response.robots_tag; !rest.empty();) {
    const auto directives =
        parse_robots_directives(ascii::take_field(rest, '\n'), settings_.politeness.agent);
    page.content.noindex |= directives.noindex;
    page.content.nofollow |= directives.nofollow;
  }
}

void BodyReader::drop_unstored_text(Page& page) const {
  if (settings_.store.text) return;
  page.content.outline = {};
  if (!page.content.text.empty()) page.dropped_text_hash = hash64(std::exchange(page.content.text, {}));
}

}  // namespace weft
