#include "store/warc/archive_scan.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include <random>

#include "store/warc/cdxj.hpp"
#include "store/warc/recorder.hpp"
#include "tests/support/paths.hpp"

namespace weft::warc {
namespace {

class ArchiveScanTest : public testing::Test {
 protected:
  using Members = std::map<uint64_t, uint64_t>;  // The length of the member at each offset.

  void SetUp() override {
    archive = recorder.warcinfo(name, "software: test\r\n").view();
    written[0] = archive.size();
    for (int i = 0; i < 12; ++i) add(fmt::format("http://a.test/{}", i), std::string(i * 50, 'x'));
    save(archive, cdxj::sorted(index));
  }

  Capture capture_of(const std::string& url, const std::string& body) {
    Response response{.started_at = wall_now(), .status = 200, .content_type = "text/html; charset=utf-8"};
    response.body.append(body);
    response.wire_request = "GET / HTTP/1.1\r\n\r\n";
    response.wire_head = "HTTP/1.1 200 OK\r\nContent-Type: text/html; charset=utf-8\r\n\r\n";
    return recorder.capture(url, response, {});
  }

  void add(const std::string& url, const std::string& body) {
    const Capture capture = capture_of(url, body);
    index += capture.index_entry + cdxj::end_line(archive.size(), capture.response_bytes, name);
    written[archive.size()] = capture.response_bytes;
    written[archive.size() + capture.response_bytes] = capture.members.size() - capture.response_bytes;
    archive += capture.members.view();
  }

  void save(std::string_view warc, std::string_view lines, std::string_view suffix = index_suffix) const {
    test::write_file(temp / name, warc);
    test::write_file(temp / file_stem(0, 0).append(suffix), lines);
  }

  Members scan(const std::optional<ArchiveState>& state = std::nullopt) {
    Members found;
    damage.clear();
    for (const ArchiveFile& file : list_archives(temp.path(), state)) {
      scan_archive(
          file, [&](const Member& member) { found[member.offset] = member.length; },
          [&](const Damage& part) { damage.push_back(part); });
    }
    return found;
  }

  test::TempDir temp;
  const std::string name = file_stem(0, 0).append(warc_suffix);
  Recorder recorder;
  std::string archive;
  std::string index;
  Members written;
  std::vector<Damage> damage;
  std::mt19937_64 random{3};
};

TEST_F(ArchiveScanTest, AFlippedBitCostsOneMember) {
  EXPECT_EQ(scan(), written);
  EXPECT_TRUE(damage.empty());
  for (int trial = 0; trial < 200; ++trial) {
    const size_t at = random() % archive.size();
    SCOPED_TRACE(at);
    std::string bytes = archive;
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random() % 8);
    save(bytes, cdxj::sorted(index));
    const Members found = scan();
    Members kept = written;
    // A few bits, such as those of gzip's time stamp, change nothing that is read.
    if (!damage.empty()) kept.erase(std::prev(kept.upper_bound(at)));
    ASSERT_EQ(found, kept);
    ASSERT_LE(damage.size(), 1U);
  }
}

TEST_F(ArchiveScanTest, ACutIsNamedWithItsUrlsEvenBetweenMembers) {
  for (const auto& [offset, length] : written) {
    for (const uint64_t kept : {offset, offset + length / 2}) {
      save(archive.substr(0, kept), cdxj::sorted(index));
      EXPECT_EQ(scan(), Members(written.begin(), written.find(offset)));
      ASSERT_EQ(damage.size(), 1U) << kept;
      EXPECT_EQ(damage[0].urls.size(), std::distance(written.find(offset), written.end()) / 2U);
    }
  }
}

TEST_F(ArchiveScanTest, AnyChangeToTheIndexIsNamedAndCostsNoMember) {
  for (int trial = 0; trial < 300; ++trial) {
    std::string lines = cdxj::sorted(index);
    const size_t at = random() % lines.size();
    lines[at] = static_cast<char>(lines[at] ^ 1 << random() % 8);
    if (trial % 10 == 0) lines.resize(at);
    save(archive, lines);
    ASSERT_EQ(scan(), written);
    ASSERT_EQ(damage.size(), 1U) << lines;
    ASSERT_EQ(damage[0].file.extension(), index_suffix);
  }
}

TEST_F(ArchiveScanTest, WhatAKillLeavesIsNoDamage) {
  std::filesystem::remove(temp / file_stem(0, 0).append(index_suffix));
  const ArchiveState state{0, {0, archive.size(), index.size()}};
  const Members committed = written;
  add("http://a.test/torn", "body");
  save(archive.substr(0, state.progress.warc_bytes + 40), index.substr(0, index.size() - 9), unsorted_suffix);
  EXPECT_EQ(scan(), committed);
  EXPECT_TRUE(damage.empty());
  test::write_file(temp / file_stem(0, 1).append(warc_suffix), "never committed");
  EXPECT_EQ(scan(state), committed);
  EXPECT_TRUE(damage.empty());
}

TEST_F(ArchiveScanTest, AnArchiveInsideADamagedResponseIsNotTakenForOurs) {
  std::string noise(400'000, '\0');
  for (char& byte : noise) byte = static_cast<char>(random());
  const uint64_t offset = archive.size();
  const Capture capture = capture_of("http://inner.test/", "body");
  const std::string inner(capture.members.view().substr(0, capture.response_bytes));
  add("http://a.test/some.warc.gz", noise.insert(noise.size() / 2, inner));
  ASSERT_NE(archive.find(inner), std::string::npos);  // Deflate stores what it can't compress.
  archive[offset + 1] ^= 1;
  save(archive, cdxj::sorted(index));
  written.erase(offset);
  EXPECT_EQ(scan(), written);
  ASSERT_EQ(damage.size(), 1U);
  EXPECT_EQ(damage[0].urls, std::vector<std::string>{"http://a.test/some.warc.gz"});
}

}  // namespace
}  // namespace weft::warc
