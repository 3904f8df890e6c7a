#include "parser/robots_pattern.hpp"

#include <cstring>

#include "core/percent.hpp"

namespace weft {
namespace {

// Controls are always escaped, which frees two of them to stand for a literal "*" and "$".
constexpr char literal_star = 1;
constexpr char literal_dollar = 2;

constexpr EncodeSet always_escaped(" ");
// The reserved characters, whose escapes mean something else. "'" is left out, because browsers escape it.
constexpr EncodeSet never_unescaped(" %:/?#[]@!&()+,;=");
constexpr EncodeSet needs_normalising(" %*$");

// After a bare "%", unescaping could make a new escape: "%%341" would become "%41".
bool follows_bare_percent(std::string_view text) {
  return text.substr(text.size() - std::min<size_t>(text.size(), 2)).find('%') != std::string_view::npos;
}

void append_literal(std::string_view text, std::string& out) {
  for (size_t i = 0; i < text.size(); ++i) {
    const int escaped = escaped_byte(text.substr(i));
    const char c = escaped < 0 ? text[i] : static_cast<char>(escaped);
    if (escaped >= 0) i += 2;
    if (c == '*' || c == '$') {
      out += c == '*' ? literal_star : literal_dollar;
    } else if (escaped < 0 ? always_escaped.contains(c)
                           : never_unescaped.contains(c) || follows_bare_percent(out)) {
      out.append(percent_escape(c).data(), 3);
    } else {
      out += c;
    }
  }
}

// Numbers a pair of bytes. Normalised text is ASCII, so 7 bits of each suffice. A single byte is numbered as
// the pair whose first byte is zero.
size_t pair_index(char first, char second) { return (first & 0x7F) << 7 | (second & 0x7F); }

}  // namespace

std::string normalise_robots_pattern(std::string_view written) {
  const bool anchored = written.ends_with('$');
  if (anchored) written.remove_suffix(1);
  std::string pattern;
  while (true) {
    const size_t star = written.find('*');
    append_literal(written.substr(0, star), pattern);
    if (star == std::string_view::npos) break;
    pattern += '*';
    written.remove_prefix(star + 1);
  }
  if (anchored) pattern += '$';
  return pattern;
}

RobotsTarget::RobotsTarget(std::string_view target) : text_(target) {
  if (std::none_of(target.begin(), target.end(), [](char c) { return needs_normalising.contains(c); }))
    return;
  append_literal(target, storage_);
  text_ = storage_;
}

bool RobotsTarget::may_contain(std::string_view pattern) {
  if (!pairs_) {
    pairs_.emplace();
    char before = 0;
    for (const char c : text_) pairs_->set(pair_index(0, c)).set(pair_index(std::exchange(before, c), c));
  }
  char before = 0;
  for (const char c : pattern) {
    if (c != '*' && !(*pairs_)[pair_index(before, c)]) return false;
    before = c == '*' ? '\0' : c;
  }
  return true;
}

// Taking the leftmost place for each piece leaves the most room for the rest, so no choice is ever undone.
bool RobotsTarget::matches(std::string_view pattern, size_t matched) {
  std::string_view rest = text_.substr(matched);
  pattern.remove_prefix(matched);
  if (pattern == "$") return rest.empty();
  if (pattern.ends_with('$')) {
    pattern.remove_suffix(1);
    const std::string_view last = pattern.substr(pattern.rfind('*') + 1);
    if (!rest.ends_with(last)) return false;
    rest.remove_suffix(last.size());
    pattern.remove_suffix(last.size());
  }
  // Once the text has been scanned a few times, it is cheaper to first rule out patterns by their byte pairs.
  if (searched_bytes_ > 4 * text_.size() && !may_contain(pattern)) return false;
  if (!pattern.empty()) searched_bytes_ += rest.size();
  while (!pattern.empty()) {
    const std::string_view piece = ascii::take_field(pattern, '*');
    if (piece.empty()) continue;
    const void* const found = memmem(rest.data(), rest.size(), piece.data(), piece.size());
    if (found == nullptr) return false;
    rest.remove_prefix(static_cast<const char*>(found) - rest.data() + piece.size());
  }
  return true;
}

}  // namespace weft
