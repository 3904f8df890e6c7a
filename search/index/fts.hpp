#pragma once

#include <array>
#include <cstdint>

#include "search/text/query.hpp"

struct sqlite3;

// Weft's extensions to FTS5, SQLite's full-text engine, and the translation of a Query into FTS5's syntax.
namespace weft::search {

// Pages and images alike have this many scored fields, and then a column of markers: see marker() in
// text/words.hpp.
constexpr size_t field_count = 5;

// How one required phrase occurs in one row.
struct Occurrences {
  std::array<uint16_t, field_count> in_field{};
  uint16_t follows_previous = 0;  // 1 if it somewhere comes right after the phrase before it.
};

// Adds the tokenizer `weft`, and the function occurrences(TABLE, PHRASES), whose value is a blob that holds
// the Occurrences of each of an Expression's `phrases`. Returns an SQLite result code.
int add_fts_extensions(sqlite3* connection);

// A query in FTS5's syntax.
struct Expression {
  std::string text;
  std::string phrases;  // A byte for each required phrase: its number among those in `text`.
};

// `frequencies` says how many rows hold each required phrase. It changes only how fast the matches are found.
Expression to_fts(const Query& query, const std::vector<double>& frequencies);
std::string to_fts(const Phrase& phrase);

}  // namespace weft::search
