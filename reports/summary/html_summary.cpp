#include "reports/summary/html_summary.hpp"

#include <fmt/core.h>

#include "core/special_urls.hpp"
#include "core/text.hpp"
#include "core/version.hpp"
#include "parser/documents/converted.hpp"
#include "reports/summary/html_style.hpp"
#include "reports/summary/terminal_text.hpp"
#include "reports/summary/wording.hpp"

namespace weft::reports {
namespace {

constexpr uint64_t most_html_entries = 1000;
constexpr uint64_t most_html_places = 10'000;  // In a section, shared among its entries.
constexpr uint64_t most_open_places = 3;       // A longer list starts folded.
constexpr uint64_t most_open_entries = 10;     // So does a longer section, unless it holds errors.
constexpr size_t widest_html_text = 500;

std::string html_escaped(std::string_view text) {
  std::string html;
  documents::append_escaped(html, text);
  return html;
}

std::string crawled_html(std::string_view text) {
  return "<bdi>" + html_escaped(shortened(readable(text), widest_html_text)) + "</bdi>";
}

// Only an http or https URL becomes a link.
std::string link_html(std::string_view text) {
  const auto url =
      text.starts_with("http") && text.find(' ') == std::string_view::npos ? Url::parse(text) : std::nullopt;
  if (!url || is_folder_url(url->str())) return crawled_html(text);
  return fmt::format(R"(<a href="{}">{}</a>)", html_escaped(printable(text)), crawled_html(text));
}

std::string places_html(const Entry& entry) {
  if (entry.places.empty()) return {};
  std::string list = "<ul>";
  for (const Entry::Place& place : entry.places) {
    list += "<li>" + link_html(place.page);
    if (!place.note.empty()) list += R"( <span class="note">)" + crawled_html(place.note) + "</span>";
  }
  if (entry.pages > entry.places.size())
    list += R"(<li class="note">and )" + counted(entry.pages - entry.places.size(), "more page");
  return fmt::format("<details{}><summary>On {}</summary>{}</ul></details>",
                     entry.pages <= most_open_places ? " open" : "", counted(entry.pages, "page"), list);
}

std::string entry_html(const Entry& entry) {
  std::string html = R"(<li class="entry">)";
  if (!entry.target.empty()) html += R"(<span class="target">)" + link_html(entry.target) + "</span> ";
  if (!entry.problem.empty()) html += R"(<span class="problem">)" + crawled_html(entry.problem) + "</span>";
  return html + places_html(entry) + '\n';
}

std::string section_html(const Audit& audit, const Section& section) {
  const Report& report = section.report;
  const uint64_t shown = std::min(section.entries, most_html_entries);
  std::string list;
  for (const Entry& entry : audit.entries(section, {0, shown}, most_html_places / shown))
    list += entry_html(entry);
  if (shown < section.entries) {
    list += fmt::format(
        R"(<li class="entry note">and {} more. <code>weft report DIR {} --format csv</code> lists them all.)",
        with_commas(section.entries - shown), report.name);
  }
  list = R"(<ol class="entries">)" + list + "</ol>";
  if (report.severity != Severity::error && shown > most_open_entries)
    list = "<details><summary>Show them</summary>" + list + "</details>";
  const std::string kinds = kind_words(section);
  return fmt::format(
      R"(<section id="{0}" class="{1}"><h2>{2} <span class="note">{3}</span></h2><p>{4}</p>{5}{6}</section>)",
      report.name, name(report.severity), report.title, count_words(section), report.explanation,
      kinds.empty() ? "" : R"(<p class="note">)" + kinds + "</p>", list);
}

std::string overview_html(const Audit& audit) {
  std::string html = "<table><tr><th>Check<th>Result<th>Found";
  for (const Section& section : audit.sections()) {
    const Report& report = section.report;
    if (section.rows > 0) {
      html += fmt::format(
          R"(<tr class="{0}"><td><a href="#{1}">{2}</a><td><span class="badge">{0}</span><td>{3})",
          name(report.severity), report.name, report.title, count_words(section));
    } else {
      html += fmt::format(R"(<tr class="note"><td>{}<td colspan="2">{})", report.title,
                          section.not_run.empty() ? "none" : "not checked: " + html_escaped(section.not_run));
    }
  }
  return html + "</table>\n";
}

}  // namespace

std::string html_summary(const Audit& audit) {
  const Subject& subject = audit.subject();
  std::string html = fmt::format(R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Audit of {0}</title>
<style>{1}</style>
<main>
<h1>Audit of <bdi>{0}</bdi></h1>
<p class="note">{2} · {3} · Weft {4}</p>
<p class="verdict {5}">{6}</p>
)",
                                 html_escaped(site_words(subject)), html_style,
                                 to_rfc3339(subject.fetched_at).substr(0, 10), extent_words(subject),
                                 version(), audit.has_errors() ? "error" : "passed", verdict_words(audit));
  for (const std::string& caveat : caveats(audit)) html += "<p>" + html_escaped(caveat) + "</p>\n";
  html += overview_html(audit);
  for (const Section& section : audit.sections()) {
    if (section.rows > 0) html += section_html(audit, section);
  }
  return html + "</main>\n</html>\n";
}

}  // namespace weft::reports
