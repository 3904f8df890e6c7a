#include "reports/links/not_found_words.hpp"

#include <re2/re2.h>

#include "content/main_content.hpp"

namespace weft::reports {
namespace {

constexpr size_t longest_title_bytes = 200;
constexpr size_t longest_main_text_bytes = 600;

// It matches a whole title, or a part that a separator sets off from the site's name.
const RE2& not_found_phrase() {
  static const RE2 phrase(
      R"((?i)(?:^|\s[-–—·»|]\s|\|)(?:(?:404|error|oops|sorry|fehler|erreur|errore|erro|ошибка)\PL*)*(?:)"
      R"((?:(?:the |this |that )?(?:page|file|document|product|article|post|content) )?(?:was )?not found|)"
      R"((?:the |this |that )?page (?:can['’]t|cannot|could not|couldn['’]t) be found|)"
      R"((?:the |this |that )?page (?:does not|doesn['’]t|no longer) exists?|)"
      R"(^(?:error )?404(?: error)?$|)"
      R"((?:seite )?(?:wurde )?nicht gefunden|page (?:introuvable|non trouvée)|página no encontrada|)"
      R"(página não encontrada|pagina non trovata|pagina niet gevonden|nie znaleziono strony|)"
      R"(strona nie została znaleziona|stránka nenalezena|sidan (?:hittades inte|kunde inte hittas)|)"
      R"(sayfa bulunamadı|halaman tidak ditemukan|страница не найдена|сторінку не знайдено|الصفحة غير موجودة|)"
      R"(ページが見つかりません(?:でした)?|页面未找到|页面不存在|找不到网页|找不到網頁|페이지를 찾을 수 없습니다)"
      R"()[\s.!。:(-]*(?:404\)?)?\s*(?:$|\s[-–—·»|]\s|\|))");
  return phrase;
}

bool is_not_found_phrase(std::string_view text) {
  return text.size() <= longest_title_bytes &&
         RE2::PartialMatch({text.data(), text.size()}, not_found_phrase());
}

}  // namespace

bool says_not_found(const Page& page) {
  // The first top heading may be the site's name.
  const auto says_so = [](const Heading& heading) {
    return heading.level == 1 && is_not_found_phrase(heading.text);
  };
  if (!is_not_found_phrase(page.content.title) && std::ranges::none_of(page.content.headings, says_so))
    return false;
  if (page.content.text.size() <= longest_main_text_bytes) return true;
  MainContent main;
  main.read(page);
  return main.text().size() <= longest_main_text_bytes;
}

}  // namespace weft::reports
