// Each vector routine beside its scalar twin, on every instruction set that this machine has.

#include <hwy/targets.h>

#include <numeric>

#include "content/classifier/forest.hpp"
#include "core/ascii.hpp"
#include "core/text.hpp"
#include "parser/charset/utf8.hpp"
#include "parser/html/markup_index.hpp"
#include "parser/html/white_space.hpp"
#include "tests/parser/parsed_page.hpp"
#include "tests/support/sweep.hpp"

namespace weft::html {
namespace {

using namespace std::string_view_literals;
using Offsets = std::vector<uint32_t>;

template <typename Check>
void for_random_texts(const std::vector<std::string_view>& pieces, size_t most_pieces, Check check) {
  const int64_t supported = hwy::SupportedTargets();
  for (int64_t left = supported; left != 0; left &= left - 1) {
    hwy::SetSupportedTargetsForTest(left);  // The best of them is chosen.
    for (unsigned seed = 0; seed < 500 && !testing::Test::HasFailure(); seed += test::sweep_step()) {
      SCOPED_TRACE(testing::Message() << hwy::TargetName(left & -left) << ", seed " << seed);
      std::mt19937 random(seed);
      const std::string text = test::random_mix(random, pieces, most_pieces);
      const std::vector<char> exact(text.begin(), text.end());
      check(std::string_view(exact.data(), exact.size()), random);
    }
  }
  hwy::SetSupportedTargetsForTest(0);
}

Offsets offsets_of(std::string_view text, std::string_view any_of) {
  Offsets offsets;
  for (size_t at = 0; at < text.size(); ++at) {
    if (any_of.find(text[at]) != std::string_view::npos) offsets.push_back(at);
  }
  return offsets;
}

Offsets offsets_of(Bitmap bitmap, size_t size) {
  Offsets offsets;
  for (size_t at = bitmap.next(0, size); at < size; at = bitmap.next(at + 1, size)) offsets.push_back(at);
  return offsets;
}

struct ScalarIndex {
  explicit ScalarIndex(std::string_view text) {
    bool in_double = false;
    bool in_single = false;
    for (size_t at = 0; at < text.size(); ++at) {
      const char c = text[at];
      const bool may_open = at > 0 && (ascii::is_space(text[at - 1]) || text[at - 1] == '=');
      if (c == (brackets.size() % 2 == 0 ? '<' : '>')) brackets.push_back(at);
      if (c == '&' || c == '\0' || (c == '>' && (in_double || in_single))) needs_care.push_back(at);
      in_double = c == '"' ? may_open : in_double && c != '>';
      in_single = c == '\'' ? may_open : in_single && c != '>';
    }
    brackets.insert(brackets.end(), 2, text.size());
  }

