#include "search/index/fts.hpp"

#include <fmt/core.h>
#include <sqlite3.h>

#include <numeric>

#include "core/ascii.hpp"
#include "search/text/words.hpp"

namespace weft::search {
namespace {

// Separates the words of a query, which are split and folded already. Splitting them again, without the text
// around them, could give other words.
constexpr char query_separator = '\t';

using TakeToken = int (*)(void* context, int flags, const char* token, int size, int begin, int end);

int tokenize(Fts5Tokenizer*, void* context, int flags, const char* data, int size, TakeToken take) noexcept {
  std::string_view text(data, size);
  int code = SQLITE_OK;
  const auto pass_on = [&](const Word& word) {
    code = take(context, word.part ? FTS5_TOKEN_COLOCATED : 0, word.folded.data(), word.folded.size(),
                word.begin, word.end);
    return code == SQLITE_OK;
  };
  if ((flags & FTS5_TOKENIZE_QUERY) != 0) {
    while (!text.empty() && pass_on({ascii::take_field(text, query_separator)})) continue;
    return code;
  }
  try {
    for_each_word(text, pass_on);
  } catch (const std::exception&) {
    return SQLITE_INTERNAL;
  }
  return code;
}

void occurrences(const Fts5ExtensionApi* api, Fts5Context* row, sqlite3_context* result, int,
                 sqlite3_value** arguments) noexcept {
  thread_local std::vector<Occurrences> phrases;
  thread_local std::vector<int64_t> ends;
  thread_local std::vector<int64_t> previous_ends;
  const auto* numbers = static_cast<const uint8_t*>(sqlite3_value_blob(arguments[0]));
  phrases.assign(sqlite3_value_bytes(arguments[0]), {});
  ends.clear();
  for (size_t p = 0; p < phrases.size(); ++p) {
    previous_ends.swap(ends);
    ends.clear();
    auto previous = previous_ends.begin();
    const int length = api->xPhraseSize(row, numbers[p]);
    Fts5PhraseIter iterator;
    int column = -1;
    int offset = 0;
    api->xPhraseFirst(row, numbers[p], &iterator, &column, &offset);
    for (; column >= 0 && column < int{field_count}; api->xPhraseNext(row, &iterator, &column, &offset)) {
      uint16_t& count = phrases[p].in_field[column];
      if (count < UINT16_MAX) ++count;
      const int64_t position = (int64_t{column} << 32) + offset;
      while (previous != previous_ends.end() && *previous < position) ++previous;
      if (previous != previous_ends.end() && *previous == position) phrases[p].follows_previous = 1;
      ends.push_back(position + length);
    }
  }
  sqlite3_result_blob(result, phrases.data(), phrases.size() * sizeof(Occurrences), SQLITE_STATIC);
}

fts5_api* find_fts(sqlite3* connection) {
  fts5_api* api = nullptr;
  sqlite3_stmt* statement = nullptr;
  if (sqlite3_prepare_v2(connection, "SELECT fts5(?)", -1, &statement, nullptr) != SQLITE_OK) return nullptr;
  sqlite3_bind_pointer(statement, 1, &api, "fts5_api_ptr", nullptr);
  sqlite3_step(statement);
  sqlite3_finalize(statement);
  return api;
}

template <typename Items, typename Spell>
std::string joined(const Items& items, std::string_view separator, Spell spell) {
  std::string text;
  for (const auto& item : items) text.append(text.empty() ? "" : separator).append(spell(item));
  return text;
}

std::string any_phrase(const std::vector<Phrase>& phrases) {
  return joined(phrases, " OR ", [](const Phrase& phrase) { return to_fts(phrase); });
}

// FTS5 advances every operand of an AND at each step of its search, which for a common word means reading its
// whole list. So the rarest words are intersected first, in nested groups. FTS5's parser would flatten those
// groups, so each is wrapped in a NOT of a word that no row has.
Expression all_phrases(const std::vector<Phrase>& phrases, const std::vector<double>& frequencies) {
  constexpr size_t max_group = 6;
  std::vector<size_t> order(phrases.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(),
                   [&](size_t a, size_t b) { return frequencies[a] < frequencies[b]; });

  Expression all{"", std::string(phrases.size(), 0)};
  char number = 0;
  for (size_t i = 0; i < order.size(); ++i) {
    if (i >= 2 && i <= max_group) {
      all.text = fmt::format("({}) NOT {}", all.text, to_fts(Phrase{marker("nothing", "")}));
      ++number;
    }
    all.text += (i > 0 ? " AND " : "") + to_fts(phrases[order[i]]);
    all.phrases[order[i]] = number++;
  }
  return all;
}

std::string any_site(const std::vector<SiteFilter>& sites) {
  return joined(sites, " OR ", [](const SiteFilter& site) {
    return joined(site, " AND ", [](const std::string& word) { return to_fts(Phrase{word}); });
  });
}

}  // namespace

int add_fts_extensions(sqlite3* connection) {
  fts5_api* api = find_fts(connection);
  if (api == nullptr) return SQLITE_INTERNAL;
  fts5_tokenizer tokenizer{
      .xCreate =
          [](void* shared, const char**, int, Fts5Tokenizer** made) {
            *made = static_cast<Fts5Tokenizer*>(shared);  // It has no state, but must not be null.
            return SQLITE_OK;
          },
      .xDelete = [](Fts5Tokenizer*) {},
      .xTokenize = tokenize};
  const int code = api->xCreateTokenizer(api, "weft", api, &tokenizer, nullptr);
  return code != SQLITE_OK ? code : api->xCreateFunction(api, "occurrences", nullptr, occurrences, nullptr);
}

// No word holds a quote, so nothing that was typed can become syntax.
std::string to_fts(const Phrase& phrase) {
  return '"' + joined(phrase, {&query_separator, 1}, [](const std::string& word) { return word; }) + '"';
}

Expression to_fts(const Query& query, const std::vector<double>& frequencies) {
  Expression expression = all_phrases(query.required, frequencies);
  std::string& text = expression.text;
  if (!query.sites.empty()) text += fmt::format("{}({})", text.empty() ? "" : " AND ", any_site(query.sites));
  for (const std::string& unwanted : {any_phrase(query.excluded), any_site(query.excluded_sites)}) {
    if (!unwanted.empty()) text = fmt::format("({}) NOT ({})", text, unwanted);
  }
  return expression;
}

}  // namespace weft::search
