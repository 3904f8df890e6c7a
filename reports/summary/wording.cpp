#include "reports/summary/wording.hpp"

#include <fmt/format.h>
#include <re2/re2.h>

#include "core/percent.hpp"
#include "core/special_urls.hpp"
#include "core/text.hpp"

namespace weft::reports {
namespace {

std::string with_letters_unescaped(std::string_view text) {
  std::string result;
  while (!text.empty()) {
    size_t run = 0;
    while (escaped_byte(text.substr(run)) >= 0x80) run += 3;
    const std::string_view taken = text.substr(0, std::max<size_t>(run, 1));
    const std::string letters = percent_decoded(taken);
    result += run > 0 && printable(letters) == letters ? letters : taken;
    text.remove_prefix(taken.size());
  }
  return result;
}

uint64_t count_of(const Audit& audit, Severity severity) {
  uint64_t count = 0;
  for (const Section& section : audit.sections())
    count += section.report.severity == severity ? section.count() : 0;
  return count;
}

}  // namespace

std::string readable(std::string_view text) {
  static const RE2 folder_origin("http://([a-z0-9-]+)" + RE2::QuoteMeta(std::string(folder_domain)));
  std::string shown = with_letters_unescaped(text);
  RE2::GlobalReplace(&shown, folder_origin, "\\1");
  return printable(shown);
}

std::string count_words(const Section& section) {
  return counted(section.count(), section.report.unit == Unit::page ? "page" : "URL");
}

std::string kind_words(const Section& section) {
  if (section.kinds.size() < 2) return {};
  std::vector<std::string> parts;
  for (const auto& [kind, count] : section.kinds) parts.push_back(with_commas(count) + " " + kind);
  return fmt::format("{}", fmt::join(parts, ", "));
}

std::string site_words(const Subject& subject) {
  return subject.first_seed.empty() ? "the crawl" : readable(subject.first_seed);
}

std::string extent_words(const Subject& subject) {
  return fmt::format("{} read, {} requested", counted(subject.pages, "page"), counted(subject.urls, "URL"));
}

std::string verdict_words(const Audit& audit) {
  const uint64_t broken = count_of(audit, Severity::error);
  std::string words = broken > 0 ? counted(broken, "broken link") : "No broken links";
  if (const uint64_t count = count_of(audit, Severity::warning)) words += ", " + counted(count, "warning");
  if (const uint64_t count = count_of(audit, Severity::unknown))
    words += ", " + counted(count, "unchecked link");
  return words + '.';
}

std::vector<std::string> caveats(const Audit& audit) {
  const Subject& subject = audit.subject();
  std::vector<std::string> sentences;
  if (subject.queued > 0)
    sentences.push_back(fmt::format("The crawl is unfinished, with {} queued, so this may change.",
                                    with_commas(subject.queued)));
  if (subject.pages == 0) {
    sentences.emplace_back("No page could be read, so next to nothing was checked.");
  } else if (!subject.has_link_details) {
    sentences.emplace_back(
        "The crawl ran without scope.check_links, so fragments, malformed links, media and hreflang were not "
        "checked.");
  }
  if (subject.shells > 0)
    sentences.push_back(fmt::format("Scripts seem to build {}. To check what they add, use --render auto.",
                                    counted(subject.shells, "page")));
  const Filter& filter = audit.filter();
  if (filter.internal) sentences.emplace_back("Links to other sites are left out.");
  if (!filter.ignore.empty())
    sentences.push_back(printable(
        fmt::format("URLs that match these patterns are left out: {}", fmt::join(filter.ignore, "  "))));
  return sentences;
}

}  // namespace weft::reports
