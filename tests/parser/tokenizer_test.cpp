#include "parser/html/tokenizer.hpp"

#include <unicode/unistr.h>

#include <boost/json.hpp>
#include <map>

#include "tests/parser/parsed_page.hpp"
#include "tests/support/paths.hpp"

namespace weft::html {
namespace {

namespace json = boost::json;
using namespace std::string_view_literals;

constexpr Decoding literal{.references = false};

// Writes tokens in html5lib's notation. A doctype has no fields, since the tokenizer only finds its end.
class Transcript {
 public:
  explicit Transcript(std::string_view page)
      : page_(page.begin(), page.end()), tokenizer({page_.data(), page_.size()}, memory_) {}

  // False after the last token.
  bool add(const Token& token, const Decoding& decoding = {.nul = "\0"sv}) {
    add_characters(decoded(token.text, decoding));
    if (token.kind == TokenKind::start_tag) add_start_tag(token);
    if (token.kind == TokenKind::end_tag) tokens.push_back(json::array{"EndTag", name(token.data)});
    if (token.kind == TokenKind::comment)
      tokens.push_back(json::array{"Comment", decoded(token.data, literal)});
    if (token.kind == TokenKind::doctype) tokens.push_back(json::array(1, "DOCTYPE"));
    if (token.kind == TokenKind::cdata)
      add_characters(decoded(token.data, {.references = false, .nul = "\0"sv}));
    return token.kind != TokenKind::end;
  }

  json::array rest() {
    while (add(tokenizer.next())) {
    }
    return tokens;
  }

 private:
  std::string decoded(std::string_view part, const Decoding& decoding) const {
    Buffer out;
    tokenizer.decode(part, decoding, out);
    return std::string(out.view());
  }

  std::string plain(std::string_view part) const { return decoded(part, {.references = false, .nul = "?"}); }

  std::string name(std::string_view part) const { return ascii::lowered(decoded(part, literal)); }

  void add_characters(const std::string& text) {
    if (text.empty()) return;
    if (tokens.empty() || tokens.back().at(0) != "Character") tokens.push_back(json::array{"Character", ""});
    tokens.back().at(1).as_string().append(text);
  }

  void add_start_tag(const Token& token) {
    json::object attributes;
    AttributeReader reader = tokenizer.attributes(token);
    for (RawAttribute raw; reader.next(raw);) {
      attributes.emplace(name(raw.name),
                         token.plain_tag ? plain(raw.value) : decoded(raw.value, {.in_attribute = true}));
    }
    json::array tag{"StartTag", name(token.data), attributes};
    if (reader.self_closing()) tag.push_back(true);
    tokens.push_back(tag);
  }

  std::vector<char> page_;
  TokenizerMemory memory_;

