// A later release may have tables that this one lacks. These tests play such a release.

#include <gtest/gtest.h>
#include <sys/wait.h>
#include <unistd.h>

#include "store/crawl_store.hpp"
#include "store/db/state_seal.hpp"
#include "tests/support/paths.hpp"

namespace weft {
namespace {

class AddedTable : public testing::Test {
 protected:
  AddedTable() {
    CrawlStore::create(directory);
    later_tables.push_back("novelties");
  }

  std::shared_ptr<Database> open_as_later_release() const {
    return Database::open(directory.state(), later_tables);
  }

  void add_table_and_row() const {
    const auto database = open_as_later_release();
    database->add_missing_tables();
    Transaction txn(*database, Transaction::Mode::write);
    txn.put(added, "key", "value");
    txn.commit();
  }

  // Changes the last letter of a table's name in LMDB's list of tables, where no seal would notice.
  void damage_name(const std::string& name) const {
    std::string bytes = test::read_file(directory.state());
    for (size_t at = 0; (at = bytes.find(name, at + 1)) != std::string::npos;) {
      if (!bytes.substr(0, at).ends_with(meta_key::added_table)) ++bytes[at + name.size() - 1];
    }
    test::write_file(directory.state(), bytes);
    remove_file(state_seal::path_for(directory.state()));
  }

  test::TempDir temp;
  CrawlDirectory directory{temp.path()};
  std::vector<const char*> later_tables{table_names.begin(), table_names.end()};
  Table added = static_cast<Table>(table_names.size());
};

TEST_F(AddedTable, ReadsAsEmptyInAnEarlierCrawlWhichStaysUnchanged) {
  const std::string before = test::read_file(directory.state());
  const auto database = open_as_later_release();
  const Transaction txn(*database, Transaction::Mode::read);
  EXPECT_FALSE(txn.get(added, "key"));
  EXPECT_FALSE(txn.at_or_after(added, "key"));
  EXPECT_FALSE(txn.last(added));
  txn.read_ahead(added);
  txn.scan(added, {}, [](Row) {
    ADD_FAILURE() << "the table has a row";
    return true;
  });
  EXPECT_TRUE(test::read_file(directory.state()) == before);
}

TEST_F(AddedTable, IsAddedOnceByAWriter) {
  add_table_and_row();
  const std::string before = test::read_file(directory.state());
  const auto database = open_as_later_release();
  database->add_missing_tables();
  EXPECT_EQ(Transaction(*database, Transaction::Mode::read).get(added, "key"), "value");
  EXPECT_TRUE(test::read_file(directory.state()) == before);
}

TEST_F(AddedTable, IsSeenByAReaderThatWasAlreadyOpen) {
  // The writer must be another process, with a handle of its own. It waits until the reader is open.
  std::array<int, 2> gate{};
  ASSERT_EQ(pipe(gate.data()), 0);
  const pid_t writer = fork();
  if (writer == 0) {
    close(gate[1]);
    char nothing = 0;
    if (read(gate[0], &nothing, 1) == 0) add_table_and_row();
    _exit(0);
  }
  const auto database = open_as_later_release();
  const Transaction earlier(*database, Transaction::Mode::read);
  for (const int end : gate) close(end);
  ASSERT_EQ(waitpid(writer, nullptr, 0), writer);

  EXPECT_EQ(Transaction(*database, Transaction::Mode::read).get(added, "key"), "value");
  EXPECT_FALSE(earlier.get(added, "key"));
}

TEST_F(AddedTable, IsKeptByAReleaseThatDoesNotKnowIt) {
  add_table_and_row();
  CrawlStore(directory, directory.lock()).commit();
  const auto database = open_as_later_release();
  EXPECT_EQ(Transaction(*database, Transaction::Mode::read).get(added, "key"), "value");
}

TEST_F(AddedTable, IsDamageIfItGoesMissing) {
  add_table_and_row();
  damage_name("novelties");
  EXPECT_THROW(open_as_later_release(), Error);
}

TEST_F(AddedTable, AnOriginalTableIsDamageIfItGoesMissing) {
  damage_name("superseded");
  EXPECT_THROW(Database::open(directory.state()), Error);
}

}  // namespace
}  // namespace weft
