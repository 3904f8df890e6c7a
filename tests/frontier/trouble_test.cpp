// What a scheduler does about a host that starts to refuse, fail or hang, and about a login that is lost.

#include "tests/frontier/scheduler_fixture.hpp"

namespace weft::test {
namespace {

Response web_page(std::string_view body = "") {
  return {.status = 200, .content_type = "text/html", .body = Buffer(body)};
}

// a.test has the pages /1, /2 and so on, and `site` answers for them.
class TroubleTest : public SchedulerTest {
 protected:
  TroubleTest() {
    step = latency;
    web = [this](const std::string& url) {
      return url.ends_with("/robots.txt") ? answer(404) : site(std::stoi(url.substr(url.rfind('/') + 1)));
    };
  }

  void queue_pages(int first, int last, const HostMemory& memory = {}) {
    for (int number = first; number <= last; ++number)
      queue({"http://a.test/" + std::to_string(number)}, memory);
  }

  size_t recorded(uint16_t status) const {
    return std::ranges::count_if(fetched, [&](const auto& entry) { return entry.second.status == status; });
  }

  // The requests that gave no record, apart from the one for robots.txt.
  size_t wasted() const { return visits.size() - 1 - fetched.size(); }

  std::function<Response(int number)> site;
};

struct Trouble {
  const char* name;
  Response (*response)();
};

class KindOfTrouble : public TroubleTest, public testing::WithParamInterface<Trouble> {};

TEST_P(KindOfTrouble, IsWaitedOutWithNothingRecordedAsFailed) {
  site = [&](int) { return elapsed() > 20s && elapsed() < 10min ? GetParam().response() : web_page(); };
  queue_pages(1, 200);
  run_for(25min);
  EXPECT_EQ(recorded(200), 200U);
  EXPECT_LT(wasted(), 20U);
}

TEST_P(KindOfTrouble, SetsTheHostAsideIfItLastsAndWastesLittleAtFullSpeed) {
  settings.politeness.delay = {};
  settings.politeness.connections_per_host = 16;
  int served = 0;
  site = [&](int) { return ++served > 20 ? GetParam().response() : web_page(); };
  queue_pages(1, 500);
  run_for(29min);
  EXPECT_TRUE(skipped.empty());
  run_for(6min);
  EXPECT_EQ(fetched.size(), 20U);
  EXPECT_EQ(skipped.size(), 480U);
  EXPECT_EQ(skipped.at("http://a.test/500").reason, SkipReason::set_aside);
  EXPECT_LT(wasted(), 60U);

  const size_t requests = visits.size();
  queue_pages(501, 501);
  run_for(1s);
  EXPECT_TRUE(skipped.contains("http://a.test/501"));
  EXPECT_EQ(visits.size(), requests);
}

INSTANTIATE_TEST_SUITE_P(, KindOfTrouble,
                         testing::Values(Trouble{"Refusal", [] { return answer(403); }},
                                         Trouble{"Error", [] { return answer(500); }},
                                         Trouble{"Hang", [] { return failing(Failure::timeout); }},
                                         Trouble{"Reset", [] { return failing(Failure::disconnected); }},
                                         Trouble{"RetryAtOnce",
                                                 [] { return Response{.status = 429, .retry_after = 0s}; }}),
                         [](const auto& tested) { return std::string(tested.param.name); });

TEST_F(TroubleTest, AMembersAreaIsRecordedForFewExtraRequests) {
  site = [](int number) { return number > 10 && number <= 310 ? answer(403) : web_page(); };
  queue_pages(1, 320);
  run_for(7min);
  EXPECT_EQ(recorded(403), 300U);
  EXPECT_EQ(recorded(200), 20U);
  EXPECT_LT(wasted(), 20U);
}

TEST_F(TroubleTest, ARefusalAmongGoodPagesCostsNoRequest) {
  site = [](int number) { return number % 3 == 2 ? answer(403) : web_page(); };
  queue_pages(1, 30);
  run_for(1min);
  EXPECT_EQ(recorded(403), 10U);
  EXPECT_EQ(wasted(), 0U);
}

TEST_F(TroubleTest, BrokenPagesAtTheEndGetTheirRetriesAndOneCheck) {
  site = [](int number) { return number > 8 ? answer(500) : web_page(); };
  queue_pages(1, 10);
  run_for(2min);
  EXPECT_EQ(recorded(500), 2U);
  EXPECT_EQ(wasted(), 2 * settings.fetch.retries + 1);
}

TEST_F(TroubleTest, RefusalsThatEndJustBeforeTheCheckAreAskedAgain) {
  int served = 0;
  site = [&](int) { return ++served > 5 && served <= 8 ? answer(403) : web_page(); };
  queue_pages(1, 20);
  run_for(2min);
  EXPECT_EQ(recorded(200), 20U);
}

TEST_F(TroubleTest, FilesThatAreStillServedDoNotHideFailingPages) {
  site = [&](int number) {
    return number % 2 == 0 ? answer(200) : elapsed() < 10s ? web_page() : answer(403);
  };
  queue_pages(1, 100);
  run_for(3min);
  EXPECT_EQ(recorded(403), 0U);
  EXPECT_LT(wasted(), 15U);
}

TEST_F(TroubleTest, AReferenceThatAloneHasBrokenHoldsNothingUpForLong) {
  site = [](int number) { return number <= 3 ? answer(403) : web_page(); };
  queue_pages(1, 10, {.references = {{"http://a.test/0", Proof::page}}});
  run_for(2min);
  EXPECT_EQ(recorded(403), 3U);
  EXPECT_EQ(recorded(200), 7U);
}

TEST_F(TroubleTest, AUrlThatKeepsBringingTheHostDownIsRecordedInTheEnd) {
  Duration down_until{};
  site = [&](int number) {
    if (number == 2) down_until = elapsed() + 10s;
    return elapsed() < down_until ? answer(403) : web_page();
  };
  queue_pages(1, 30);
  run_for(25min);
  EXPECT_EQ(recorded(200), 29U);
  EXPECT_EQ(fetched.at("http://a.test/2").status, 403);
}

TEST_F(TroubleTest, ThePaceIsSlowerAfterTroubleAndThenReturns) {
  site = [&](int) { return elapsed() > 5s && elapsed() < 12s ? answer(403) : web_page(); };
  queue_pages(1, 200);
  run_for(10min);
  ASSERT_EQ(recorded(200), 200U);
  EXPECT_EQ(times("/16").at(0) - times("/15").at(0), 2200ms);
  EXPECT_EQ(times("/200").at(0) - times("/199").at(0), 1200ms);
}

TEST_F(TroubleTest, ARefusedRobotsFileLeavesTheOldRulesStanding) {
  web = [](const std::string& url) { return url.ends_with("/robots.txt") ? answer(403) : web_page(); };
  queue_pages(1, 2, {.robots = {{"http://a.test", "User-agent: *\nDisallow: /2", wall_start - 48h}}});
  run_for(5s);
  EXPECT_EQ(recorded(200), 1U);
  EXPECT_EQ(skipped.at("http://a.test/2").reason, SkipReason::robots);
}

class LoginTest : public TroubleTest {
 protected:
  LoginTest() { settings.login_hosts = {"a.test"}; }