 public:
  Tokenizer tokenizer;
  json::array tokens;
};

json::array tokenize(const std::string& input, std::string_view state, std::string_view last_start_tag) {
  const bool cdata = state == "CDATA section state";
  Transcript transcript(cdata ? "<![CDATA[" + input : input);
  transcript.tokenizer.allow_cdata(cdata);
  static const std::map<std::string_view, TextMode> modes = {{"RCDATA state", TextMode::rcdata},
                                                             {"RAWTEXT state", TextMode::rawtext},
                                                             {"Script data state", TextMode::script},
                                                             {"PLAINTEXT state", TextMode::plaintext}};
  if (const auto mode = modes.find(state); mode != modes.end())
    transcript.add(transcript.tokenizer.next_raw_text(mode->second, last_start_tag),
                   {.references = mode->second == TextMode::rcdata});
  return transcript.rest();
}

// Undoes "doubleEscaped". Returns false for a lone surrogate, which no decoded page can hold.
bool unescape(json::value& value) {
  if (json::array* items = value.if_array()) return std::all_of(items->begin(), items->end(), unescape);
  if (!value.is_string()) return true;
  const icu::UnicodeString text =
      icu::UnicodeString::fromUTF8(std::string_view(value.as_string())).unescape();
  std::string utf8;
  value = text.toUTF8String(utf8);
  return icu::UnicodeString::fromUTF8(utf8) == text;
}

// The number of runs that the case makes.
size_t check_case(json::object test) {
  if (test.contains("doubleEscaped") && !(unescape(test["input"]) && unescape(test["output"]))) return 0;
  json::array expected = test["output"].as_array();
  for (json::value& token : expected) {
    if (token.at(0) == "DOCTYPE") token.as_array().resize(1);
  }
  test.emplace("initialStates", json::array(1, "Data state"));
  test.emplace("lastStartTag", "script");
  const std::string input(test["input"].as_string());
  for (const json::value& state : test["initialStates"].as_array())
    EXPECT_EQ(tokenize(input, state.as_string(), test["lastStartTag"].as_string()), expected)
        << state << test["description"] << test["input"];
  return test["initialStates"].as_array().size();
}

TEST(Tokenizer, PassesHtml5libCases) {
  const auto directory = test::data_dir() / "html5lib/tokenizer";
  REQUIRE_DATA(directory);
  size_t cases = 0;
  size_t passed = 0;
  for (const auto& entry : std::filesystem::directory_iterator(directory)) {
    if (entry.path().extension() != ".test" || entry.path().stem() == "xmlViolation") continue;
    const json::value file = json::parse(test::read_file(entry.path()));
    for (const json::value& test : file.at("tests").as_array()) {
      ++cases;
      passed += check_case(test.as_object()) > 0 ? 1 : 0;
    }
  }
  EXPECT_EQ(cases, 6806U);
  EXPECT_EQ(passed, 6802U);
}

TEST(Tokenizer, IndexedTagsAreTheScannedOnes) {
  const std::vector<std::string_view> pieces = {
      "<",
      ">",
      "<a",
      "<DIV",
      "</b",
      "</",
      "<p>",
      "</p>",
      " ",
      "\n",
      "\r\n",
      "=",
      "=\"",
      "='",
      "\"",
      "'",
      "/",
      " href=\"x\"",
      "&amp;",
      "&",
      "\0"sv,
      "<!--",
      "-->",
      "<?",
      "word",
      "é",
      "<blockquote>",
      "a stretch of text that is longer than one block of sixty-four bytes"};
  for (unsigned seed = 0; seed < 3000; ++seed) {
    std::mt19937 random(seed);
    const std::string page = test::random_mix(random, pieces, 100);
    Transcript scanned(page);
    while (scanned.add(scanned.tokenizer.next_by_scanning())) {
    }
    ASSERT_EQ(Transcript(page).rest(), scanned.tokens) << "seed " << seed << ": " << page;
  }
}

TEST(Tokenizer, SkimmingKeepsTheTextAndStopsAtEachWatchedTag) {
  const auto read = [](std::string_view page, bool skim) {
    const auto is_watched = [](Element element, bool is_end_tag) {
      return element.is(is_end_tag ? trait::table_part : trait::recorded);
    };
    const auto passes = [&](const TagStart& tag, std::string_view, std::string_view) {
      return !is_watched(tag.element, tag.is_end_tag);
    };
    TokenizerMemory memory;
    Buffer text;
    Tokenizer tokenizer(page, memory);
    for (Token token{.kind = TokenKind::comment}; token.kind != TokenKind::end;) {
      token = skim ? tokenizer.skim(text, passes) : tokenizer.next();
      tokenizer.decode(token.text, {}, text);
      if (is_watched(token.element, token.kind != TokenKind::start_tag)) text.append(token.data);
      if (token.element.is(trait::block)) text.push_back(' ');
    }
    return std::string(text.view());
  };
  const std::string long_text(65, 'x');
  for (unsigned seed = 0; seed < 1000; ++seed) {
    std::mt19937 random(seed);
    const std::string page = test::random_mix(
        random,
        {"<a>", "</a>", "<td>", "</td>", "<b>", "<x>", "<", ">", "&lt;", "<!-- <b> -->", "word", long_text},
        60);
    ASSERT_EQ(read(page, true), read(page, false)) << "seed " << seed;
  }
}

TEST(Elements, AreFoundInAnyCaseAndOnlyByTheirWholeName) {
  EXPECT_EQ(elements.find("ScRiPt").tag, Tag::script);
  EXPECT_EQ(elements.find("foreignObject").tag, Tag::foreign_object);
  EXPECT_EQ(elements.find_padded("H1>      "sv.substr(0, 2)).tag, Tag::h1);
  for (const std::string_view name : {"h\x11"sv, "a\0"sv, "foreigno"sv, "foreignobjecx"sv, "scripts"sv, ""sv})
    EXPECT_EQ(elements.find(name).tag, Tag::other) << name;
}

}  // namespace
}  // namespace weft::html
