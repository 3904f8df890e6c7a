#include "parser/charset/convert.hpp"

#include <unicode/ucnv.h>
#include <unicode/ucnv_cb.h>
#include <unicode/unistr.h>

#include <stdexcept>

namespace weft::charset {
namespace {

void write_replacement(const void*, UConverterToUnicodeArgs* args, const char*, int32_t,
                       UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  ucnv_cbToUWriteUChars(args, u"\uFFFD", 1, 0, status);
}

void write_escaped_reference(const void*, UConverterFromUnicodeArgs* args, const UChar*, int32_t,
                             UChar32 code_point, UConverterCallbackReason reason, UErrorCode* status) {
  if (reason > UCNV_IRREGULAR) return;
  *status = U_ZERO_ERROR;
  const auto text = icu::UnicodeString::fromUTF8("%26%23" + std::to_string(code_point) + "%3B");
  const UChar* begin = text.getBuffer();
  ucnv_cbFromUWriteUChars(args, &begin, begin + text.length(), 0, status);
}

icu::LocalUConverterPointer open_converter(const Encoding& encoding) {
  UErrorCode status = U_ZERO_ERROR;
  icu::LocalUConverterPointer converter(ucnv_open(encoding.converter, &status));
  ucnv_setToUCallBack(converter.getAlias(), write_replacement, nullptr, nullptr, nullptr, &status);
  ucnv_setFromUCallBack(converter.getAlias(), write_escaped_reference, nullptr, nullptr, nullptr, &status);
  if (U_FAILURE(status)) throw std::runtime_error("ICU has no converter for " + std::string(encoding.name));
  return converter;
}

// ICU has no converter for ISO-8859-16 or x-user-defined, so they are read as Latin-1, and the characters
// from 0x80 up are then mapped to the right ones.
bool is_read_as_latin1(const Encoding& encoding) { return std::string_view(encoding.converter) == "latin1"; }

char16_t from_latin1(char16_t unit, const Encoding& encoding) {
  constexpr std::u16string_view latin10 =
      u"ĄąŁ€„Š§š©Ș«Ź\u00ADźŻ°±ČłŽ”¶·žčș»ŒœŸżÀÁÂĂÄĆÆÇÈÉÊËÌÍÎÏ"
      u"ĐŃÒÓÔŐÖŚŰÙÚÛÜĘȚßàáâăäćæçèéêëìíîïđńòóôőöśűùúûüęțÿ";
  if (encoding.name == "x-user-defined") return unit < 0x80 ? unit : 0xF700 + unit;
  return unit < 0xA1 ? unit : latin10[unit - 0xA1];
}

}  // namespace

std::string to_utf8(std::string_view bytes, const Encoding& encoding) {
  if (encoding.is_replacement()) return bytes.empty() ? "" : "\uFFFD";
  UErrorCode status = U_ZERO_ERROR;
  icu::UnicodeString text(bytes.data(), static_cast<int32_t>(bytes.size()),
                          open_converter(encoding).getAlias(), status);
  if (is_read_as_latin1(encoding)) {
    for (int32_t i = 0; i < text.length(); ++i) text.setCharAt(i, from_latin1(text[i], encoding));
  }
  std::string utf8;
  text.toUTF8String(utf8);
  return utf8;
}

QueryEncoder query_encoder(const Encoding& encoding) {
  if (encoding.is_utf8() || encoding.is_utf16() || encoding.is_replacement() || is_read_as_latin1(encoding))
    return {};
  return [&encoding](std::string_view utf8) {
    const auto text = icu::UnicodeString::fromUTF8({utf8.data(), static_cast<int32_t>(utf8.size())});
    constexpr size_t most_bytes_a_unit = 24;  // An escaped reference and a change of ISO-2022-JP's state.
    std::string bytes((text.length() + 1) * most_bytes_a_unit, '\0');
    UErrorCode status = U_ZERO_ERROR;
    bytes.resize(text.extract(bytes.data(), static_cast<int32_t>(bytes.size()),
                              open_converter(encoding).getAlias(), status));
    return bytes;
  };
}

}  // namespace weft::charset
