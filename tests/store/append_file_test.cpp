#include "store/io/append_file.hpp"

#include <gtest/gtest.h>

#include "core/error.hpp"
#include "tests/support/paths.hpp"

namespace weft {
namespace {

TEST(AppendFile, BytesOnTheirWayToTheFileCanStillBeRead) {
  const test::TempDir temp;
  AppendFile file(temp.path() / "log", 0);
  file.append("one");
  file.flush_in_background();
  file.append("two");
  EXPECT_EQ(file.buffered_from(1), "ne");
  EXPECT_EQ(file.buffered_from(3), "two");
  file.flush_in_background();
  EXPECT_EQ(file.buffered_from(1), "");
  EXPECT_TRUE(test::read_file(temp.path() / "log").starts_with("one"));
  file.append("three");
  file.sync();
  EXPECT_EQ(test::read_file(temp.path() / "log"), "onetwothree");
}

TEST(AppendFile, AWriteThatFailsInTheBackgroundFailsEverySync) {
  const test::TempDir temp;
  std::filesystem::create_symlink("/dev/full", temp.path() / "log");
  AppendFile file(temp.path() / "log", 0);
  file.append("one");
  file.flush_in_background();
  for (int tries = 0; tries < 2; ++tries) {
    try {
      file.sync();
      FAIL();
    } catch (const Error& error) {
      EXPECT_NE(std::string_view(error.what()).find("space"), std::string_view::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace weft
