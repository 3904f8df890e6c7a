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

bool is_mild_verb(WordKind kind) { return kind == reacts || kind == may_act; }

// Whether all that follows the first word is what a button would say after its verb.
bool has_only_objects(const Words& words) {
  return std::all_of(words.begin() + 1, words.end(), [](const Word& word) {
    return word.kind == object || word.kind == basket || word.kind == people || word.text == "trash" ||
           word.text == "spam";
  });
}

bool fills_basket(const Words& words) {
  const auto adds = [](const Word& word) { return word.text == "add" || word.text == "addto"; };
  return has(words, basket) && std::ranges::any_of(words, adds);
}

enum class FileKind : uint8_t { other, script, document, asset };

FileKind kind_of_file(std::string_view extension) {
  if (extension.empty()) return FileKind::other;
  if (ascii::has_token("html htm xhtml shtml md txt pdf", extension)) return FileKind::document;
  if (ascii::has_token("php asp aspx ashx jsp cgi pl cfm do action", extension)) return FileKind::script;
  return ascii::has_token("css js mjs png jpg jpeg gif webp avif svg ico woff woff2 ttf", extension)
             ? FileKind::asset
             : FileKind::other;
}

// Without a login, neither the words in such a URL nor its label make it an action. Many URLs are of this
// kind, so asking this first saves taking them apart.
bool is_plain_file(UrlView url) {
  return url.query().empty() && kind_of_file(extension_of(url.path())) >= FileKind::document;
}

// A URL, taken apart in the ways that the rules below need.
struct UrlReading {
  explicit UrlReading(UrlView url)
      : has_query(!url.query().empty()), ends_in_slash(url.path().ends_with('/')) {
    const std::string_view extension = extension_of(url.path());
    file = kind_of_file(extension);
    const std::string_view path =
        url.path().substr(0, url.path().size() - (file == FileKind::other ? 0 : extension.size() + 1));
    bool is_in_date = false;  // The month and the day in /2024/05/17/title are no ids.
    for_each_part(path, ends_segment, [&](std::string_view segment) {
      const bool continues_date = is_in_date && segment.size() == 2 && is_number(segment);
      is_in_date = continues_date || (segment.size() == 4 && segment.starts_with("20") && is_number(segment));
      segments.push_back({split_words(percent_decoded(segment)), is_id(segment) && !continues_date});
    });
    for_each_part(url.query(), may_end_parameter, [&](std::string_view parameter) {
      const std::string_view name = ascii::take_field(parameter, '=');
      parameters.push_back({name, parameter});
    });
  }

  // Whether segment `index` comes with the id of something that it could act on.
  bool has_id_beside(size_t index) const {
    return (index > 0 && segments[index - 1].is_id) ||
           (index + 1 < segments.size() ? segments[index + 1].is_id : has_id_in_query());
  }
  // Whether a folder before segment `index` says that pages are named after their topics.
  bool is_topic(size_t index) const {
    return (index > 0 && index + 1 == segments.size() && has(segments[index - 1].words, titles)) ||
           std::any_of(segments.begin(), segments.begin() + index,
                       [](const Segment& segment) { return has(segment.words, topics); });
  }
  bool ends_in_topic() const { return !segments.empty() && is_topic(segments.size() - 1); }
  bool is_static() const {
    return file == FileKind::asset || (file == FileKind::document && !has_id_in_query());
  }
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
  FileKind file = FileKind::other;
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
  return logged_in && ascii::has_token("auth hash sectok token", name) && parameter.value.size() >= 8;
}

bool is_command_parameter(const Words& name) {
  return !name.empty() && (name.back().kind == command || name.back().kind == selector);
}

// As in "delete=7" and "add-to-cart=7".
bool name_gives_command(const UrlReading& url, const Words& name, std::string_view value, bool logged_in) {
  if (!is_short(name)) return false;
  if (name[0].kind == acts || has(name, logout) || fills_basket(name)) return true;
  if (name.size() > 1) return false;
  if (name[0].text == "add") return !url.segments.empty() && has(url.segments.back().words, basket);
  return logged_in ? is_mild_verb(name[0].kind) : name[0].kind == reacts && is_number(value);
}

// As in "action=delete".
bool value_gives_command(const UrlReading& url, const Words& name, const Words& value, bool logged_in) {
  if (!is_command_parameter(name)) {
    // Some sites name every page in a parameter, as in "page=logout" and "a=delete&id=7".
    if (!is_short(value)) return false;
    if (value.back().kind == logout) return logged_in;
    return value[0].kind == acts && has_only_objects(value) && !has(name, free_text) && !has(name, titles) &&
           url.has_id_in_query();
  }
  if (has(value, logout) || has(value, acts) || fills_basket(value)) return true;
  // On its own, "mode=buy" chooses a view.
  const bool is_firm = logged_in || name.back().kind == command || url.parameters.size() > 1;
  return (is_firm && (has(value, reacts) || has(value, may_act))) || (logged_in && has(value, opens_form));
}

bool gives_command(const UrlReading& url, const UrlReading::Parameter& parameter, bool logged_in) {
  const Words name = split_words(percent_decoded(parameter.name));
  return name_gives_command(url, name, parameter.value, logged_in) ||
         value_gives_command(url, name, split_words(percent_decoded(parameter.value)), logged_in);
}

bool segment_logs_out(const UrlReading& url, size_t index, bool logged_in) {
  const Words& words = url.segments[index].words;
  if (!is_short(words) || words.back().kind != logout) return false;
  if (url.is_static())
    return logged_in && url.file != FileKind::asset && words.size() == 1 && !url.is_topic(index);
  // "/questions/7/django-logout" is a title.
  const bool is_slug = words.size() > 1 && index > 0 && url.segments[index - 1].is_id;
  return logged_in || (!url.is_topic(index) && !is_slug);
}

