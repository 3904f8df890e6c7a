#include "reports/responses.hpp"

#include <algorithm>
#include <utility>

#include "core/tracking.hpp"
#include "core/wire.hpp"
#include "parser/body_kind.hpp"
#include "parser/media_type.hpp"
#include "reports/site_survey.hpp"
#include "store/export/row_text.hpp"
#include "store/seen/fingerprint.hpp"

namespace weft::reports {
namespace {

// Browsers give up after this many redirects (Fetch Standard, "HTTP-redirect fetch").
constexpr size_t max_hops = 20;

// The marks have a table of their own, so that the rows that are read most stay small.
Statement make_response_tables(Sqlite& database) {
  database.execute(R"(
    CREATE TABLE responses (key INTEGER PRIMARY KEY, outcome, skip_reason, status, error, target, traits, canonical);
    CREATE TABLE marks (key INTEGER PRIMARY KEY, marks);
    CREATE TABLE unsorted (key, outcome, skip_reason, status, error, target, traits, canonical, marks))");
  return database.prepare(
      "SELECT outcome, skip_reason, status, error, target, traits, canonical FROM responses WHERE key = ?");
}

PageTraits traits_of(const Page& page, PageNature nature) {
  const Content& content = page.content;
  return {.nature = nature,
          .is_html = is_html_page(page) || media_kind(page.content_type) == MediaKind::html,
          .noindex = content.noindex,
          .has_marks = content.link_details.sought,
          .may_gain_ids = !page.is_sound() || is_empty_shell(page) || forwards_visitor(page)};
}

}  // namespace

// The crawl drops tracking parameters from links, so a link finds its page without them.
int64_t url_key(std::string_view url) {
  const auto clean = without_tracking(url);
  return static_cast<int64_t>(fingerprint(UrlView(clean ? *clean : url)).low);
}

Responses::Responses(const Source& source)
    : find_(make_response_tables(database_)),
      find_marks_(database_.prepare("SELECT marks FROM marks WHERE key = ?")) {
  const NotFoundPages& not_found = source.survey().not_found_pages();
  Statement insert = database_.prepare("INSERT INTO unsorted VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)");
  source.scan([&](const Record& record) {
    const Skipped& skipped = record.skipped;
    if (record.kind != RecordKind::skipped) {
      if (record.page.purpose != Purpose::sitemap) add(record.page, not_found.nature_of(record.page), insert);
    } else if (skipped.purpose != Purpose::sitemap) {
      insert.run(url_key(skipped.url), Cell(), static_cast<int64_t>(skipped.reason), 0, skipped.detail, "",
                 Cell(), "", Cell());
    }
  });
  // Where spellings share a key, one that was fetched beats one that was skipped.
  database_.execute(R"(
    INSERT OR IGNORE INTO responses SELECT key, outcome, skip_reason, status, error, target, traits, canonical
      FROM unsorted ORDER BY key, outcome IS NULL, rowid;
    INSERT OR IGNORE INTO marks SELECT key, marks FROM unsorted WHERE length(marks) > 0 ORDER BY key, rowid;
    DROP TABLE unsorted)");
}

void Responses::add(const Page& page, PageNature nature, Statement& insert) {
  const int64_t key = url_key(page.url);
  // A redirect that only adds tracking parameters shares its key with its target, whose response counts.
  if (page.outcome == Outcome::redirect && page.redirect_to != page.url && url_key(page.redirect_to) == key &&
      without_tracking(page.redirect_to))
    return;
  const bool fails_now = page.setback.outcome != Outcome::ok;
  const Setback latest = fails_now ? page.setback : Setback{page.outcome, page.status, page.error};
  const PageTraits traits = fails_now ? PageTraits() : traits_of(page, nature);
  const std::vector<Mark> marks = marks_of(page);
  insert.run(key, static_cast<int64_t>(latest.outcome), Cell(), latest.status, latest.error,
             fails_now ? "" : page.redirect_to, Blob{wire::bytes_of(traits)},
             defers_to_canonical(page) ? page.content.canonical : "", Blob{wire::bytes_of_all(marks)});
  if (latest.outcome != Outcome::ok || nature != PageNature::ordinary) not_ok_.add(key);
}

std::vector<Responses::Mark> Responses::marks_of(const Page& page) {
  const LinkDetails& details = page.content.link_details;
  std::vector<Mark> marks;
  for (const std::string_view id : details.ids) marks.push_back(id_mark(id));
  for (const LinkNote& note : details.languages)
    marks.push_back(translation_mark(page.content.links[note.link].url));
  std::ranges::sort(marks);
  return marks;
}

bool Responses::has_mark(std::string_view url, Mark mark) {
  if (const int64_t key = url_key(url); std::exchange(marks_key_, key) != key) {
    marks_ = wire::values_in<Mark>(find_marks_.with(key).next() ? find_marks_.bytes(0) : "");
    find_marks_.reset();
  }
  return std::ranges::binary_search(marks_, mark);
}

RedirectChain Responses::follow(std::string_view url) {
  std::vector<std::string> urls{std::string(url)};
  std::vector<int64_t> keys{url_key(url)};
  while (true) {
    RedirectChain end;
    std::string target;
    find_.with(keys.back()).for_each_row([&](Cells row) {
      if (const auto* outcome = std::get_if<int64_t>(&row[0])) end.outcome = static_cast<Outcome>(*outcome);
      if (const auto* reason = std::get_if<int64_t>(&row[1]))
        end.skip_reason = static_cast<SkipReason>(*reason);
      end.status = std::get<int64_t>(row[2]);
      end.error = std::get<std::string_view>(row[3]);
      target = std::get<std::string_view>(row[4]);
      text_of(row[5]).value_or("").copy(reinterpret_cast<char*>(&end.traits), sizeof end.traits);
      end.other_canonical = std::get<std::string_view>(row[6]);
    });
    if (!target.empty()) {
      keys.push_back(url_key(target));
      urls.push_back(target);
      const bool cycle = std::count(keys.begin(), keys.end(), keys.back()) > 1;
      if (!cycle && urls.size() <= max_hops + 1 && end.outcome != Outcome::redirect_loop) continue;
      end.outcome = Outcome::redirect_loop;
      if (end.error.empty()) end.error = cycle ? "the redirects form a cycle" : "too many redirects in a row";
    }
    end.urls = std::move(urls);
    return end;
  }
}

}  // namespace weft::reports
