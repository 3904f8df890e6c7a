#include "frontier/queue/url_lifecycle.hpp"

#include <gtest/gtest.h>

#include <random>

namespace weft {
namespace {

constexpr std::array all_stages{
    Stage::unseen, Stage::queued, Stage::recorded,          Stage::provisionally_skipped,
    Stage::unsent, Stage::sent,   Stage::provisionally_sent};
constexpr uint16_t known_depth = 3;

// One letter for each stage, in the order of `all_stages`, with a space between our own URLs and a peer's:
// '.' ignore, 'A' admit, 'R' readmit, 'N' note the shorter path, 'M' move nearer, 'F' forward.
std::string actions_for(const Sighting& sighting, bool depth_limited) {
  std::string letters;
  for (const Stage stage : all_stages) {
    if (stage == Stage::unsent) letters += ' ';
    letters += ".ARNMF"[static_cast<size_t>(
        decide({.depth = known_depth, .stage = stage}, sighting, depth_limited))];
  }
  return letters;
}

TEST(UrlLifecycle, FollowsItsTable) {
  constexpr bool suspect = true;
  struct Row {
    const char* story;
    Sighting sighting;
    const char* without_depth_limit;
    const char* with_depth_limit;
  };
  // clang-format off
  for (const Row& row : std::initializer_list<Row>{
      {"a link, no nearer",                {Offer::link, 3},                 "A..A F.F", "A..A F.F"},
      {"a suspect link, no nearer",        {Offer::link, 4, suspect},        "A... F..", "A... F.."},
      {"a nearer link",                    {Offer::link, 2},                 "A..A F.F", "ANMA FFF"},
      {"a nearer suspect link",            {Offer::link, 2, suspect},        "A... F..", "ANMA FFF"},
      {"a seed's redirect",                {Offer::link, 0},                 "A..A FFF", "ANMA FFF"},
      {"a seed",                           {Offer::seed, 0},                 "ANMA FFF", "ANMA FFF"},
      {"a stored link, no nearer",         {Offer::stored_link, 3},          "A... F..", "A... F.."},
      {"a nearer stored link",             {Offer::stored_link, 2},          "A... F..", "ANMA FFF"},
      {"a refetch",                        {Offer::refetch, 3},              "A.RR FFF", "A.RR FFF"},
      {"a nearer refetch",                 {Offer::refetch, 0},              "A.RR FFF", "A.RR FFF"},
      {"a suspect skip, looked at again",  {Offer::reconsider, 3, suspect},  "A.RR FFF", "A.RR FFF"},
      {"a scheduler's skip, queued again", {Offer::requeue, 3},              "A.RR FFF", "A.RR FFF"}}) {
    // clang-format on
    EXPECT_EQ(actions_for(row.sighting, false), row.without_depth_limit) << row.story;
    EXPECT_EQ(actions_for(row.sighting, true), row.with_depth_limit) << row.story;
  }
}

// The parser threads drop links to such URLs, which would lose pages if the writer had any use for them.
TEST(UrlLifecycle, AfterAConclusiveSightingNoDeeperLinkMatters) {
  for (const Offer first : {Offer::link, Offer::refetch, Offer::seed, Offer::stored_link}) {
    for (const bool suspect : {false, true}) {
      const Sighting sighting{first, known_depth, suspect};
      if (!is_conclusive(sighting)) continue;
      for (const Stage stage : {Stage::queued, stage_after_skip(sighting), stage_after_forward(sighting)})
        EXPECT_EQ(decide({.depth = known_depth, .stage = stage}, {Offer::link, known_depth}, true),
                  Action::ignore);
    }
  }
}

TEST(UrlState, KeepsTheBitsOfFormatVersion1) {
  EXPECT_EQ((UrlState{0x1234, 0x0506, 3, Stage::recorded}.pack()), 0x1234'0506'0CU);
  EXPECT_EQ((UrlState{0x1234, 0x0506, 3, Stage::queued}.pack()), 0x1234'0506'0DU);
  EXPECT_EQ((UrlState{0x1234, 0x0506, 3, Stage::provisionally_skipped}.pack()), 0x1234'0506'0EU);
  EXPECT_EQ((UrlState{0, 1, 0, Stage::sent}.pack()), 0x0100U);
  EXPECT_EQ((UrlState{0, 1, 0, Stage::provisionally_sent}.pack()), 0x0102U);
}

TEST(UrlState, ComesBackAsItWasPacked) {
  std::mt19937_64 random(1);
  for (int round = 0; round < 1000; ++round) {
    for (const Stage stage : all_stages) {
      if (stage == Stage::unseen || stage == Stage::unsent) continue;  // These are never stored.
      const bool has_record = stage != Stage::sent && stage != Stage::provisionally_sent;
      const UrlState state{has_record ? 1 + (random() >> 25) : 0, static_cast<uint16_t>(random()),
                           static_cast<uint8_t>(random() % UrlState::generations), stage};
      ASSERT_TRUE(UrlState::unpack(state.pack()) == state) << state.pack();
    }
  }
}

}  // namespace
}  // namespace weft
