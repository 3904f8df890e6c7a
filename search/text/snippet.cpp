#include "search/text/snippet.hpp"

#include <algorithm>
#include <array>
#include <bitset>
#include <deque>

#include "core/utf8.hpp"
#include "search/text/words.hpp"

namespace weft::search {
namespace {

constexpr size_t snippet_bytes = 240;
constexpr size_t lead_bytes = 50;  // Shown before the first match.
constexpr size_t window_bytes = snippet_bytes - lead_bytes;
constexpr size_t lookahead_bytes =
    20'000;  // How far to look for a closer passage than one that has every word.
constexpr size_t longest_word_bytes = 30;

struct Match {
  size_t phrase = 0;
  size_t begin = 0;
  size_t end = 0;
};

// Visits the matches in order of their ends, until the text passes `limit`, which `visit` may move.
template <typename Visit>
void for_each_match(std::string_view text, const std::vector<Phrase>& phrases, const size_t& limit,
                    Visit visit) {
  // Bit n of a phrase's state: its first n + 1 words end at this position (the shift-and algorithm).
  std::vector<uint64_t> before(phrases.size());
  std::vector<uint64_t> now(phrases.size());
  std::array<size_t, Query::max_words> begins{};
  size_t position = 0;
  for_each_word(text, [&](const Word& word) {
    if (!word.part) {
      before.swap(now);
      std::fill(now.begin(), now.end(), 0);
      begins[++position % begins.size()] = word.begin;
    }
    for (size_t p = 0; p < phrases.size(); ++p) {
      const Phrase& phrase = phrases[p];
      const uint64_t open = before[p] << 1 | 1;
      for (size_t n = 0; n < phrase.size() && (open >> n) != 0; ++n) {
        if ((open >> n & 1) == 0 || phrase[n] != word.folded) continue;
        now[p] |= uint64_t{1} << n;
        if (n + 1 == phrase.size())
          visit({p, n == 0 ? word.begin : begins[(position - n) % begins.size()], word.end});
      }
    }
    return word.end < limit;
  });
}

struct Passage {
  size_t phrases = 0;     // How many different ones it shows.
  size_t neighbours = 0;  // How many of them directly follow the one before, as in the query.
  std::deque<Match> matches;

  bool beats(const Passage& other) const {
    return std::pair(phrases, neighbours) > std::pair(other.phrases, other.neighbours);
  }

  void slide_to(const Match& match) {
    matches.push_back(match);
    while (matches.size() > 1 && match.end > matches.front().begin + window_bytes) matches.pop_front();
    std::bitset<Query::max_words> shown;
    std::bitset<Query::max_words> following;
    const Match* previous = nullptr;
    for (const Match& next : matches) {
      shown.set(next.phrase);
      if (previous && next.phrase == previous->phrase + 1 && next.begin <= previous->end + 3)
        following.set(next.phrase);
      previous = &next;
    }
    phrases = shown.count();
    neighbours = following.count();
  }
};

Passage best_passage(std::string_view text, const std::vector<Phrase>& phrases) {
  Passage best;
  Passage window;
  size_t limit = phrases.empty() ? 0 : text.size();
  for_each_match(text, phrases, limit, [&](const Match& match) {
    window.slide_to(match);
    if (window.beats(best)) {
      best = window;
      const size_t lookahead = best.neighbours + 1 == phrases.size() ? snippet_bytes : lookahead_bytes;
      if (best.phrases == phrases.size()) limit = match.end + lookahead;
    } else if (match.end <= best.matches.front().begin + snippet_bytes) {
      best.matches.push_back(match);
    }
  });
  return best;
}

// The nearest place at or before `at` to cut: after a space or, in unspaced text, between characters.
size_t cut_before(std::string_view text, size_t at) {
  if (at >= text.size()) return text.size();
  if (at < longest_word_bytes) return 0;
  const size_t from = at - longest_word_bytes;
  const size_t space = text.substr(from, longest_word_bytes).rfind(' ');
  if (space != std::string_view::npos) return from + space + 1;
  return utf8_prefix(text, at).size();
}

// Marks that overlap, or have only a space between them, become one.
void add_mark(Snippet& snippet, Snippet::Mark mark) {
  if (!snippet.marks.empty()) {
    size_t& end = snippet.marks.back().end;
    if (mark.begin <= end + (snippet.text[end] == ' ' ? 1 : 0)) {
      end = std::max(end, mark.end);
      return;
    }
  }
  snippet.marks.push_back(mark);
}

Snippet excerpt(std::string_view text, std::deque<Match> matches) {
  std::sort(matches.begin(), matches.end(), [](const Match& a, const Match& b) { return a.begin < b.begin; });
  const size_t first = matches.empty() || text.size() <= snippet_bytes ? 0 : matches.front().begin;
  const size_t begin = cut_before(text, first - std::min(first, lead_bytes));
  const size_t end =
      cut_before(text, std::max(begin + snippet_bytes, first + window_bytes + longest_word_bytes));

  Snippet snippet{begin > 0 ? "… " : ""};
  const size_t shift = snippet.text.size();
  snippet.text += text.substr(begin, end - begin);
  if (end < text.size()) snippet.text += "…";
  for (const Match& match : matches) {
    if (match.begin >= end) break;
    add_mark(snippet, {match.begin - begin + shift, std::min(match.end, end) - begin + shift});
  }
  return snippet;
}

}  // namespace

Snippet make_snippet(std::initializer_list<std::string_view> texts, const std::vector<Phrase>& phrases) {
  std::string_view source;
  Passage best;
  for (const std::string_view text : texts) {
    Passage passage = best_passage(text, phrases);
    if (!source.empty() && !passage.beats(best)) continue;
    source = text;
    best = std::move(passage);
  }
  return excerpt(source, std::move(best.matches));
}

}  // namespace weft::search
