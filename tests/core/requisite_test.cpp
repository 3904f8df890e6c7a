#include "core/requisite.hpp"

#include <gtest/gtest.h>

namespace weft {
namespace {

TEST(Referer, TellsAnotherOriginOnlyTheOriginAndAnInsecureOneNothing) {
  const auto referer = [](const std::string& from, std::string_view to) {
    return referer_header(UrlView(from), UrlView(to));
  };
  EXPECT_EQ(referer("https://a.test/p?secret#/route", "https://a.test/i"), "https://a.test/p?secret");
  EXPECT_EQ(referer("https://a.test/p?secret", "https://a.test:8443/i"), "https://a.test/");
  EXPECT_EQ(referer("http://a.test/p?secret", "https://a.test/i"), "http://a.test/");
  EXPECT_EQ(referer("https://a.test/p", "http://a.test/i"), "");
  EXPECT_EQ(referer("http://private-notes.folder.invalid/p", "http://a.test/i"), "");
  EXPECT_EQ(referer("http://a.test/" + std::string(4096, 'x'), "http://a.test/i"), "http://a.test/");
}

}  // namespace
}  // namespace weft
