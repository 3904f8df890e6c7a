#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace weft::search {

struct Request {
  std::string query;  // Any bytes.
  bool images = false;
  size_t offset = 0;
  size_t limit = 10;
  uint64_t ranking = 0;  // To go on with an earlier search, its Results::ranking.
};

// Plain text, with the places where the query matches.
struct Snippet {
  struct Mark {
    size_t begin = 0;  // In bytes.
    size_t end = 0;
  };
  std::string text;
  std::vector<Mark> marks;  // In order; no two overlap.
};

// A page or an image.
struct Hit {
  std::string url;
  std::string title;  // A page's title, or an image's alt text.
  Snippet snippet;
  double score = 0;
  std::string page;  // For an image, a page that shows it.
  std::optional<uint32_t> width;
  std::optional<uint32_t> height;
  bool partial = false;              // It matches only part of the query.
  std::vector<std::string> missing;  // The words of the query that it lacks, as they were typed.
};

struct Results {
  std::vector<Hit> hits;
  uint64_t total = 0;
  bool total_is_exact = true;    // Otherwise there are at least `total`.
  uint64_t pending_records = 0;  // Crawled, but not yet indexed.
  bool partial = false;          // Nothing matches the whole query, and these hits match part of it.
  std::string spelling;          // The query with its unknown words corrected, if there is such a spelling.
  uint64_t ranking = 0;          // Names the order of these results, which the Index keeps for a while.
};

struct Coverage {
  uint64_t pages = 0;
  uint64_t indexed_records = 0;
  uint64_t pending_records = 0;
  bool current = false;  // The index holds every record, so an update has nothing to do.
};

// The pages that link to a URL, directly or through redirects.
struct Inlinks {
  struct Source {
    std::string url;
    std::string text;
  };
  std::optional<uint64_t> total;  // Missing until the links to this URL have been counted.
  std::vector<Source> first;      // From the offset that was asked for.
};

// One JSON object, as `weft search --json` prints it.
std::string to_json(const Hit& hit);

// Lines for a terminal, numbered from `number`. Matches are bold if `styled`, and between asterisks if not.
std::string to_text(const Hit& hit, size_t number, bool styled);

}  // namespace weft::search