  Offsets brackets;
  Offsets needs_care;
};

TEST(VectorScan, IndexesMarkupAsTheScalarTwinDoes) {
  const std::string filler(70, 'x');
  for_random_texts({"<", ">", "\"", "'", "=", " ", "\t", "\n", "\v", "\f", "\r", "/", "&", "\0"sv, "a",
                    "\xA0", "\x89", "<><><><><>", filler},
                   120, [](std::string_view text, std::mt19937&) {
                     Buffer storage;
                     const MarkupIndex index = index_markup(text, storage);
                     const ScalarIndex expected(text);
                     EXPECT_EQ(Offsets(index.brackets, index.brackets + expected.brackets.size()),
                               expected.brackets);
                     EXPECT_EQ(offsets_of(index.needs_care, text.size()), expected.needs_care);
                     EXPECT_EQ(offsets_of(index.name_ends, text.size()), offsets_of(text, " \t\n\f\r/>="));
                     EXPECT_EQ(offsets_of(index.quotes, text.size()), offsets_of(text, "\""));
                     EXPECT_EQ(offsets_of(index.escapes, text.size()), offsets_of(text, "&\0\r"sv));
                   });
}

// `positions` gets the size of the result before each byte and after the last.
std::string collapse_scalar(std::string_view text, Offsets& positions) {
  std::string result;
  for (const char c : text) {
    positions.push_back(result.size());
    if (!ascii::is_space(c)) result += c;
    if (ascii::is_space(c) && !result.empty() && result.back() != ' ') result += ' ';
  }
  positions.push_back(result.size());
  return result;
}

TEST(VectorScan, CollapsesWhiteSpaceAsTheScalarTwinDoes) {
  const std::string spaces(70, ' ');
  const std::string long_word(3000, 'w');  // Positions are moved for 8 KiB at a time.
  for_random_texts({" ", "\t", "\n", "\v", "\f", "\r", "\0"sv, "a", "some plain words", long_word, "\xC2\xA0",
                    "\x8A", spaces},
                   60, [](std::string_view text, std::mt19937&) {
                     Offsets positions(text.size() + 1);
                     std::iota(positions.begin(), positions.end(), 0);
                     std::vector<char> out(text.size() + collapse_slack_bytes);
                     const size_t size = collapse_white_space(text, out.data(), positions);
                     Offsets expected;
                     EXPECT_EQ(std::string(out.data(), size), collapse_scalar(text, expected));
                     EXPECT_EQ(positions, expected);
                   });
}

charset::Utf8 check_utf8_scalar(std::string_view bytes) {
  if (std::all_of(bytes.begin(), bytes.end(), [](char c) { return (c & 0x80) == 0; }))
    return charset::Utf8::ascii;
  return to_valid_utf8(bytes) == bytes ? charset::Utf8::valid : charset::Utf8::invalid;
}

TEST(VectorScan, ValidatesUtf8AsIcuDoes) {
  const std::string filler(83, 'x');
  for_random_texts({"a", filler, filler, "\xC2\x80", "\xDF\xBF", "\xE0\xA0\x80", "\xED\x9F\xBF",
                    "\xEF\xBF\xBF", "\xF0\x90\x80\x80", "\xF4\x8F\xBF\xBF"},
                   40, [](std::string_view text, std::mt19937& random) {
                     constexpr std::string_view edges =
                         "a\x80\x8F\x90\x9F\xA0\xBF\xC0\xC1\xC2\xE0\xED\xF0\xF4\xF5\xFF";
                     EXPECT_EQ(charset::check_utf8(text), check_utf8_scalar(text));
                     for (const size_t size : {255, 256, 257, 512}) {
                       const std::string_view cut = text.substr(0, size);
                       EXPECT_EQ(charset::check_utf8(cut), check_utf8_scalar(cut));
                     }
                     for (size_t at = 0; at < text.size(); ++at) {
                       if (text[at] == 'x' && random() % 64 != 0) continue;
                       std::string damaged(text);
                       damaged[at] = edges[random() % edges.size()];
                       EXPECT_EQ(charset::check_utf8(damaged), check_utf8_scalar(damaged)) << at;
                     }
                   });
}

TEST(VectorScan, AForestGivesEachRowTheSumOfItsLeaves) {
  for_random_texts({""}, 1, [](std::string_view, std::mt19937& random) {
    constexpr size_t features = 5;
    content::FeatureTable table;
    table.resize(random() % 140);
    for (size_t cell = 0; cell < table.rows() * features; ++cell)
      *table.cell(cell / features, cell % features) = random();
    // Now and then, the sums do not fit in 16 bits.
    const bool is_extreme = random() % 50 == 0;
    std::vector<content::Tree> forest(is_extreme ? 300 : random() % 8);
    for (content::Tree& tree : forest) {
      std::ranges::generate(tree.features, [&] { return random() % features; });
      std::ranges::generate(tree.thresholds, std::ref(random));
      std::ranges::generate(tree.leaves,
                            [&] { return is_extreme ? INT8_MIN : static_cast<int8_t>(random()); });
    }
    constexpr size_t tile_rows = content::FeatureTable::tile_rows;
    std::vector<float> expected(table.rows());
    for (size_t row = 0; row < table.rows(); ++row) {
      for (const content::Tree& tree : forest)
        expected[row] +=
            tree.leaf_of(table.tiles()[row / tile_rows], row % tile_rows) * content::Tree::leaf_unit;
    }
    std::vector<float> logits;
    predict(forest, table, logits);
    EXPECT_EQ(logits, expected);
  });
}

}  // namespace
}  // namespace weft::html
