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
  reacts,      // A verb by which a reader marks something: "watch", "like".
  may_act,     // A verb that is more often a noun or a topic: "flag", "block".
  opens_form,  // A verb that usually shows a form, but may take a lock or make a draft: "edit", "create".
  basket,      // What a shop adds things to.
  object,      // A word that follows the verb on a button: "this", "post", "all".
  prose,       // A word that marks a sentence, and so a title: "how", "the".
  topics,      // A folder in which pages at any depth are named after what they discuss: "docs", "wiki".
  titles,      // A folder for which that holds one level down: "blog", "tag".
  people,      // A folder of pages about people: "author", "users".
  admin,       // A folder of control panels.
  command,     // A query parameter whose value says what to do: "action", "op".
  selector,    // One whose value may say that, or may choose a view: "mode", "route".
  free_text,   // One whose value can be any word: "q", "title".
};

struct Word {
  std::string text;
  WordKind kind = WordKind::other;
};
using Words = std::vector<Word>;

// Splits at punctuation and where a capital follows a small letter, and lowers the case. Two words that make
// one verb are joined, so "Log out", "log_out" and "logOut" all give "logout". A verb that is run together
// with its object, as in "deletepost", is split off.
Words split_words(std::string_view text);

// Whether `label` is "log out" in one of the commoner languages other than English.
bool is_foreign_logout(std::string_view label);

}  // namespace weft
