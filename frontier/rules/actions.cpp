#include "frontier/rules/actions.hpp"

#include <fmt/core.h>

#include "core/percent.hpp"
#include "frontier/rules/action_words.hpp"
#include "frontier/rules/url_parts.hpp"

namespace weft {
namespace {

using enum WordKind;

// A command is short. A longer run of words is a title.
constexpr size_t most_words_in_command = 3;
constexpr size_t most_words_in_label = 4;
constexpr size_t longest_label = 48;

bool has(const Words& words, WordKind kind) { return std::ranges::count(words, kind, &Word::kind) > 0; }

bool is_short(const Words& words) {
  return !words.empty() && words.size() <= most_words_in_command && !has(words, prose);
}

// A row's number, or a hash or UUID.
bool is_id(std::string_view text) {
  const auto fits = [](char c) { return c == '-' || ascii::hex_value(c) >= 0; };
  return !text.empty() && (is_number(text) || (text.size() >= 16 && std::ranges::all_of(text, fits)));
}

bool fills_basket(const Words& words) {
  const auto adds = [](const Word& word) { return word.text == "add" || word.text == "addto"; };
  return has(words, basket) && std::ranges::any_of(words, adds);
}

// A URL, taken apart in the ways that the rules below need.
struct UrlReading {
  enum class File : uint8_t { other, script, document, asset };

  explicit UrlReading(UrlView url)
      : has_query(!url.query().empty()), ends_in_slash(url.path().ends_with('/')) {
    const std::string_view extension = extension_of(url.path());
    if (ascii::has_token("php asp aspx ashx jsp cgi pl cfm do action", extension)) file = File::script;
    if (ascii::has_token("html htm xhtml shtml md txt pdf", extension)) file = File::document;
    if (ascii::has_token("css js mjs png jpg jpeg gif webp avif svg ico woff woff2 ttf", extension))
      file = File::asset;
    const std::string_view path =
        url.path().substr(0, url.path().size() - (file == File::other ? 0 : extension.size() + 1));
    for_each_part(path, ends_segment, [&](std::string_view segment) {
      segments.push_back({split_words(percent_decoded(segment)), is_id(segment)});
    });
    for_each_part(url.query(), ends_parameter, [&](std::string_view parameter) {
      const std::string_view name = ascii::take_field(parameter, '=');
      parameters.push_back({name, parameter});
    });
  }

  // Whether a folder before segment `index` says that pages are named after their topics.
  bool is_topic(size_t index) const {
    return std::any_of(segments.begin(), segments.begin() + index,
                       [](const Segment& segment) { return has(segment.words, topics); });
  }
  bool ends_in_topic() const { return !segments.empty() && is_topic(segments.size() - 1); }
  bool is_static() const { return file == File::asset || (file == File::document && !has_id_in_query()); }
  bool has_id_in_query() const {
    return std::ranges::any_of(parameters, [](const Parameter& parameter) { return is_id(parameter.value); });
  }

  struct Segment {
    Words words;
    bool is_id = false;
  };
  struct Parameter {
    std::string_view name;
    std::string_view value;
  };

