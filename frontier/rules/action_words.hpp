#pragma once

#include <string>
#include <string_view>
#include <vector>

// The vocabulary by which actions.cpp tells a command from the name of a page.
namespace weft {

enum class WordKind : uint8_t {
  other,
  logout,      // It ends a session.
  acts,        // A verb that changes something, and is seldom a page's whole name: "delete", "unsubscribe".
  may_act,     // A verb that is also a common noun or topic: "watch", "flag".
  opens_form,  // A verb that usually shows a form, but may take a lock or make a draft: "edit", "create".
  basket,      // What a shop adds things to.
  object,      // A word that follows the verb on a button: "this", "post", "all".
  prose,       // A word that marks a sentence, and so a title: "how", "the".
  topics,      // A folder whose pages are named after what they discuss: "docs", "wiki", "tag".
  people,      // A folder of pages about people: "author", "users".
  admin,       // A folder of control panels.
  command,     // A query parameter whose value says what to do: "action", "op".
};

struct Word {
  std::string text;
  WordKind kind = WordKind::other;
};
using Words = std::vector<Word>;

// Splits at punctuation and where a capital follows a small letter, and lowers the case. Two words that make
// one verb are joined, so "Log out", "log_out" and "logOut" all give "logout".
Words split_words(std::string_view text);

// Whether `label` is "log out" in one of the commoner languages other than English.
bool is_foreign_logout(std::string_view label);

}  // namespace weft
