#include <map>

#include "core/ascii.hpp"
#include "core/domain.hpp"
#include "core/special_urls.hpp"
#include "reports/report.hpp"
#include "reports/site_survey.hpp"

namespace weft::reports {
namespace {

// Browsers trust their own machine over http (Secure Contexts, "potentially trustworthy").
bool is_insecure(std::string_view url) {
  if (!url.starts_with("http:")) return false;
  const std::string_view host = UrlView(url).host();
  return !is_within(host, "localhost") && host != "[::1]" &&
         !(is_ip_literal(host) && host.starts_with("127."));
}

bool upgrades_requests(const Meta& meta) {
  return ascii::iequals(meta.name, "content-security-policy") &&
         ascii::lowered(meta.content.value_or("")).find("upgrade-insecure-requests") != npos;
}

// The insecure URLs that a browser loads as parts of the page, each with its tag.
std::map<std::string_view, std::string_view> insecure_loads_of(const Content& content) {
  std::map<std::string_view, std::string_view> loads;
  const auto note = [&](std::string_view url, std::string_view tag) {
    if (is_insecure(url)) loads[url] = tag;
  };
  for (const Requisite& requisite : content.requisites) {
    if (!requisite.is_guess) note(requisite.url, "requisite");
  }
  // An og:image is among the requisites, but is for other sites to show.
  for (const Image& image : content.images) {
    if (image.from_meta) loads.erase(image.url);
  }
  for (const Image& image : content.images) {
    if (!image.from_meta) note(image.url, "img");
  }
  for (const Media& media : content.media) note(media.url, name(media.tag));
  for (const Link& link : content.links) {
    if (link.tag == LinkTag::iframe || link.tag == LinkTag::frame ||
        (link.tag == LinkTag::link && ascii::has_token(link.rel, "stylesheet")))
      note(link.url, name(link.tag));
  }
  return loads;
}

void find_mixed_content(const Source& source, const RowVisitor& visit) {
  const SiteSurvey& survey = source.survey();
  source.scan([&](const Record& record) {
    const Page& page = record.page;
    if (record.kind != RecordKind::page || !UrlView(page.url).secure() || !survey.is_own(page.url) ||
        is_decoy(page.url) || std::ranges::any_of(page.content.meta, upgrades_requests))
      return;
    for (const auto& [url, tag] : insecure_loads_of(page.content))
      visit(std::to_array<Cell>({page.url, url, tag}));
  });
}

Finding describe_mixed_content(Cells row) {
  return {.target = cell_text(row[1]), .page = cell_text(row[0]), .note = "(" + cell_text(row[2]) + ")"};
}

}  // namespace

Report mixed_content() {
  return {
      .name = "mixed-content",
      .title = "Mixed content",
      .explanation = "Pages on https load these over http. Browsers block them, or ask for them over https.",
      .severity = Severity::warning,
      .columns = {{"page"}, {"url"}, {"tag"}},
      .find = find_mixed_content,
      .describe = describe_mixed_content,
      .unit = Unit::target};
}

}  // namespace weft::reports