  static Response for_members() { return web_page("<a href=/logout>Log out</a>"); }
  static Response to_login() { return {.status = 302, .location = "/anmelden?next=here"}; }
};

TEST_F(LoginTest, ALostLoginStopsTheHostWithNothingRecorded) {
  int served = 0;
  site = [&](int) { return ++served <= 5 ? for_members() : web_page("<a href=/login>Log in</a>"); };
  queue_pages(1, 50);
  run_for(5min);
  EXPECT_EQ(lost_login, "http://a.test/1 had worked, and now comes without its link for logging out");
  EXPECT_EQ(fetched.size(), 5U);
  EXPECT_EQ(wasted(), 6U);
  EXPECT_TRUE(skipped.empty());
}

TEST_F(LoginTest, ALinkForLoggingInShowsTheLossWhereNoLinkLogsOut) {
  int served = 0;
  site = [&](int) { return web_page(++served <= 5 ? "<button>Leave</button>" : "<a href=/in>Sign in</a>"); };
  queue_pages(1, 50);
  run_for(1min);
  EXPECT_EQ(lost_login, "http://a.test/5 had worked, and now offers to log in");
  EXPECT_EQ(fetched.size(), 5U);
}

TEST_F(LoginTest, PublicPagesDoNotVouchForALogin) {
  site = [&](int number) { return elapsed() < 5s || number % 2 == 1 ? web_page() : to_login(); };
  queue_pages(2, 4);
  queue_pages(6, 50);
  run_for(5min);
  EXPECT_EQ(lost_login, "http://a.test/4 had worked, and now redirects to http://a.test/anmelden");
  EXPECT_EQ(recorded(302), 0U);
}

TEST_F(LoginTest, BarePagesRedirectsAndForbiddenPagesAreRecordedWhileTheLoginHolds) {
  site = [](int number) {
    if (number <= 2) return for_members();
    return number % 3 == 0 ? web_page() : number % 3 == 1 ? to_login() : answer(403);
  };
  queue_pages(1, 50);
  run_for(2min);
  EXPECT_EQ(fetched.size(), 50U);
  EXPECT_EQ(lost_login + suspect_login, "");
  EXPECT_LT(wasted(), 8U);
}

TEST_F(LoginTest, ALoginThatNeverWorkedIsSuspectedUntilAPageShowsIt) {
  site = [](int number) { return number < 5 ? web_page("<a href=/in>Sign in</a>") : for_members(); };
  queue_pages(1, 4);
  run_for(10s);
  EXPECT_EQ(suspect_login, "its pages have a link for logging in, and none for logging out");
  queue_pages(5, 5);
  run_for(10s);
  EXPECT_EQ(suspect_login, "");
}

}  // namespace
}  // namespace weft::test
