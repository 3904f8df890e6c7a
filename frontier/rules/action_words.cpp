#include "frontier/rules/action_words.hpp"

#include <unordered_map>

#include "core/ascii.hpp"

namespace weft {
namespace {

constexpr std::pair<WordKind, std::string_view> vocabulary[] = {
    {WordKind::logout,
     "logout logoff signout signoff dologout logmeout abmelden ausloggen deconnexion uitloggen wyloguj "
     "cerrarsesion"},
    {WordKind::acts,
     "delete del remove destroy erase purge trash untrash undelete approve unapprove disapprove reject "
     "unspam subscribe unsubscribe optout unwatch unfollow unlike upvote downvote unvote unflag unban "
     "unblock unlock unpublish unpin unstar deactivate revert rollback revoke markpatrolled markread markas"},
    {WordKind::reacts, "watch follow like vote favorite favourite"},
    {WordKind::may_act,
     "flag spam ban block lock pin star mute bookmark publish activate enable disable cancel restore reset "
     "clear empty mark toggle accept decline dismiss buy duplicate clone install uninstall restart close "
     "reopen complete leave hide"},
    {WordKind::opens_form, "edit create add addto move moveto rename protect update"},
    {WordKind::basket, "cart basket bag trolley wishlist compare comparison watchlist favorites favourites"},
    {WordKind::object,
     "this my me all as to from up down now permanently read unread post comment item page account thread "
     "topic message file user entry record order list photo image attachment product invoice ticket note "
     "event link draft review address contact group project notifications"},
    {WordKind::prose,
     "how the an your of for with without after before on in and or is why when what not vs"},
    {WordKind::topics,
     "doc docs documentation manual man reference ref wiki help faq guide guides tutorial tutorials kb "
     "glossary dictionary language library"},
    {WordKind::titles, "tag tags category categories blog news articles support commands"},
    {WordKind::people, "author authors users member members people profile profiles"},
    {WordKind::admin, "admin administrator"},
    {WordKind::command, "action act do op operation command task"},
    {WordKind::selector, "cmd mode method func function route"},
    {WordKind::free_text, "q s query search keyword keywords term title name text word"},
};

WordKind kind_of(std::string_view word) {
  static const auto kinds = [] {
    std::unordered_map<std::string_view, WordKind> all;
    for (auto [kind, words] : vocabulary) {
      while (!words.empty()) all.emplace(ascii::take_field(words, ' '), kind);
    }
    return all;
  }();
  const auto found = kinds.find(word);
  return found == kinds.end() ? WordKind::other : found->second;
}

bool is_second_half_of_verb(std::string_view word) {
  return word == "out" || word == "off" || word == "to" || word == "as" || word == "sesion";
}

void add_word(std::string word, Words& words) {
  if (word == "out" && words.size() > 1 && words.back().text == "me") words.pop_back();  // "Log me out"
  if (!words.empty() && is_second_half_of_verb(word)) {
    std::string joined = words.back().text + word;
    if (const WordKind kind = kind_of(joined); kind != WordKind::other) {
      words.back() = {std::move(joined), kind};
      return;
    }
  }
  WordKind kind = kind_of(word);
  for (const std::string_view verb : {"addto", "delete", "del", "remove", "approve", "trash"}) {
    if (kind != WordKind::other || !word.starts_with(verb)) continue;
    const WordKind rest = kind_of(std::string_view(word).substr(verb.size()));
    if (rest != WordKind::object && rest != WordKind::basket) continue;
    words.push_back({std::string(verb), kind_of(verb)});
    word.erase(0, verb.size());
    kind = rest;
  }
  words.push_back({std::move(word), kind});
}

bool is_capital(char c) { return c >= 'A' && c <= 'Z'; }

}  // namespace

Words split_words(std::string_view text) {
  Words words;
  for (size_t start = 0; start < text.size();) {
    size_t end = start;
    while (end < text.size() && ascii::is_alnum(text[end]) &&
           !(end > start && is_capital(text[end]) && !is_capital(text[end - 1])))
      ++end;
    if (end > start) add_word(ascii::lowered(text.substr(start, end - start)), words);
    start = std::max(end, start + 1);
  }
  return words;
}

bool is_foreign_logout(std::string_view label) {
  constexpr std::string_view phrases[] = {
      "déconnexion",   "se déconnecter", "cerrar sesión", "salir",       "sair",     "terminar sessão",
      "esci",          "disconnetti",    "afmelden",      "logga ut",    "logg ut",  "log ud",
      "kirjaudu ulos", "wyloguj się",    "odhlásit",      "odhlásit se", "Çıkış",    "Çıkış yap",
      "Выйти",         "выйти",          "Выход",         "выход",       "Вийти",    "ログアウト",
      "退出",          "退出登录",       "登出",          "注销",        "로그아웃", "تسجيل الخروج"};
  return std::ranges::any_of(phrases, [&](std::string_view phrase) { return ascii::iequals(label, phrase); });
}

}  // namespace weft