// A verb in a path is a command if the URL also says what to apply it to.
bool segment_gives_command(const UrlReading& url, size_t index, bool logged_in) {
  const Words& words = url.segments[index].words;
  if (!is_short(words) || url.file == FileKind::asset) return false;
  const WordKind verb = words[0].kind;
  const bool is_bare_verb_with_id = verb == acts && words.size() == 1 && url.has_id_beside(index);
  if (url.is_static()) return is_bare_verb_with_id && logged_in;
  if (url.is_topic(index) && !is_bare_verb_with_id) return false;

  const bool is_last = index + 1 == url.segments.size();
  const bool follows_id = index > 0 && url.segments[index - 1].is_id;
  const bool has_object = is_last ? url.has_query : url.segments[index + 1].is_id;
  Words with_folder = index > 0 ? url.segments[index - 1].words : Words();
  with_folder.insert(with_folder.end(), words.begin(), words.end());
  if (fills_basket(with_folder) && (has_object || follows_id || logged_in || words.size() == 1))
    return true;                                   // /cart/add
  if (words.size() == 1 && follows_id && is_last)  // /posts/7/delete
    return verb == acts || is_mild_verb(verb) || (logged_in && verb == opens_form);
  if (is_last && url.file == FileKind::script && has_object && has(words, acts))
    return true;  // /post_delete.php?id=7
  // A verb that goes on with other words is a name, as in /city/del-rio/7, unless a login calls for care.
  if (!has_only_objects(words)) return logged_in && verb == acts && has_object && url.has_id_beside(index);
  // A site that knows its visitor needs no object, as in /account/delete and /delete-account.
  if (verb == acts) return has_object || logged_in;
  // /like/7 and /mark-all-read, but /watch/7 plays a film.
  return logged_in && is_mild_verb(verb) && words[0].text != "watch" &&
         (url.has_id_beside(index) || (is_last && words.size() > 2));
}

// The number of the segment that names a folder of control panels, if there is one.
std::optional<size_t> find_admin_area(const UrlReading& url) {
  for (size_t index = 0; index < url.segments.size() && !url.is_topic(index); ++index) {
    const Words& words = url.segments[index].words;
    const bool is_folder =
        index == 0 || index + 1 < url.segments.size() || url.ends_in_slash || url.file == FileKind::script;
    // In /author/admin/ the word is a person's name.
    const bool names_user = index > 0 && has(url.segments[index - 1].words, people);
    if (is_folder && !names_user && !words.empty() && words.size() <= 2 && words.back().kind == admin)
      return index;
  }
  return std::nullopt;
}

std::string_view label_of(const Link& link) { return link.label.empty() ? link.text : link.label; }

// As in "Log out", "Sign out (Ada)", "Log out Ada" and "Abmelden".
bool says_logout(std::string_view label) {
  label = ascii::trim(label.substr(0, label.find_first_of("([")));
  const Words words = split_words(label);
  return is_foreign_logout(label) ||
         (!words.empty() && words[0].kind == logout && (words.size() <= 2 || has_only_objects(words)));
}

// As in "Delete", "Mark as read" and "Add to cart", and unlike "Delete a file in Python".
bool says_command(const Words& words, bool logged_in) {
  if (words.empty() || words.size() > most_words_in_label || !has_only_objects(words)) return false;
  return words[0].kind == acts || fills_basket(words) || (words[0].text == "moveto" && words.size() > 1) ||
         (logged_in && is_mild_verb(words[0].kind));
}

// Whether the URL only asks to be shown one thing, as "viewtopic.php?t=7" does. Its label is then a title.
bool only_shows(const UrlReading& url) {
  if (url.parameters.size() != 1 || url.segments.empty() || url.segments.back().words.empty()) return false;
  const std::string& name = url.segments.back().words[0].text;
  return name.starts_with("view") || name.starts_with("show") || ascii::has_token("article kb watch", name);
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
  if (label.size() > longest_label || (!logged_in && is_plain_file(UrlView(link.url)))) return false;
  const bool logs_out = says_logout(label);
  const Words words = split_words(label);
  if (!logs_out && !says_command(words, logged_in)) return false;

  const UrlReading url{UrlView(link.url)};
  if (logs_out && logged_in) return !(url.is_static() && url.ends_in_topic());
  if (url.is_static() || url.ends_in_topic() || is_named_in_query(url, words) || only_shows(url))
    return false;
  const bool has_object = url.has_query || std::ranges::any_of(url.segments, &UrlReading::Segment::is_id);
  const auto is_the_verb = [&](const UrlReading::Segment& segment) {
    return segment.words.size() == 1 && segment.words[0].text == words[0].text;
  };
  return logs_out || has_object ||
         (logged_in &&
          (words[0].kind == acts || words.size() > 1 || std::ranges::any_of(url.segments, is_the_verb)));
}

}  // namespace

std::optional<Veto> find_action_in_url(UrlView url, std::string_view parent, bool logged_in) {
  if (!logged_in && is_plain_file(url)) return std::nullopt;
  const UrlReading reading(url);
  const auto action = [](std::string detail) { return Veto{SkipReason::action, std::move(detail)}; };
  for (const UrlReading::Parameter& parameter : reading.parameters) {
    if (is_csrf_token(parameter, logged_in && !reading.is_static()))
      return action(fmt::format("it carries the token {}", parameter.name));
    if (gives_command(reading, parameter, logged_in))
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
