#include <fmt/core.h>

#include <atomic>

#include "core/base64.hpp"
#include "core/hash.hpp"
#include "tests/support/crawl_fixture.hpp"

namespace weft::test {
namespace {

using fmt::format;

// What the links of a generated page can depend on.
struct Visit {
  std::string target;
  uint64_t serial = 0;

  std::string fresh_id() const {
    return format("{:016x}{:016x}", hash64(target, serial), hash64("", serial));
  }

  // The numbers in the target, from 0.
  long number(size_t index = 0) const {
    size_t at = target.find_first_of("0123456789");
    for (; index > 0; --index)
      at = target.find_first_of("0123456789", target.find_first_not_of("0123456789", at));
    return std::stol(target.substr(at));
  }
};

using Links = std::function<Strings(const Visit&)>;

struct Maze {
  const char* name;
  std::string entrance;
  Links links;
  size_t pages;        // The most that a trap may cost, or all that a real site has.
  std::string detail;  // Part of the reason for cutting a trap.
};

void PrintTo(const Maze& maze, std::ostream* out) { *out << maze.name; }

Links always(const Strings& hrefs) {
  return [=](const Visit&) { return hrefs; };
}

Links own_url_with(const Strings& tails) {
  return [=](const Visit& visit) {
    Strings hrefs;
    for (const std::string& tail : tails) hrefs.push_back(visit.target + tail);
    return hrefs;
  };
}

// `pattern` takes a page's name and an id.
Links with_fresh_id(const std::string& pattern) {
  return [=](const Visit& visit) {
    Strings hrefs;
    for (const char* page : {"one", "two", "three"})
      hrefs.push_back(format(fmt::runtime(pattern), page, visit.fresh_id()));
    return hrefs;
  };
}

// `pattern` takes a year and a month, which come in that order unless `month_first`.
Links months(const std::string& pattern, const std::vector<long>& steps = {-1, 1}, bool month_first = false) {
  return [=](const Visit& visit) {
    const long now = visit.number(month_first ? 1 : 0) * 12 + visit.number(month_first ? 0 : 1) - 1;
    Strings hrefs;
    for (const long step : steps)
      hrefs.push_back(format(fmt::runtime(pattern), (now + step) / 12, (now + step) % 12 + 1));
    return hrefs;
  };
}

Links counting(const std::string& pattern, long last, size_t index = 0) {
  return [=](const Visit& visit) {
    return visit.number(index) < last ? Strings{format(fmt::runtime(pattern), visit.number(index) + 1)}
                                      : Strings();
  };
}

// Each page links to the next step of `path`.
Links descending(const std::string& path) {
  return [=](const Visit& visit) { return Strings{path.substr(0, path.find('/', visit.target.size()) + 1)}; };
}

const Strings menu = {"about/", "news/", "shop/", "blog/", "help/", "jobs/"};
const Strings filters = {"&red=1", "&big=1", "&new=1", "&cheap=1", "&near=1", "&top=1"};

const std::vector<Maze> traps = {
    {"OneSegment", "/", always({"more/"}), 6, ""},
    {"TwoSegments", "/", always({"a/b/"}), 6, "path segments"},
    {"NumericSegment", "/", always({"1/"}), 10, "ever longer"},
    {"DoubledSlashes", "/a/", own_url_with({"/"}), 4100, "longer"},
    {"RelativeMenu", "/", always(menu), 260, "ever longer"},
    {"FreshSegments", "/", [](const Visit& v) { return Strings{v.fresh_id() + "/"}; }, 41, "more than 40"},
    {"QueryInQuery", "/find?q=x", own_url_with({"?q=x"}), 4, "query"},
    {"RepeatedParameter", "/find?q=x", own_url_with({"&sort=up", "&sort=down"}), 30, "query"},
    {"FreshParameters", "/find?q=x",
     [](const Visit& v) { return Strings{format("{}&p{}=1", v.target, v.serial)}; }, 101, "100"},
    {"Filters", "/shop?all=1", own_url_with(filters), 600, "orders"},
    {"GrowingList", "/find?tags=a", own_url_with({",red", ",blue"}), 30, "growing"},
    {"GrowingValue", "/find?q=x", own_url_with({"xxxxxxxxxx"}), 410, "longer than"},
    {"ReturnAddress", "/login?next=/", [](const Visit& v) { return Strings{"/login?next=" + v.target}; }, 5,
     "query"},
    {"PhpSession", "/", with_fresh_id("/{}?PHPSESSID={}"), 10, "session"},
    {"JavaSession", "/", with_fresh_id("/{};jsessionid={}?a=b"), 10, "session"},
    {"ColdFusionSession", "/", with_fresh_id("/{0}?CFID={1}&CFTOKEN={1}"), 10, "session"},
    {"AspSession", "/", with_fresh_id("/(S({1}))/{0}.aspx"), 10, "session"},
    {"ForumSession", "/", with_fresh_id("/{}.php?s={}"), 154, "session"},
    {"ShortSession", "/", with_fresh_id("/{}?sid=a1{:.8}"), 154, "session"},
    {"NamedSession", "/", with_fresh_id("/{}?user-session-key={}"), 154, "session"},
    {"CacheBuster", "/", with_fresh_id("/{}?_={}"), 154, "session"},
    {"CalendarInPath", "/events/2025/06", months("/events/{}/{:02}"), 2000, "calendar"},
    {"CalendarUnpadded", "/events/2025/6", months("/events/{}/{}"), 2000, "calendar"},
    {"CalendarInQuery", "/c?m=6&y=2025", months("/c?m={1}&y={0}", {-1, 1}, true), 2000, "calendar"},
    {"CalendarMonthFirst", "/c/6/2025", months("/c/{1}/{0}", {-1, 1}, true), 2000, "calendar"},
    {"CalendarInGerman", "/termine?monat=6&jahr=2025", months("/termine?monat={1}&jahr={0}", {-1, 1}, true),
     2000, "calendar"},
    {"CalendarEscaped", "/k?c%5Byear%5D=2025", counting("/k?c%5Byear%5D={}", LONG_MAX, 2), 40, "calendar"},
    {"CalendarWithLeaps", "/c?at=2025-06", months("/c?at={}-{:02}", {-120, -12, -1, 1, 12, 120}), 2500,
     "calendar"},
    {"CalendarOfYears", "/calendar/2025", counting("/calendar/{}", LONG_MAX), 40, "calendar"},
    {"CalendarByName", "/calendar/december/2025", counting("/calendar/december/{}", LONG_MAX), 40,
     "calendar"},
    {"CalendarDayFirst", "/c?date=01/12/2025", counting("/c?date=01/12/{}", LONG_MAX, 2), 40, "calendar"},
    {"CalendarInSeconds", "/calendar/view?time=1767225600",
     [](const Visit& v) { return Strings{format("?time={}", v.number() + 2'592'000)}; }, 400, "calendar"},
    {"BareArchive", "/2025/06", months("/{}/{:02}", {1}), 400, "calendar"},
    {"NumberedMenu", "/", always({"1/", "2/", "3/"}), 1100, "ever longer"},
    {"EncodedReturnAddress", "/",
     [](const Visit& v) {
       return Strings{"/login/" + to_base64(v.target), "/register/" + to_base64(v.target)};
     },
     200, "nested"},
    {"Counter", "/next/1", counting("/next/{}", LONG_MAX), 10'001, "a chain"},
};

Strings list_of_sessions(const Visit& visit) {
  Strings hrefs;
  for (uint64_t i = 0; visit.target == "/" && i < 200; ++i)
    hrefs.push_back("/talk?session_id=" + Visit{"", i}.fresh_id());
  return hrefs;
}

Strings lists_of_talks(const Visit& visit) {
  if (!visit.target.starts_with("/list/")) return {};
  Strings hrefs = counting("/list/{}", 80)(visit);
  hrefs.push_back("/talk?sessionId=" + Visit{visit.target}.fresh_id());
  return hrefs;
}

Strings numbered_tree(const Visit& visit) {
  if (visit.target.ends_with("print/")) return {};
  return visit.target.size() < 9 ? Strings{"1/", "2/", "print/"} : Strings{"print/"};
}

Strings two_digit_tree(const Visit& visit) {
  return visit.target.size() < 10 ? Strings{"00/", "0a/"} : Strings();
}

Strings old_newspaper(const Visit& visit) {
  return visit.number() < 1880 ? Strings() : months("/{}/{:02}", {-1})(visit);
}

Strings facets(const Visit& visit) {
  const auto count = std::ranges::count(visit.target, '&');
  return count < 5 ? Strings{format("{}&f{}=x,equals", visit.target, count)} : Strings();
}

// Escaped, each of these letters takes six bytes.
Strings posts_in_russian(const Visit& visit) {
  if (visit.number() == 30) return {};
  std::string slug;
  for (int i = 0; i < (visit.number() % 2 == 0 ? 25 : 45); ++i) slug += "я";
  return {format("/{}/{}", visit.number() + 1, slug)};
}

const std::vector<Maze> real_sites = {
    {"PostsInRussian", "/1/", posts_in_russian, 30},
    {"NumberedThreads", "/thread-1990-1-1.html", counting("/thread-{}-1-1.html", 2300), 311},
    {"PagesAfterPlaceholders", "/all/all/all/all/10/1", counting("/all/all/all/all/10/{}", 50, 1), 50},
    {"SittingsByTime", "/m?sessionDate=1900-01-01T10:00", counting("/m?sessionDate={}-01-01T10:00", 1999),
     100},
    {"Facets", "/s?q=x", facets, 6},
    {"NumberedChapters", "/book/3/1990", counting("/book/3/{}", 2300, 1), 311},
    {"Pagination", "/events?page=1", counting("/events?page={}", 2500), 2500},
    {"PaginationOfACalendar", "/calendar/page/1990", counting("/calendar/page/{}", 2300), 311},
    {"NumberedEvents", "/event/1990", counting("/event/{}", 2300), 311},
    {"WordsThatStartLikeDates", "/california/dayton/1990", counting("/california/dayton/{}", 2300), 311},
    {"NumberedBooks", "/book/1990/01-preface", counting("/book/{}/01-preface", 2300), 311},
    {"ForumThreads", "/thread/1990/1", counting("/thread/{}/1", 2300), 311},
    {"ListsOfTalks", "/list/1", lists_of_talks, 160},
    {"SittingsByDate", "/minutes?sessionDate=1900-01-01", counting("/minutes?sessionDate={}-01-01", 1999),
     100},
    {"NumberedComics", "/comic/1990/01", counting("/comic/{}/01", 2100), 111},
    {"BuddhistEra", "/date/2560/01", counting("/date/{}/01", 2579), 20},
    {"Placeholders", "/", always({"/jobs/all/all/all/all", "/flats/-/-/-/-/800"}), 3},
    {"NumberedTree", "/", numbered_tree, 62},
    {"MapTiles", "/tile?x=5&y=1990", counting("/tile?x=5&y={}", 2300, 1), 311},
    {"PagesOfOneSession", "/list/1?PHPSESSID=abcdef", counting("/list/{}?PHPSESSID=abcdef", 100), 100},
    {"NumberedStories", "/story?sid=20250001", counting("/story?sid={}", 20'250'100), 100},
    {"ConferenceSessions", "/", list_of_sessions, 201},
    {"MonthlyArchive", "/1995/01",
     [](const Visit& v) { return v.number() < 2025 ? months("/{}/{:02}", {1})(v) : Strings(); }, 361},
    {"NineteenthCenturyArchive", "/1889/12", old_newspaper, 121},
    {"DeepPath", "/", descending("/a/b/c/d/e/f/g/h/i/j/k/l/m/n/o/p/q/r/s/t/u/v/w/x/y/z/"), 27},
    {"NestedModules", "/",
     descending("/node_modules/a/node_modules/b/node_modules/c/node_modules/d/node_modules/e/"), 11},
    {"JavaPackages", "/", descending("/lucene/lucene/core/src/java/org/apache/lucene/index/"), 10},
    {"SpreadFiles", "/", descending("/files/0/0/0/0/0/17/"), 8},
    {"HashedDirectories", "/", two_digit_tree, 15},
};

class MazeTest : public CrawlFixture, public testing::WithParamInterface<Maze> {
 protected:
  // No two answers are alike, as on a site that shows the time.
  MazeTest() {
    server.on("/robots.txt", failure(404));
    server.otherwise([this](Exchange& exchange) {
      const Visit visit{exchange.request().target, ++visits};
      exchange.reply(html(page_linking(GetParam().links(visit)).body + visit.fresh_id()));
    });
    crawl({server.url(GetParam().entrance)}, {"scope.max_pages=" + std::to_string(GetParam().pages + 1000)});
    RecordProperty("pages", static_cast<int>(visits));
  }

  std::atomic<uint64_t> visits = 0;
};

using TrapTest = MazeTest;
using RealSiteTest = MazeTest;

TEST_P(TrapTest, IsCutWithItsReason) {
  EXPECT_LE(visits, GetParam().pages);
  const Rows cut = exported(output(), "skipped");
  EXPECT_EQ(column(cut, "reason"), Strings(cut.size(), "trap"));
  EXPECT_TRUE(std::ranges::any_of(column(cut, "detail"), [](const std::string& detail) {
    return detail.find(GetParam().detail) != std::string::npos;
  }));
}

TEST_P(RealSiteTest, LosesNoPage) {
  EXPECT_EQ(visits, GetParam().pages);
  EXPECT_EQ(column(exported(output(), "skipped"), "url"), Strings());
}

INSTANTIATE_TEST_SUITE_P(, TrapTest, testing::ValuesIn(traps), by_name);
INSTANTIATE_TEST_SUITE_P(, RealSiteTest, testing::ValuesIn(real_sites), by_name);

using BudgetTest = CrawlFixture;

TEST_F(BudgetTest, OnePageAtEveryPathIsSoonSeenThrough) {
  server.otherwise([](Exchange& exchange) { exchange.reply(page_linking({"a/", "b/", "c/"})); });
  crawl({server.url()});
  EXPECT_EQ(status("pages"), "13");
}

TEST_F(BudgetTest, OnePageAtEveryPathIsSeenThroughRedirectsAndDots) {
  server.on("/robots.txt", failure(404));
  server.otherwise([](Exchange& exchange) {
    const std::string& target = exchange.request().target;
    exchange.reply(target.ends_with('/') ? page_linking({"about", "news", "../shop/en/"})
                                         : redirect(target + '/'));
  });
  crawl({server.url()}, {"scope.max_pages=500"});
  EXPECT_EQ(status("state"), "finished");
}

TEST_F(BudgetTest, LinksWithEverNewStampsEnd) {
  std::atomic<uint64_t> clock = 1'700'000'000;
  server.otherwise([&](Exchange& exchange) {
    exchange.reply(page_linking({format("?t={}", ++clock), format("?t={}", ++clock)}));
  });
  crawl({server.url()}, {"scope.max_pages=500"});
  EXPECT_LE(pages().size(), 12);
}

TEST_F(BudgetTest, TokensEndOnPagesThatRepeatButNotOnAList) {
  std::atomic<uint64_t> serial = 0;
  server.on("/robots.txt", failure(404));
  server.otherwise([&](Exchange& exchange) {
    const Visit visit{exchange.request().target, ++serial};
    const bool is_list = exchange.request().host == "b.test";
    Strings links;
    for (int i = 0; i < (is_list ? serial < 100 : 3); ++i)
      links.push_back(format("/{}?token={}", i, visit.fresh_id()));
    const std::string text = is_list ? visit.fresh_id() : visit.target.substr(0, 2);
    exchange.reply(html(text + page_linking(links).body));
  });
  crawl({b()});
  EXPECT_EQ(status("pages"), "100");
  discard_crawl();
  crawl({a()}, {"scope.max_pages=500"});
  EXPECT_LT(pages().size(), 40);
}

TEST_F(BudgetTest, IdsThatPassThroughRedirectsAndViewersAreNoTokens) {
  server.on("/robots.txt", failure(404));
  Strings items;
  for (uint64_t i = 0; i < 20; ++i) items.push_back("/old?id=" + Visit{"", i}.fresh_id());
  server.on("/list?page=1", html("Items" + page_linking(items).body));
  server.otherwise([](Exchange& exchange) {
    const std::string& target = exchange.request().target;
    const std::string id = target.substr(target.find('?'));
    if (target.starts_with("/old")) return exchange.reply(redirect("/view?id=" + Visit{id}.fresh_id()));
    return exchange.reply(target.starts_with("/view") ? html("Viewer" + page_linking({"/file" + id}).body)
                                                      : html(id));
  });
  crawl({a("/list?page=1")});
  EXPECT_EQ(status("pages"), "61");
}

TEST_F(BudgetTest, APagesOwnFeedIsNoMenu) {
  server.on("/robots.txt", failure(404));
  server.otherwise([](Exchange& exchange) {
    const std::string& target = exchange.request().target;
    if (!target.ends_with('/')) return exchange.reply(redirect(target + '/'));
    const std::string child = target.size() < 40 ? format("<a href=p{}>", target.size()) : "";
    return exchange.reply(html("<link rel=alternate href='feed/'>" + target + child));
  });
  crawl({a()});
  EXPECT_EQ(skipped(), Strings());
}

TEST_F(BudgetTest, WhatWasCutIsTakenUpByASoundLinkOrOnRequest) {
  server.on("/robots.txt", failure(404));
  server.on("/", page_linking({"/x/", "/1"}));
  for (int step = 1; step < 8; ++step)
    server.on(format("/{}", step), page_linking({format("/{}", step + 1)}));
  server.on("/8", page_linking({"/x/a/a/a/"}));
  for (const char* target : {"/x/", "/x/a/", "/x/b/", "/x/a/a/"})
    server.on(target, page_linking({"a/", "b/"}));
  crawl({server.url("a.test", "/")});
  EXPECT_EQ(field(page(a("/x/a/a/a/")), "parent"), a("/8"));
  EXPECT_EQ(skipped(), Strings{"a.test/x/a/a/b/ trap"});

  EXPECT_EQ(weft({"resume", output(), "--set", "scope.cut_traps=false"}).status, 0);
  EXPECT_EQ(skipped(), Strings());
  EXPECT_EQ(server.hits("/x/a/a/b/"), 1U);
}

TEST_F(BudgetTest, WhyGivesTheEndOfAVeryLongPath) {
  for (int step = 0; step < 120; ++step)
    server.on(format("/{}", step), page_linking({format("/{}", step + 1)}));
  crawl({a("/0")});
  const Finished finished = weft({"why", output(), a("/119")});
  EXPECT_EQ(finished.status, 0);
  EXPECT_TRUE(mentions(finished.out, "  ...\n  " + a("/20") + "\n"));
}

TEST_F(BudgetTest, EndlessSubdomainsEnd) {
  server.otherwise([&](Exchange& exchange) {
    const uint64_t name = hash64(exchange.request().host);
    exchange.reply(page_linking(
        {server.url(format("x{}.a.test", name), "/"), server.url(format("y{}.a.test", name), "/")}));
  });
  crawl({server.url("a.test", "/")}, {"scope.max_hosts_per_domain=50"});
  EXPECT_EQ(status("hosts"), "50");
  EXPECT_EQ(column(exported(output(), "skipped"), "reason"), Strings(51, "domain_budget"));
}

TEST_F(BudgetTest, AnEndlessHostGetsItsShareAndStarvesNobody) {
  server.on("a.test/", page_linking({server.url("endless.a.test", "/1"), server.url("small.a.test", "/")}));
  server.on("small.a.test/", html("Small"));
  server.on("/robots.txt", failure(404));
  server.otherwise([](Exchange& exchange) {
    const long number = Visit{exchange.request().target}.number();
    exchange.reply(page_linking({format("/{}", 2 * number), format("/{}", 2 * number + 1)}));
  });
  crawl({server.url("a.test", "/")}, {"scope.max_pages_per_host=200"});
  EXPECT_EQ(status("pages"), "202");
  EXPECT_EQ(column(exported(output(), "skipped"), "reason"), Strings(201, "host_budget"));
}

}  // namespace
}  // namespace weft::test
