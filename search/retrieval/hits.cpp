#include "search/retrieval/hits.hpp"

#include "search/index/rows.hpp"
#include "search/text/page_text.hpp"
#include "search/text/snippet.hpp"

namespace weft::search {
namespace {

// The terms that a row holds, with the forms that count in its language.
Terms held_terms(const Terms& terms, TermSet held, Language language) {
  Terms kept;
  for (size_t t = 0; t < terms.size(); ++t) {
    if ((held >> t & 1) == 0) continue;
    std::erase_if(kept.emplace_back(terms[t]).forms,
                  [&](const Form& form) { return (form.languages & only(language)) == 0; });
  }
  return kept;
}

std::vector<std::string> missing_terms(const Terms& terms, TermSet held) {
  std::vector<std::string> missing;
  for (size_t t = 0; t < terms.size(); ++t) {
    if ((held >> t & 1) == 0 && std::find(missing.begin(), missing.end(), terms[t].typed) == missing.end())
      missing.push_back(terms[t].typed);
  }
  return missing;
}

// Main content often begins with a heading that the title repeats, and a result shows its title already.
std::string_view after_heading(std::string_view text, std::string_view title) {
  const size_t end = text.find('\n');
  const bool repeats =
      end != std::string_view::npos && title.find(text.substr(0, end)) != std::string_view::npos;
  return repeats ? text.substr(end + 1) : text;
}

// The other text is quoted only if nothing else on the page shows why it was found.
Snippet page_snippet(const Content& content, const PageText& text, const Terms& terms) {
  Snippet body = make_snippet({content.description, after_heading(text.main, content.title)}, terms);
  if (!body.marks.empty()) return body;
  Snippet head = make_snippet({content.title, content.keywords}, terms);
  if (head.marks.empty()) {
    Snippet other = make_snippet({text.other}, terms);
    if (!other.marks.empty() || (body.text.empty() && head.text.empty())) return other;
  }
  return body.text.empty() ? head : body;
}

// The image of a match. It has moved, or is null, if the page has changed since the match was ranked.
const Image* find_image(const std::vector<Image>& images, size_t place, uint64_t identity) {
  const auto is_it = [&](const Image& image) { return hash64(image.url) == identity; };
  if (place < images.size() && is_it(images[place])) return &images[place];
  const auto moved = std::find_if(images.begin(), images.end(), is_it);
  return moved != images.end() ? &*moved : nullptr;
}

Hit image_hit(const Page& page, const Image& image, const Terms& terms) {
  const std::string_view alt = image.alt.value_or("");
  return {.url = std::string(image.url),
          .title = std::string(alt),
          .snippet = make_snippet({alt, image.title, page.content.title, file_name(image.url)}, terms),
          .page = std::string(page.url),
          .width = image.width,
          .height = image.height};
}

}  // namespace

std::vector<Hit> make_hits(Sqlite& database, const Crawls& crawls, const Collection& collection,
                           const Query& query, const Terms& terms, std::span<const Candidate> matches) {
  const bool images = collection.image_bits > 0;
  // A copy can match alone, by the text of a link to it. It is still shown under the URL that stands for it,
  // unless the query says which sites it wants.
  const bool any_copy = !images && query.sites.empty() && query.excluded_sites.empty();
  Statement entry = database.prepare(
      "SELECT shard, record, parts, same_text_as, original, digest FROM entries WHERE node = ?");
  std::vector<Hit> hits;
  for (const Candidate& match : matches) {
    const Key key = collection.unpack(match.key);
    if (!entry.with(key.node).next()) throw_damaged_index("a match has no page");
    if (entry.integer(5) == 0) continue;
    // A page that has become a copy since it was ranked is shown as itself, so that no result comes twice.
    const bool as_original = any_copy && static_cast<uint64_t>(entry.integer(4)) == match.identity;
    // During an update, the page that stands for it may not have an entry yet.
    if (as_original && !entry.with(entry.integer(3)).next()) entry.with(key.node).next();
    const Terms held = held_terms(terms, match.held, match.language);
    const auto add = [&](Hit hit) {
      hit.score = match.score;
      hit.missing = missing_terms(terms, match.held);
      hits.push_back(std::move(hit));
    };
    read_record(crawls, record_at(entry, 0), [&](const Record& record) {
      const Page& page = record.page;
      if (!images) {
        const PageText text = PageText::decode(page.content.text, entry.bytes(2));
        add({std::string(page.url), std::string(page.content.title), page_snippet(page.content, text, held)});
      } else if (const Image* image = find_image(page.content.images, key.image, match.identity)) {
        add(image_hit(page, *image, held));
      }
    });
  }
  return hits;
}

}  // namespace weft::search