  std::vector<Segment> segments;
  std::vector<Parameter> parameters;
  File file = File::other;
  bool has_query;
  bool ends_in_slash;
};

// A site protects a link with such a token only if following the link changes something.
bool is_csrf_token(const UrlReading::Parameter& parameter, bool logged_in) {
  if (parameter.value.empty()) return false;
  std::string name = ascii::lowered(percent_decoded(parameter.name));
  if (name == "_token") return true;
  std::erase_if(name, std::not_fn(ascii::is_alnum));
  // French "annonce" is a classified advertisement.
  if (name.find("nonce") != npos && name.find("annonce") == npos) return true;
  if (name.find("csrf") != npos || name.find("xsrf") != npos) return true;
  if (ascii::has_token("authenticitytoken formhash formkey formtoken requesttoken requestverificationtoken "
                       "securitytoken sesskey",
                       name))
    return true;
  // These names are also used for paging cursors, signed downloads and commits.
  return logged_in && (name == "token" || name == "hash") && parameter.value.size() >= 8;
}

bool is_command_parameter(const Words& name) { return !name.empty() && name.back().kind == command; }

// As in "action=delete", "delete=7" and "add-to-cart=7".
bool gives_command(const UrlReading::Parameter& parameter, bool logged_in) {
  const Words name = split_words(percent_decoded(parameter.name));
  if (is_short(name) && (name[0].kind == acts || has(name, logout) || fills_basket(name))) return true;
  if (name.size() == 1 && name[0].kind == may_act && (logged_in || is_number(parameter.value))) return true;
  if (!is_command_parameter(name) && !logged_in) return false;
  const Words value = split_words(percent_decoded(parameter.value));
  // Some sites name every page in a parameter, as in "page=logout".
  if (!is_command_parameter(name)) return is_short(value) && value.back().kind == logout;
  return has(value, logout) || has(value, acts) || has(value, may_act) || fills_basket(value) ||
         (logged_in && has(value, opens_form));
}

bool segment_logs_out(const UrlReading& url, size_t index, bool logged_in) {
  const Words& words = url.segments[index].words;
  if (!is_short(words) || words.back().kind != logout) return false;
  if (url.is_static())
    return logged_in && url.file != UrlReading::File::asset && words.size() == 1 && !url.is_topic(index);
  return logged_in || !url.is_topic(index);
}

// A verb in a path is a command if the URL also says what to apply it to.
bool segment_gives_command(const UrlReading& url, size_t index, bool logged_in) {
  const Words& words = url.segments[index].words;
  if (!is_short(words) || url.is_static() || url.is_topic(index)) return false;
  const bool is_last = index + 1 == url.segments.size();
  const bool follows_id = index > 0 && url.segments[index - 1].is_id;
  const bool has_object = is_last ? url.has_query : url.segments[index + 1].is_id;
  const WordKind verb = words[0].kind;

  Words with_folder = index > 0 ? url.segments[index - 1].words : Words();
  with_folder.insert(with_folder.end(), words.begin(), words.end());
  if (fills_basket(with_folder) && (has_object || follows_id || logged_in || words.size() == 1))
    return true;                                   // /cart/add
  if (words.size() == 1 && follows_id && is_last)  // /posts/7/delete
    return verb == acts || verb == may_act || (logged_in && verb == opens_form);
  if (verb == acts && has_object) return true;  // /delete/7 and /delete-post?id=7
  if (is_last && url.file == UrlReading::File::script && has_object && has(words, acts))
    return true;  // /post_delete.php?id=7
  // A site that knows its visitor needs no object, as in /account/delete and /delete-account.
  const auto is_object = [](const Word& word) { return word.kind == object || word.kind == basket; };
  return logged_in && is_last && verb == acts && std::all_of(words.begin() + 1, words.end(), is_object);
}

// The number of the segment that names a folder of control panels, if there is one.
std::optional<size_t> find_admin_area(const UrlReading& url) {
  for (size_t index = 0; index < url.segments.size() && !url.is_topic(index); ++index) {
    const Words& words = url.segments[index].words;
    const bool is_folder = index == 0 || index + 1 < url.segments.size() || url.ends_in_slash ||
                           url.file == UrlReading::File::script;
    // In /author/admin/ the word is a person's name.
    const bool names_user = index > 0 && has(url.segments[index - 1].words, people);
    if (is_folder && !names_user && !words.empty() && words.size() <= 2 && words.back().kind == admin)
      return index;
  }
  return std::nullopt;
}

std::string_view label_of(const Link& link) { return link.label.empty() ? link.text : link.label; }

// As in "Log out", "Sign out (Ada)" and "Abmelden".
bool says_logout(std::string_view label) {
  label = ascii::trim(label.substr(0, label.find_first_of("([")));
  const Words words = split_words(label);
  const auto is_object = [](const Word& word) { return word.kind == object; };
  return is_foreign_logout(label) || (!words.empty() && words[0].kind == logout &&
                                      std::all_of(words.begin() + 1, words.end(), is_object));
}

// As in "Delete", "Mark as read" and "Add to cart", and unlike "Delete a file in Python".
bool says_command(const Words& words, bool logged_in) {
  if (words.empty() || words.size() > most_words_in_label) return false;
  const auto is_object = [](const Word& word) {
    return word.kind == object || word.kind == basket || word.text == "trash" || word.text == "spam";
  };
  if (!std::all_of(words.begin() + 1, words.end(), is_object)) return false;
  return words[0].kind == acts || fills_basket(words) || (words[0].text == "moveto" && words.size() > 1) ||
         (logged_in && words[0].kind == may_act);
}

// Whether the URL has the label as the name of its page, as "?title=Delete" has.
bool is_named_in_query(const UrlReading& url, const Words& label) {
  return std::ranges::any_of(url.parameters, [&](const UrlReading::Parameter& parameter) {
    return std::ranges::equal(split_words(percent_decoded(parameter.value)), label, {}, &Word::text,
                              &Word::text);
  });
}

bool label_gives_command(const Link& link, bool logged_in) {
  const std::string_view label = label_of(link);
  if (label.size() > longest_label) return false;
  const bool logs_out = says_logout(label);
  const Words words = split_words(label);
  if (!logs_out && !says_command(words, logged_in)) return false;

  const UrlReading url{UrlView(link.url)};
  if (logs_out && logged_in) return !(url.is_static() && url.ends_in_topic());
  if (url.is_static() || url.ends_in_topic() || is_named_in_query(url, words)) return false;
  const bool has_object = url.has_query || std::ranges::any_of(url.segments, &UrlReading::Segment::is_id);
  return logs_out || has_object || (logged_in && (words[0].kind == acts || words.size() > 1));
}

}  // namespace

std::optional<Veto> find_action_in_url(UrlView url, std::string_view parent, bool logged_in) {
  const UrlReading reading(url);
  const auto action = [](std::string detail) { return Veto{SkipReason::action, std::move(detail)}; };
  for (const UrlReading::Parameter& parameter : reading.parameters) {
    if (is_csrf_token(parameter, logged_in && !reading.is_static()))
      return action(fmt::format("it carries the token {}", parameter.name));
    if (gives_command(parameter, logged_in))
      return action(fmt::format("its parameter {} gives a command", parameter.name));
  }
  for (size_t index = 0; index < reading.segments.size(); ++index) {
    if (segment_logs_out(reading, index, logged_in)) return action("its path logs out");
    if (segment_gives_command(reading, index, logged_in)) return action("its path gives a command");
  }
  // Merely opening a control panel can take locks and make drafts. A crawl that was seeded in one may stay.
  if (logged_in && !reading.is_static() && find_admin_area(reading) &&
      !find_admin_area(UrlReading(UrlView(parent))))
    return action("it leads into the site's administration");
  return std::nullopt;
}

std::optional<Veto> find_action_in_link(const Link& link, bool logged_in) {
  // A script sends such a link's request with another method. The same URL may be an ordinary page to GET,
  // so another link may still admit it.
  if (link.cue == LinkCue::other_method) return Veto{SkipReason::action, "its link names a method", true};
  if (link.cue == LinkCue::confirmation)
    return Veto{SkipReason::action, "its link asks for confirmation", !logged_in};
  if (link.tag == LinkTag::link || !label_gives_command(link, logged_in)) return std::nullopt;
  return Veto{SkipReason::action, fmt::format("its link says \"{}\"", label_of(link)), !logged_in};
}

bool is_logout_link(const Link& link) {
  if (link.tag == LinkTag::link) return false;
  const UrlReading url{UrlView(link.url)};
  if (url.is_static() && url.ends_in_topic()) return false;
  if (label_of(link).size() <= longest_label && says_logout(label_of(link))) return true;
  for (size_t index = 0; index < url.segments.size(); ++index) {
    if (segment_logs_out(url, index, false)) return true;
  }
  return std::ranges::any_of(url.parameters, [](const UrlReading::Parameter& parameter) {
    return is_command_parameter(split_words(parameter.name)) && has(split_words(parameter.value), logout);
  });
}

}  // namespace weft
