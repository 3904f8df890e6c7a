#include "store/db/schema.hpp"

#include <gtest/gtest.h>

#include <set>

#include "core/ascii.hpp"
#include "tests/support/paths.hpp"

namespace weft {
namespace {

using Names = std::set<std::string>;

// The text between each pair of `quote` characters.
void add_quoted(std::string_view text, char quote, Names& names) {
  while (ascii::take_field(text, quote), !text.empty()) names.emplace(ascii::take_field(text, quote));
}

// The names in the first column of the table under a heading of docs/format.md.
Names documented(const std::string& heading) {
  const std::string page = test::read_file(test::source_dir() / "docs/format.md");
  std::string_view rest = std::string_view(page).substr(page.find("# " + heading + "\n"));
  Names names;
  for (rest = rest.substr(0, rest.find("\n#")); !rest.empty();) {
    const std::string_view line = ascii::take_field(rest, '\n');
    if (line.starts_with("| ")) add_quoted(line.substr(0, line.find(" | ")), '`', names);
  }
  return names;
}

TEST(Schema, TheManualListsEveryTable) {
  EXPECT_EQ(documented("Tables"), Names(table_names.begin(), table_names.end()));
}

TEST(Schema, TheManualListsEveryMetaKey) {
  const std::string header = test::read_file(test::source_dir() / "store/db/schema.hpp");
  Names keys;
  add_quoted(std::string_view(header).substr(header.find("namespace meta_key")), '"', keys);
  EXPECT_EQ(documented("Meta keys"), keys);
}

}  // namespace
}  // namespace weft
