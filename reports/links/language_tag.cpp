#include "reports/links/language_tag.hpp"

#include <re2/re2.h>
#include <unicode/uloc.h>

#include <array>

#include "core/ascii.hpp"

namespace weft::reports {
namespace {

// `codes` ends with a null pointer.
bool is_listed(const char* const* codes, std::string_view code) {
  while (*codes != nullptr && !ascii::iequals(*codes, code)) ++codes;
  return *codes != nullptr;
}

// As "eng" has, which RFC 5646 2.2.1 therefore rules out.
bool has_shorter_code(const std::string& language) {
  std::array<char, ULOC_LANG_CAPACITY> shortest{};
  UErrorCode error = U_ZERO_ERROR;
  return uloc_getLanguage(language.c_str(), shortest.data(), shortest.size(), &error) == 2;
}

}  // namespace

bool is_valid_hreflang(std::string_view value) {
  // RFC 5646 2.1: language, script, region, and then any variants and private parts.
  static const RE2 shape(
      R"((?i)([a-z]{2,3})(?:-[a-z]{4})?(?:-([a-z]{2})|-\d{3})?(?:-[a-z\d]{5,8}|-\d[a-z\d]{3})*(?:-x(?:-[a-z\d]{1,8})+)?)");
  if (ascii::iequals(value, "x-default")) return true;
  std::string language;
  std::string region;
  // ICU lists every language of two letters, but only some of the thousands that have three.
  return RE2::FullMatch({value.data(), value.size()}, shape, &language, &region) &&
         (language.size() == 3 ? !has_shorter_code(language) : is_listed(uloc_getISOLanguages(), language)) &&
         (region.empty() || is_listed(uloc_getISOCountries(), region));
}

}  // namespace weft::reports
