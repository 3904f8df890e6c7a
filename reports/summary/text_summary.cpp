#include "reports/summary/text_summary.hpp"

#include <fmt/format.h>

#include "core/error.hpp"
#include "core/special_urls.hpp"
#include "core/text.hpp"
#include "reports/summary/terminal_text.hpp"
#include "reports/summary/wording.hpp"

namespace weft::reports {
namespace {

// By Severity: a heading's label, its colour as an ANSI code, and how many entries follow it.
struct SeverityStyle {
  std::string_view label;
  std::string_view colour;
  uint64_t examples;
};
constexpr auto severity_styles = std::to_array<SeverityStyle>(
    {{"ERROR", "1;31", 10}, {"WARNING", "1;33", 3}, {"ADVICE", "1;36", 2}, {"UNKNOWN", "1", 2}});

const SeverityStyle& style_of(const Section& section) {
  return severity_styles[static_cast<size_t>(section.report.severity)];
}

// The seed's origin and a slash. It is empty for a folder, whose URLs are short already.
std::string home_of(const std::string& seed) {
  return seed.empty() || is_folder_url(seed) ? "" : std::string(UrlView(seed).origin()) + '/';
}

class SummaryPrinter {
 public:
  SummaryPrinter(const Terminal& terminal, const Subject& subject)
      : terminal_(terminal),
        columns_(std::max(terminal.columns, fewest_columns)),
        home_(home_of(subject.first_seed)) {}

  // Goes on in further lines if it has to, so that nothing is lost.
  void paragraph(std::string_view text, size_t indent = 0, std::string_view style = {}) {
    for (const std::string_view part : wrapped(text, columns_ - indent)) line(part, indent, style);
  }

  void line(std::string_view text = {}, size_t indent = 0, std::string_view style = {}) {
    const bool is_styled = terminal_.is_styled && !style.empty();
    const std::string whole = is_styled ? fmt::format("{:{}}\x1b[{}m{}\x1b[0m\n", "", indent, style, text)
                                        : fmt::format("{:{}}{}\n", "", indent, text);
    check(std::fputs(whole.c_str(), terminal_.file));
  }

  void entry(const Entry& entry, size_t indent) {
    const std::string target = brief(entry.target, columns_ - indent);
    const std::string problem = brief(entry.problem, columns_ - indent - 2);
    if (target.empty() || problem.empty()) {
      paragraph(target + problem, indent);
    } else if (indent + columns_of(target) + 2 + columns_of(problem) <= columns_) {
      line(target + "  " + problem, indent);
    } else {
      paragraph(target, indent);
      paragraph(problem, indent + 2);
    }
    for (const Entry::Place& shown : entry.places)
      place(shown, &shown == &entry.places.back() ? entry.pages - entry.places.size() : 0, indent + 2);
  }

  void finish() const { check(std::fflush(terminal_.file)); }

 private:
  static constexpr size_t fewest_columns = 40;
  static constexpr size_t narrowest_note = 12;
  static constexpr size_t usual_note = 20;

  static void check(int result) {
    if (result < 0) throw Error("can't write the output: " + std::generic_category().message(errno));
  }

  // If the text is wider than `room`, a URL of the site in it loses its origin.
  std::string brief(std::string_view crawled, size_t room) const {
    std::string text = readable(crawled);
    const size_t at = home_.empty() ? std::string::npos : text.find(home_);
    if (at != std::string::npos && (at == 0 || text[at - 1] == ' ') && columns_of(text) > room)
      text.erase(at, home_.size() - 1);
    return text;
  }

  void place(const Entry::Place& place, uint64_t others, size_t indent) {
    const std::string more = others > 0 ? " and " + counted(others, "more page") : "";
    const size_t room = columns_ - indent - std::min(more.size(), columns_ / 2);
    std::string text = shortened(
        brief("on " + place.page, place.note.empty() ? room : room - std::min(room, usual_note)), room);
    if (const size_t left = room - columns_of(text); !place.note.empty() && left > narrowest_note)
      text += ' ' + shortened(readable(place.note), left - 1);
    paragraph(text + more, indent, "2");
  }

  const Terminal& terminal_;
  size_t columns_;
  std::string home_;
};

// Returns whether it has left anything out.
bool print_section(const Audit& audit, const Section& section, SummaryPrinter& out) {
  const SeverityStyle& style = style_of(section);
  out.line();
  out.paragraph(fmt::format("{}  {}: {}  [{}]", style.label, section.report.title, count_words(section),
                            section.report.name),
                0, style.colour);
  // A list that is only a little too long is shown whole.
  const uint64_t shown = section.entries <= style.examples * 3 / 2 ? section.entries : style.examples;
  const std::vector<Entry> entries = audit.entries(section, {0, shown}, 1);
  const uint64_t unshown = section.entries - entries.size();
  if (unshown > 0) out.paragraph(kind_words(section), 2, "2");
  for (const Entry& entry : entries) out.entry(entry, 2);
  if (unshown > 0) out.line(fmt::format("and {} more", with_commas(unshown)), 2, "2");
  return unshown > 0 || std::ranges::any_of(entries, [](const Entry& entry) { return entry.pages > 1; });
}

}  // namespace

void print_summary(const Audit& audit, const Terminal& terminal, std::string_view how_to_see_all) {
  SummaryPrinter out(terminal, audit.subject());
  out.paragraph(fmt::format("Audit of {}: {}", site_words(audit.subject()), extent_words(audit.subject())), 0,
                "1");
  bool is_abridged = false;
  std::vector<std::string_view> clean;
  std::vector<std::string_view> not_run;
  for (const Section& section : audit.sections()) {
    if (section.rows > 0) {
      is_abridged |= print_section(audit, section, out);
    } else {
      (section.not_run.empty() ? clean : not_run).push_back(section.report.name);
    }
  }
  out.line();
  if (!clean.empty()) out.paragraph(fmt::format("Nothing found: {}.", fmt::join(clean, ", ")));
  if (!not_run.empty())
    out.paragraph(fmt::format("Not possible on this crawl: {}.", fmt::join(not_run, ", ")));
  for (const std::string& caveat : caveats(audit)) out.paragraph(caveat);
  if (is_abridged) out.paragraph(printable(how_to_see_all));
  out.paragraph(verdict_words(audit), 0, audit.has_errors() ? "1;31" : "1;32");
  out.finish();
}

void print_entries(const Audit& audit, const Section& section, const Terminal& terminal) {
  constexpr uint64_t entries_at_once = 1000;
  constexpr uint64_t places_shown = 3;
  SummaryPrinter out(terminal, audit.subject());
  for (uint64_t first = 0; first < section.entries; first += entries_at_once) {
    for (const Entry& entry : audit.entries(section, {first, entries_at_once}, places_shown))
      out.entry(entry, 0);
  }
  out.finish();
}

}  // namespace weft::reports
